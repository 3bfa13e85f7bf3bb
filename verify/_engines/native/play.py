"""The inner loops of playouts. They are compiled by `subset`, never run as Python.

Each lane plays one game after another. Setting games up costs the same for one lane as for all,
so lanes whose games are over wait until their waiting has cost as much. `frame`, `columns` and
`numbers` are all the frame.
"""

from .circuit import LANES, MASK_WORDS
from .subset import I64, U8, U32, call, count_bits, lowest_bit, unrolled

# In `counts`. PATIENCE is in gates times lanes, and DEALING says that a set-up is under way.
BEGUN, ENDED, PATIENCE, DEALING, DEAL, ATTEMPTS, DEALT, COUNTS = range(8)

# A row of `tapes`, and their order there.
FUNCTION, TAPE, COST, ENTRY = range(4)
BEGIN, MOVE, COUNT, OUTCOME = range(0, 4 * ENTRY, ENTRY)

# A row of `deals` goes on. The last two say where in `deals` its cards and its slots are listed.
CARDS, SLOTS, DECK, PLACES, ROW = range(ENTRY, ENTRY + 5)

# SplitMix64, by Steele, Lea and Flood.
GAMMA = 0x9E3779B97F4A7C15
FIRST_FACTOR = 0xBF58476D1CE4E5B9
SECOND_FACTOR = 0x94D049BB133111EB


def play(
    tapes: I64, columns: U32, numbers: I64, counts: I64, rounds: int, games: int, playing: int,
    fresh: int, taken: I64, game_in: I64, counters: int, counted: I64, outputs: int, places: I64,
    results: I64, moves: int, chosen: int, fired: I64, watches: int, hits: int, hit_at: I64,
    seed: int, first: int, streams: int, stages: int, deals: I64, accepted: int, pending: I64,
    order: I64, frame: U8,
) -> int:  # fmt: skip
    """Make up to `rounds` moves in every lane, but pause if dealing takes long. Returns how many.

    `counted` has each counter's place and its first value, and `places` each output's place and
    width. `results` has a row for each of both, but for the last counter.
    """
    for played in range(rounds):
        idle = LANES - lanes_in(numbers, playing)
        counts[PATIENCE] -= idle * tapes[MOVE + COST]
        is_due = (idle == LANES) | (counts[PATIENCE] < 0) & (counts[BEGUN] < games)
        if is_due & (counts[DEALING] == 0):
            counts[PATIENCE] = 0
            run(tapes, OUTCOME, numbers, counts)
            for part in range(MASK_WORDS):
                over = taken[part] & ~numbers[playing + part]
                counts[ENDED] += count_bits(over)
                taken[part] ^= over
                while over:
                    lane = 64 * part + lowest_bit(over)
                    over &= over - 1
                    game = game_in[lane]
                    for n in range(outputs):
                        results[n * games + game] = get(numbers, places, 2 * n, lane)
                    for n in range(counters - 1):
                        results[(outputs + n) * games + game] = columns[counted[2 * n] + lane]
                numbers[fresh + part] = 0
                while (taken[part] != ~0) & (counts[BEGUN] < games):
                    bit = lowest_bit(~taken[part])
                    taken[part] |= 1 << bit
                    numbers[fresh + part] |= 1 << bit
                    lane = 64 * part + bit
                    game_in[lane] = counts[BEGUN]
                    numbers[streams + lane] = mix(seed + (first + counts[BEGUN]) * GAMMA)
                    for n in range(counters):
                        columns[counted[2 * n] + lane] = counted[2 * n + 1]
                    counts[BEGUN] += 1
            if counts[ENDED] == games:
                return played
            counts[DEALING] = 1
        if counts[DEALING]:
            set_up(frame, numbers, counts, fresh, streams, stages, deals, accepted, pending, order)
            if counts[DEALING]:
                return played
            run(tapes, BEGIN, numbers, counts)
        call(tapes[MOVE + FUNCTION], numbers, tapes[MOVE + TAPE])
        for move in range(moves):
            fired[move] += lanes_in(numbers, chosen + MASK_WORDS * move)
        note_hits(columns, numbers, games, game_in, counted, watches, hits, hit_at)
        call(tapes[COUNT + FUNCTION], numbers, tapes[COUNT + TAPE])
    return rounds


