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

# A row of `games`. A path has pairs of a node and an edge, and chance has had no say from SURE on.
STAGE, GROWTH, LENGTH, SURE, LEAF, PATH = range(6)
LONGEST_PATH = 64
GAME = PATH + 2 * LONGEST_PATH
IDLE, IN_TREE, AT_RANDOM = range(3)

RESULTS, TOTAL, SQUARES, SPREAD, USED, LEFT = range(6)  # in `counts`
ROOT = 1
STRETCH = 64  # moves
COARSE = 6  # bits that are dropped before squaring
FINE = 24  # bits of a fraction in the product of `logs` and `roots`
ODD = 0x9E3779B97F4A7C15


def choose(
    numbers: I64, columns: U32, games: I64, busy: I64, counts: I64, tree: I64, room: int,
    table: U32, slots: int, recalled: I64, logs: U32, roots: U32, hidden: int, players: int,
    sides: I64, side_count: int, mover: int, choices: int, views: I64, legal: I64, words: int,
    playing: int, wishes: I64,
) -> int:  # fmt: skip
    """Wish for a move in each lane that is in the tree. Returns how many still are."""
    left = 0
    for lane in range(LANES):
        game = lane * GAME
        if games[game + STAGE] == IN_TREE:
            for seat in range(players):
                memory = recalled[lane * players + seat] * hidden + numbers[views[seat] + lane]
                recalled[lane * players + seat] = (memory ^ memory >> 32) * ODD
            seat = columns[mover + lane]
            count = columns[choices + lane]
            length = games[game + LENGTH]
            cut_off = (count > 0) & ~numbers[playing + (lane >> 6)] >> (lane & 63)
            if cut_off | (length == LONGEST_PATH) | (count == 0) & hidden:
                games[game + STAGE] = AT_RANDOM
            elif (count > 1) & (seat == players):
                games[game + SURE] = length
            elif count != 1:
                key = recalled[lane * players + seat * hidden] + seat
                slot = find(tree, table, slots, key)
                may_grow = (games[game + GROWTH] > 0) | (count == 0)
                size = NODE + max(count * EDGE, side_count)
                if (table[slot] == 0) & may_grow & (counts[USED] + size <= room):
                    table[slot] = counts[USED]
                    add(tree, counts[USED], key, sides[seat], columns, legal, words, lane)
                    counts[USED] += size
                    games[game + GROWTH] -= 1
                node = table[slot]
                if node == 0:
                    games[game + STAGE] = AT_RANDOM
                elif (count == 0) | (tree[node + PROOF] != 0):
                    games[game + STAGE] = AT_RANDOM
                    games[game + LEAF] = node
                    busy[lane >> 6] &= ~(1 << (lane & 63))
                else:
                    edge = select(tree, node, counts[SPREAD] * logs[tree[node + TRIED]], roots)
                    games[game + PATH + 2 * length] = node
                    games[game + PATH + 2 * length + 1] = edge
                    games[game + LENGTH] = length + 1
                    recalled[lane * players + seat] += tree[edge + MOVE]
                    wishes[lane] = tree[edge + MOVE]
            left += games[game + STAGE] == IN_TREE
    return left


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


def play_on(function: int, tape: int, numbers: I64, busy: I64, playing: int) -> int:
    """Make a stretch of moves in every lane. Returns 1 once two thirds of the games are over."""
    for _ in range(STRETCH):
        begun = 0
        going = 0
        for part in range(MASK_WORDS):
            begun += count_bits(busy[part])
            going += count_bits(busy[part] & numbers[playing + part])
        if 3 * going <= begun:
            return 1
        call(function, numbers, tape)
    return 0


def back_up(
    numbers: I64, columns: U32, games: I64, busy: I64, counts: I64, tree: I64, recalled: I64,
    players: int, side_count: int, worths: I64, won: int, growth: int, playing: int, fresh: int,
) -> int:  # fmt: skip
    """Learn from the games that are over, and mark their lanes `fresh`. Returns how many play."""
    going = 0
    for part in range(MASK_WORDS):
        busy[part] &= numbers[playing + part]
        numbers[fresh + part] = ~busy[part]
        free = ~busy[part]
        while free:
            lane = 64 * part + lowest_bit(free)
            free &= free - 1
            game = lane * GAME
            if games[game + STAGE] != IDLE:
                learn(columns, games, counts, tree, side_count, worths, won, lane)
            games[game + STAGE] = IDLE
            if counts[LEFT]:
                counts[LEFT] -= 1
                games[game + STAGE] = IN_TREE
                games[game + GROWTH] = growth
                for word in range(LENGTH, PATH):
                    games[game + word] = 0
                for seat in range(players):
                    recalled[lane * players + seat] = 0
                busy[part] |= 1 << (lane & 63)
        going += count_bits(busy[part])
    return going


def learn(
    columns: U32, games: I64, counts: I64, tree: I64, side_count: int, worths: I64, won: int,
    lane: int,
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
        node = games[game + PATH + 2 * step]
        edge = games[game + PATH + 2 * step + 1]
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
