"""The inner loops of the tree search. They are compiled by `subset`, never run as Python.

A node is a choice, as the one who makes it knows it. With nothing hidden that is the position.
Otherwise it is all that the chooser has seen and done since the root. `tree` holds the nodes one
after another, each followed by its edges, and `table` is an open hash table of where they are.
`numbers` and `columns` are both the frame.
"""

from verify._engines.native.circuit import LANES, MASK_WORDS
from verify._engines.native.subset import I64, U32, call, count_bits, lowest_bit

# Nodes and edges begin alike. TRIED counts games that are still being played too, which spreads
# the lanes over the moves. PROOF is where the exact worths are, one for each side, or else 0.
TRIED, DONE, SUM, MEAN, PROOF = range(5)
MOVE, EDGE = range(5, 7)
KEY, SIDE, END, NODE = range(5, 9)

# A row of `games`. A game's path has pairs of a node and an edge, and no chance from SURE on.
GROWTH, LENGTH, SURE, LEAF, GAME = range(5)
LONGEST_PATH = 64

# The rows of `masks`, which have a bit for each lane. A game is BUSY until its result is known.
BEGUN, BUSY, IN_TREE, MASKS = range(0, 4 * MASK_WORDS, MASK_WORDS)

RESULTS, TOTAL, SQUARES, SPREAD, USED, LEFT, FRESH = range(7)  # in `counts`
LOOK, STEER, PLAY = range(0, 6, 2)  # in `tapes`, each with its function first
ROOT = 1
STRETCH = 64  # moves
COARSE = 6  # bits that are dropped before squaring
FINE = 24  # bits of a fraction in the product of `logs` and `roots`
ODD = 0x9E3779B97F4A7C15


def descend(
    tapes: I64, numbers: I64, columns: U32, games: I64, paths: U32, masks: I64, counts: I64,
    tree: I64, room: int, table: U32, slots: int, recalled: I64, logs: U32, roots: U32,
    hidden: int, players: int, sides: I64, side_count: int, mover: int, choices: int, views: I64,
    legal: I64, words: int, playing: int, wishes: int, any_move: int,
) -> int:  # fmt: skip
    """Steer the games that are in the tree for a stretch. Returns 1 once they have left it."""
    for _ in range(STRETCH):
        call(tapes[LOOK], numbers, tapes[LOOK + 1])
        for lane in range(LANES):
            columns[wishes + lane] = any_move
        left = 0
        for part in range(MASK_WORDS):
            waiting = masks[IN_TREE + part]
            while waiting:
                bit = waiting & ~(waiting - 1)
                lane = 64 * part + lowest_bit(waiting)
                waiting ^= bit
                game = lane * GAME
                memory = lane * players
                for seat in range(players if hidden else 1):
                    mixed = recalled[memory + seat] * hidden + numbers[views[seat] + lane]
                    recalled[memory + seat] = (mixed ^ mixed >> 32) * ODD
                seat = columns[mover + lane]
                count = columns[choices + lane]
                length = games[game + LENGTH]
                cut_off = (count > 0) & (numbers[playing + part] & bit == 0)
                if cut_off | (length == LONGEST_PATH) | (count == 0) & hidden:
                    masks[IN_TREE + part] ^= bit
                elif (count > 1) & (seat == players):
                    games[game + SURE] = length
                elif count != 1:
                    memory += seat * hidden
                    slot = find(tree, table, slots, recalled[memory] + seat)
                    may_grow = (games[game + GROWTH] > 0) | (count == 0)
                    size = NODE + max(count * EDGE, side_count)
                    if (table[slot] == 0) & may_grow & (counts[USED] + size <= room):
                        table[slot] = counts[USED]
                        key = recalled[memory] + seat
                        add(tree, counts[USED], key, sides[seat], columns, legal, words, lane)
                        counts[USED] += size
                        games[game + GROWTH] -= 1
                    node = table[slot]
                    if node == 0:
                        masks[IN_TREE + part] ^= bit
                    elif (count == 0) | (tree[node + PROOF] != 0):
                        games[game + LEAF] = node
                        masks[IN_TREE + part] ^= bit
                        masks[BUSY + part] ^= bit
                    else:
                        edge = select(tree, node, counts[SPREAD] * logs[tree[node + TRIED]], roots)
                        paths[2 * (length * LANES + lane)] = node
                        paths[2 * (length * LANES + lane) + 1] = edge
                        games[game + LENGTH] = length + 1
                        recalled[memory] += tree[edge + MOVE]
                        columns[wishes + lane] = tree[edge + MOVE]
            left += count_bits(masks[IN_TREE + part])
        call(tapes[STEER], numbers, tapes[STEER + 1])
        if left <= counts[FRESH] // 8 * hidden:  # where nothing can be proved, a few can be spared
            return 1
    return 0


def find(tree: I64, table: U32, slots: int, key: int) -> int:
    slot = key >> 32 & slots - 1
    while table[slot]:
        if tree[table[slot] + KEY] == key:
            break
        slot = slot + 1 & slots - 1
    return slot


