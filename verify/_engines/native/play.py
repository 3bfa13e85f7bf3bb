"""The inner loops of playouts. They are compiled by `subset`, never run as Python.

Each lane plays one game, and takes the next when that one ends. Games are set up `LANES` at a
time, in columns of their own. `frame`, `columns` and `numbers` are all the frame.
"""

from .circuit import LANES, MASK_WORDS
from .subset import I64, U8, U32, call, count_bits, lowest_bit

BEGUN, ENDED, SET_UP, DEAL, ATTEMPTS = range(5)  # in `counts`

# A row of `deals`. The last two say where in `deals` its cards and its slots' places are listed.
FUNCTION, TAPE, ACCEPTED, CARDS, SLOTS, DECK, PLACES, ROW = range(8)

# SplitMix64, by Steele, Lea and Flood.
GAMMA = 0x9E3779B97F4A7C15
FIRST_FACTOR = 0xBF58476D1CE4E5B9
SECOND_FACTOR = 0x94D049BB133111EB


def play(
    function: int, tape: int, frame: U8, columns: U32, numbers: I64, counts: I64, rounds: int,
    games: int, playing: I64, game_in: I64, copies: int, copied: I64, ended: int,
    moves: int, chosen: I64, fired: I64, outputs: int, places: I64, results: I64,
    seed: int, first: int, streams: int, stages: int, deals: I64, pending: I64, order: I64,
) -> int:  # fmt: skip
    """Make up to `rounds` moves in every lane, or return early if dealing takes long."""
    for _ in range(rounds):
        for part in range(MASK_WORDS):
            idle = ~playing[part]
            while (idle != 0) & (counts[BEGUN] < games):
                game = counts[BEGUN]
                if game == counts[SET_UP]:
                    if counts[DEAL] + counts[ATTEMPTS] == 0:
                        for lane in range(LANES):
                            numbers[streams + lane] = mix(seed + (first + game + lane) * GAMMA)
                    if set_up(numbers, counts, games, streams, stages, deals, pending, order) == 0:
                        return 0
                lane = 64 * part + lowest_bit(idle)
                begin(frame, copies, copied, game & LANES - 1, lane)
                game_in[lane] = game
                counts[BEGUN] = game + 1
                idle &= idle - 1
                playing[part] = ~idle
        call(function, frame, tape)
        for part in range(MASK_WORDS):
            for move in range(moves):
                fired[move] += count_bits(numbers[chosen[move] + part] & playing[part])
            over = numbers[ended + part] & playing[part]
            playing[part] ^= over
            counts[ENDED] += count_bits(over)
            while over:
                lane = 64 * part + lowest_bit(over)
                over &= over - 1
                for output in range(outputs):
                    signed = (columns[places[output] + lane] ^ 1 << 31) - (1 << 31)
                    results[output * games + game_in[lane]] = signed
        if counts[ENDED] == games:
            break
    return 0


def begin(frame: U8, copies: int, copied: I64, source: int, lane: int) -> None:
    """`copied` has a row for each byte of a game: where from, where to, and its column's size."""
    for byte in range(copies):
        size = copied[3 * byte + 2]
        frame[copied[3 * byte + 1] + lane * size] = frame[copied[3 * byte] + source * size]


def set_up(
    numbers: I64, counts: I64, games: int, streams: int, stages: int, deals: I64, pending: I64,
    order: I64,
) -> int:  # fmt: skip
    """Shuffle for each deal until every lane has an acceptable one. Returns 0 for a pause."""
    while counts[DEAL] < stages:
        row = counts[DEAL] * ROW
        for part in range(MASK_WORDS):
            if counts[ATTEMPTS] == 0:
                pending[part] = ~0
                if games - counts[SET_UP] < 64 * part + 64:
                    pending[part] = (1 << max(games - counts[SET_UP] - 64 * part, 0)) - 1
            mask = pending[part]
            while mask:
                shuffle(numbers, streams, deals, row, order, 64 * part + lowest_bit(mask))
                mask &= mask - 1
        call(deals[row + FUNCTION], numbers, deals[row + TAPE])
        left = 0
        for part in range(MASK_WORDS):
            pending[part] &= ~numbers[deals[row + ACCEPTED] + part]
            left |= pending[part]
        counts[ATTEMPTS] += 1
        if left == 0:
            counts[DEAL] += 1
            counts[ATTEMPTS] = 0
        elif counts[ATTEMPTS] & 255 == 0:
            return 0
    counts[DEAL] = 0
    counts[SET_UP] += LANES
    return 1


def shuffle(numbers: I64, streams: int, deals: I64, row: int, order: I64, lane: int) -> None:
    cards = deals[row + CARDS]
    deck = deals[row + DECK]
    places = deals[row + PLACES]
    for card in range(cards):
        order[card] = deals[deck + card]
    stream = numbers[streams + lane]
    for slot in range(deals[row + SLOTS]):
        stream += GAMMA
        card = slot + ((mix(stream) >> 20) * (cards - slot) >> 44)
        numbers[deals[places + slot] + lane] = order[card]
        order[card] = order[slot]
    numbers[streams + lane] = stream


def mix(bits: int) -> int:
    bits = (bits ^ bits >> 30) * FIRST_FACTOR
    bits = (bits ^ bits >> 27) * SECOND_FACTOR
    return bits ^ bits >> 31
