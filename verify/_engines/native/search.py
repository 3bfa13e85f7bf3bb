"""The inner loops of breadth-first search. They are compiled by `subset`, never run as Python.

`states` holds the packed states in the order found, so it is the queue too. `table` is an open
hash table of 2 ** `order` entries: a state's index plus 1 in the low `order` bits, and more of its
hash above them. That spares most comparisons; a match is always confirmed against the state.
If `order` is `DIRECT`, states are one word long and the table has a bit for every possible one.
"""

from .circuit import LANES, MASK_WORDS
from .subset import I64, U32, call, lowest_bit, prefetch, unrolled

WORDS = 0  # in a state; given when compiling

EXPANDED, FOUND, TRANSITIONS = range(3)  # in `counts`

DIRECT = 0
AHEAD = 24  # how many look-ups early an entry of the table is fetched
ODD = 0x9E3779B97F4A7C15


def expand(
    function: int, tape: int, masks: I64, columns: U32, counts: I64, until: int, room: int,
    moves: int, successors: I64, degrees: int, watches: int, watched: I64, hits: I64,
    states: U32, parents: U32, table: U32, order: int, grow: int,
    cursors: U32, fresh: U32, origins: U32, hashes: I64,
    keep_edges: int, offsets: I64, targets: U32, labels: U32,
) -> int:  # fmt: skip
    """Expand states up to index `until`, or until there is a new hit or over `room` states.

    `masks` and `columns` are both the frame. For each move, `successors` has the places there of
    its condition and of the next state's words.
    """
    first = counts[EXPANDED]
    while first < min(counts[FOUND], until):
        lanes = min(counts[FOUND] - first, LANES)
        load(columns, states, first, lanes)
        call(function, masks, tape)
        news = 0
        for watch in range(watches):
            if hits[watch] < 0:
                for part in range(MASK_WORDS):
                    mask = masks[watched[watch] + part] & live(lanes, part)
                    if mask:
                        hits[watch] = first + 64 * part + lowest_bit(mask)
                        news = 1
                        break
        if grow:
            edge = counts[TRANSITIONS]
            made = 0
            for lane in range(lanes):
                cursors[lane] = made
                made += columns[degrees + lane]
            gather(masks, columns, lanes, moves, successors, cursors, fresh, origins)
            found = counts[FOUND]
            if order == DIRECT:
                for i in range(made):  # without a branch, which would be hard to predict
                    prefetch(table, fresh[i + AHEAD] >> 5)
                    states[found] = fresh[i]
                    parents[found] = first + (origins[i] & LANES - 1)
                    found += mark(table, fresh[i])
            else:
                for i in range(made):
                    hashes[i] = hash_of(fresh, i)
                for i in range(made):
                    prefetch(table, hashes[i + AHEAD] >> 64 - order)
                    target = find_or_add(table, order, states, found, fresh, i, hashes[i])
                    if target == found:
                        parents[found] = first + (origins[i] & LANES - 1)
                        found += 1
                    if keep_edges:
                        targets[edge + i] = target
                        labels[edge + i] = origins[i] >> lowest_bit(LANES)
            if keep_edges:
                for lane in range(lanes):
                    offsets[first + lane + 1] = edge + cursors[lane]
            counts[FOUND] = found
            counts[TRANSITIONS] = edge + made
        first += lanes
        counts[EXPANDED] = first
        if news | (counts[FOUND] > room):
            break
    return 0


def gather(
    masks: I64, columns: U32, lanes: int, moves: int, successors: I64, cursors: U32, fresh: U32,
    origins: U32,
) -> None:  # fmt: skip
    """List the successors in the order of their lanes, and within a lane of their moves."""
    for move in range(moves):
        row = move * (WORDS + 1)
        for part in range(MASK_WORDS):
            mask = masks[successors[row] + part] & live(lanes, part)
            while mask:
                lane = 64 * part + lowest_bit(mask)
                mask &= mask - 1
                i = cursors[lane]
                cursors[lane] = i + 1
                origins[i] = move * LANES + lane
                for word in unrolled(WORDS):
                    fresh[i * WORDS + word] = columns[successors[row + 1 + word] + lane]


def find_or_add(
    table: U32, order: int, states: U32, found: int, fresh: U32, i: int, hashed: int
) -> int:
    last = (1 << order) - 1
    slot = hashed >> 64 - order
    tag = (hashed >> 32 << order) & 0xFFFFFFFF
    while table[slot]:
        index = (table[slot] ^ tag) - 1
        if index < last:
            difference = 0
            for word in unrolled(WORDS):
                difference |= states[index * WORDS + word] ^ fresh[i * WORDS + word]
            if difference == 0:
                return index
        slot = (slot + 1) & last
    table[slot] = tag | found + 1
    for word in unrolled(WORDS):
        states[found * WORDS + word] = fresh[i * WORDS + word]
    return found


def mark(table: U32, state: int) -> int:
    """Set a state's bit. Returns 1 if it is new."""
    bits = table[state >> 5]
    table[state >> 5] = bits | 1 << (state & 31)
    return ~bits >> (state & 31) & 1


def enter(table: U32, order: int, states: U32, first: int, until: int) -> int:
    """Enter states that are known to be new into the table."""
    if order == DIRECT:
        for index in range(first, until):
            mark(table, states[index])
        return 0
    for index in range(first, until):
        prefetch(table, hash_of(states, min(index + AHEAD, until - 1)) >> 64 - order)
        hashed = hash_of(states, index)
        slot = hashed >> 64 - order
        while table[slot]:
            slot = (slot + 1) & (1 << order) - 1
        table[slot] = hashed >> 32 << order | index + 1
    return 0


def evaluate(
    function: int, tape: int, numbers: I64, columns: U32, states: U32, first: int, until: int,
    outputs: int, places: I64, results: I64, stride: int,
) -> int:  # fmt: skip
    while first < until:
        lanes = min(until - first, LANES)
        load(columns, states, first, lanes)
        call(function, numbers, tape)
        for output in range(outputs):
            for lane in range(lanes):
                results[output * stride + first + lane] = numbers[places[output] + lane]
        first += lanes
    return 0


def load(columns: U32, states: U32, first: int, lanes: int) -> None:
    """A state's words are the first columns of the frame."""
    for lane in range(lanes):
        for word in unrolled(WORDS):
            columns[word * LANES + lane] = states[(first + lane) * WORDS + word]


def live(lanes: int, part: int) -> int:
    """The bits of one word of a mask that stand for the first `lanes` lanes."""
    left = lanes - 64 * part
    if left >= 64:
        return ~0
    if left <= 0:
        return 0
    return (1 << left) - 1


def hash_of(states: U32, index: int) -> int:
    hashed = 0
    for word in unrolled(WORDS):
        hashed = (hashed ^ states[index * WORDS + word]) * ODD
        hashed ^= hashed >> 32
    return hashed * ODD