def add(
    tree: I64, node: int, key: int, side: int, columns: U32, legal: I64, words: int, lane: int
) -> None:
    clear(tree, node)
    edge = node + NODE
    for word in range(words):
        moves = columns[legal[word] + lane]
        while moves:
            clear(tree, edge)
            tree[edge + MOVE] = 32 * word + lowest_bit(moves)
            moves &= moves - 1
            edge += EDGE
    tree[node + KEY] = key
    tree[node + SIDE] = side
    tree[node + END] = edge


def clear(tree: I64, at: int) -> None:
    for word in range(PROOF + 1):
        tree[at + word] = 0


def select(tree: I64, node: int, daring: int, roots: U32) -> int:
    """The edge with the highest upper bound of confidence. The root has no use for proved ones."""
    best = 0
    chosen = 0
    edge = node + NODE
    while edge < tree[node + END]:
        if tree[edge + PROOF]:
            bound = (tree[tree[edge + PROOF] + tree[node + SIDE]] << FINE) * (node != ROOT)
        elif tree[edge + TRIED] == 0:
            bound = 1 << 62 | (tree[node + KEY] ^ edge * ODD) * ODD >> 32  # in a random order
        else:
            known = edge if tree[edge + DONE] else node
            bound = (tree[known + MEAN] << FINE) + daring * roots[tree[edge + TRIED]]
        if bound >= best:
            best = bound
            chosen = edge
        edge += EDGE
    tree[node + TRIED] += 1
    tree[chosen + TRIED] += 1
    return chosen


def play_on(tapes: I64, numbers: I64, masks: I64, playing: int) -> int:
    """Make a stretch of moves in every lane. Returns 1 once two thirds of the games are over."""
    for _ in range(STRETCH):
        busy = 0
        going = 0
        for part in range(MASK_WORDS):
            busy += count_bits(masks[BUSY + part])
            going += count_bits(masks[BUSY + part] & numbers[playing + part])
        if 3 * going <= busy:
            return 1
        call(tapes[PLAY], numbers, tapes[PLAY + 1])
    return 0


def back_up(
    numbers: I64, columns: U32, games: I64, paths: U32, masks: I64, counts: I64, tree: I64,
    recalled: I64, players: int, side_count: int, worths: I64, won: int, growth: int,
    playing: int, fresh: int,
) -> int:  # fmt: skip
    """Learn from the games that are over, and mark lanes `fresh`. Returns how many are busy."""
    going = 0
    counts[FRESH] = 0
    for part in range(MASK_WORDS):
        busy = masks[BUSY + part] & numbers[playing + part]
        new = 0
        free = ~busy
        while free:
            bit = free & ~(free - 1)
            lane = 64 * part + lowest_bit(free)
            free ^= bit
            if masks[BEGUN + part] & bit:
                learn(columns, games, paths, counts, tree, side_count, worths, won, lane)
            if counts[LEFT]:
                counts[LEFT] -= 1
                new |= bit
                for word in range(GAME):
                    games[lane * GAME + word] = growth * (word == GROWTH)
                for seat in range(players):
                    recalled[lane * players + seat] = 0
        numbers[fresh + part] = new
        masks[IN_TREE + part] = new
        masks[BUSY + part] = busy | new
        masks[BEGUN + part] = busy | new
        counts[FRESH] += count_bits(new)
        going += count_bits(busy | new)
    return going


def learn(
    columns: U32, games: I64, paths: U32, counts: I64, tree: I64, side_count: int, worths: I64,
    won: int, lane: int,
) -> int:  # fmt: skip
    game = lane * GAME
    leaf = games[game + LEAF]
    if (leaf != 0) & (tree[leaf + PROOF] == 0):  # the game has ended there
        for side in range(side_count):
            tree[leaf + NODE + side] = columns[worths[side] + lane]
        tree[leaf + PROOF] = leaf + NODE
    exact = tree[leaf + PROOF] if leaf else 0
    proof = exact
    step = games[game + LENGTH]
    while step:
        step -= 1
        node = paths[2 * (step * LANES + lane)]
        edge = paths[2 * (step * LANES + lane) + 1]
        if (proof != 0) & (step >= games[game + SURE]):
            tree[edge + PROOF] = proof
            proof = prove(tree, node, won)
            exact = proof if proof else exact
        side = tree[node + SIDE]
        value = tree[exact + side] if exact else columns[worths[side] + lane]
        record(tree, node, value)
        record(tree, edge, value)
        if node == ROOT:
            counts[RESULTS] += 1
            counts[TOTAL] += value >> COARSE
            counts[SQUARES] += (value >> COARSE) * (value >> COARSE)
    return 0


def record(tree: I64, at: int, value: int) -> None:
    tree[at + DONE] += 1
    tree[at + SUM] += value
    tree[at + MEAN] = tree[at + SUM] // tree[at + DONE]


def prove(tree: I64, node: int, won: int) -> int:
    """A node is solved once all its edges are, or one wins. The root goes on for a sooner win."""
    best = 0
    proof = 0
    complete = 1
    edge = node + NODE
    while edge < tree[node + END]:
        if tree[edge + PROOF] == 0:
            complete = 0
        elif tree[tree[edge + PROOF] + tree[node + SIDE]] > best:
            proof = tree[edge + PROOF]
            best = tree[proof + tree[node + SIDE]]
        edge += EDGE
    if complete | (best > won) & (node != ROOT):
        tree[node + PROOF] = proof
    return tree[node + PROOF]
