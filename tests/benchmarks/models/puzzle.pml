/* The sliding puzzle, row by row, with 0 for the gap. The benchmark fills in the template. */
byte tile[$size] = { $tiles };
byte gap = $gap;

inline fill_from(field) { tile[gap] = tile[field]; gap = field; tile[gap] = 0 }

active proctype play() {
  do
  :: d_step { gap >= $cols; fill_from(gap - $cols) }
  :: d_step { gap + $cols < $size; fill_from(gap + $cols) }
  :: d_step { gap % $cols != 0; fill_from(gap - 1) }
  :: d_step { gap % $cols != $cols - 1; fill_from(gap + 1) }
  :: d_step { 2 * ($sum) != $size * ($size - 1); assert(false) }  /* no tile is lost */
  od
}
