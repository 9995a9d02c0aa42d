// The square of a matrix of order n, which its square tiles overhang.
#define AT(r, c) ((r) < n && (c) < n ? in[(r) * n + (c)] : 0)
#define FETCH(to, k) ((to)[y * side + x] = AT(row, (k) + x), (to)[area + y * side + x] = AT((k) + y, column))
#define ACCUMULATE(from) for (uint i = 0; i < side; i++) sum += (from)[y * side + i] * (from)[area + i * side + x]

kernel void SYM(test)(global const uint *in, global uint *out, local uint *tile, uint n)
{
    TILE_IDS;
    uint area = side * side, sum = 0;
    FORM
    if (row < n && column < n) out[row * n + column] = sum;
}

// form: tiled
for (uint k = 0; k < n; k += side) {
    FETCH(tile, k);
    WAIT;
    ACCUMULATE(tile);
    WAIT;
}

// form: idle_edge
for (uint k = 0; k < n; k += side) {
    FETCH(tile, k);
    WAIT;
    if (row < n && column < n) ACCUMULATE(tile);
    if (k + side < n) WAIT;
}

// form: double_buffered
FETCH(tile, 0);
for (uint k = 0, current = 0; k < n; k += side, current ^= 2 * area) {
    WAIT;
    if (k + side < n) FETCH(tile + (current ^ 2 * area), k + side);
    ACCUMULATE(tile + current);
}
