// The transpose of a square matrix of order n, which its square tiles overhang.
kernel void SYM(test)(global const uint *in, global uint *out, local uint *tile, uint n)
{
    TILE_IDS;
    uint to_column = top + x, to_row = left + y;
    FORM
}

// form: guarded
if (column < n && row < n) tile[y * side + x] = in[row * n + column];
WAIT;
if (to_column < n && to_row < n) out[to_row * n + to_column] = tile[x * side + y];

// form: padded_array
local uint padded[8][9];
padded[y][x] = in[min(row, n - 1) * n + min(column, n - 1)];
WAIT;
if (to_column >= n || to_row >= n) return;
out[to_row * n + to_column] = padded[x][y];

// form: in_place
tile[y * side + x] = column < n && row < n ? in[row * n + column] : 0;
WAIT;
uint mirrored = tile[x * side + y];
WAIT;
tile[y * side + x] = mirrored;
WAIT;
if (to_column < n && to_row < n) out[to_row * n + to_column] = tile[y * side + x];

// form: row_by_row
for (uint line = 0; line < side && top + line < n; line++) {
    if (y == line && column < n) tile[x] = in[row * n + column];
    WAIT;
    if (x == line && to_row < n) out[to_row * n + to_column] = tile[y];
    WAIT;
}
