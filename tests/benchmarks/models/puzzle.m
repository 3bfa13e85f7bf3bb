-- The sliding puzzle, row by row, with 0 for the gap. The benchmark fills in the template.
type field: 0 .. $size - 1;
var tile: array [field] of field;
    gap: field;

procedure fill_from(source: field);
begin
  tile[gap] := tile[source];
  tile[source] := 0;
  gap := source;
end;

startstate begin $assignments gap := $gap; end;

rule "from above" gap >= $cols ==> begin fill_from(gap - $cols); end;
rule "from below" gap < $size - $cols ==> begin fill_from(gap + $cols); end;
rule "from the left" gap % $cols != 0 ==> begin fill_from(gap - 1); end;
rule "from the right" gap % $cols != $cols - 1 ==> begin fill_from(gap + 1); end;

invariant "no tile is lost" $sum = $size * ($size - 1) / 2;