def run(tapes: I64, entry: int, numbers: I64, counts: I64) -> None:
    """Run a tape of the set-up."""
    call(tapes[entry + FUNCTION], numbers, tapes[entry + TAPE])
    counts[PATIENCE] += LANES * tapes[entry + COST]


def lanes_in(numbers: I64, column: int) -> int:
    lanes = 0
    for part in unrolled(MASK_WORDS):
        lanes += count_bits(numbers[column + part])
    return lanes


def note_hits(
    columns: U32, numbers: I64, games: int, game_in: I64, counted: I64, watches: int, hits: int,
    hit_at: I64,
) -> None:  # fmt: skip
    """`hit_at` takes the first two counters, with a row for each watch."""
    for watch in range(watches):
        for part in range(MASK_WORDS):
            mask = numbers[hits + MASK_WORDS * watch + part]
            while mask:
                lane = 64 * part + lowest_bit(mask)
                mask &= mask - 1
                for n in unrolled(2):
                    at = (n * watches + watch) * games + game_in[lane]
                    hit_at[at] = columns[counted[2 * n] + lane]


def set_up(
    frame: U8, numbers: I64, counts: I64, fresh: int, streams: int, stages: int, deals: I64,
    accepted: int, pending: I64, order: I64,
) -> int:  # fmt: skip
    """Shuffle for each deal until every fresh lane has an acceptable one, or pause."""
    while counts[DEAL] < stages:
        row = counts[DEAL] * ROW
        for part in range(MASK_WORDS):
            if counts[ATTEMPTS] == 0:
                pending[part] = numbers[fresh + part]
            mask = pending[part] * (deals[row + SLOTS] > 0)
            counts[DEALT] += count_bits(mask) * deals[row + SLOTS]
            while mask:
                shuffle(frame, numbers, streams, deals, row, order, 64 * part + lowest_bit(mask))
                mask &= mask - 1
        run(deals, row, numbers, counts)
        left = 0
        for part in range(MASK_WORDS):
            pending[part] &= ~numbers[accepted + part]
            left |= pending[part]
        counts[ATTEMPTS] += 1
        if left == 0:
            counts[DEAL] += 1
            counts[ATTEMPTS] = 0
        elif counts[ATTEMPTS] & 255 == 0:
            return 0
    counts[DEAL] = 0
    counts[DEALING] = 0
    return 0


def shuffle(
    frame: U8, numbers: I64, streams: int, deals: I64, row: int, order: I64, lane: int
) -> None:
    cards = deals[row + CARDS]
    deck = deals[row + DECK]
    places = deals[row + PLACES]
    for card in range(cards):
        order[card] = deals[deck + card]
    stream = numbers[streams + lane]
    for slot in range(deals[row + SLOTS]):
        stream += GAMMA
        card = slot + ((mix(stream) >> 20) * (cards - slot) >> 44)
        for byte in range(deals[places + 2 * slot + 1]):
            frame[deals[places + 2 * slot] + byte * LANES + lane] = order[card] >> 8 * byte
        order[card] = order[slot]
    numbers[streams + lane] = stream


def get(numbers: I64, places: I64, at: int, lane: int) -> int:
    """A lane's value in a register, whose place and width are in `places` from `at` on."""
    word = places[at] + (lane >> 6)
    value = 0
    for digit in range(places[at + 1]):
        value |= (numbers[word + MASK_WORDS * digit] >> (lane & 63) & 1) << digit
    sign = 1 << places[at + 1] - 1
    return (value ^ sign) - sign


def mix(bits: int) -> int:
    bits = (bits ^ bits >> 30) * FIRST_FACTOR
    bits = (bits ^ bits >> 27) * SECOND_FACTOR
    return bits ^ bits >> 31
