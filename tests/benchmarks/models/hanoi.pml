/* Hanoi with four pegs. A peg has a bit for each disc on it, the lowest for the smallest.
   The benchmark fills in the template. */
short a = $tower, b, c, d;

#define TOP(peg) (peg & -peg)
#define LEGAL(from, to) (from && !(to & (TOP(from) - 1)))
#define BETWEEN(one, other) (LEGAL(one, other) + LEGAL(other, one))
#define MOVES \
  (BETWEEN(a, b) + BETWEEN(a, c) + BETWEEN(a, d) + BETWEEN(b, c) + BETWEEN(b, d) + BETWEEN(c, d))
#define MOVE(from, to) \
  d_step { LEGAL(from, to); to = to + TOP(from); from = from - TOP(from) }

active proctype play() {
  do
  :: MOVE(a, b) :: MOVE(b, a) :: MOVE(a, c) :: MOVE(c, a)
  :: MOVE(a, d) :: MOVE(d, a) :: MOVE(b, c) :: MOVE(c, b)
  :: MOVE(b, d) :: MOVE(d, b) :: MOVE(c, d) :: MOVE(d, c)
  :: d_step { MOVES < 3; assert(false) }  /* enough-moves */
  od
}
