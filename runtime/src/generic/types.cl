// Each item has three values of WIDTH lanes in each space. It sets the second through named pointers, moves it to the
// third of the next space through generic ones, and reports the thirds through named ones again.
#if BY_VLOAD
#define CELL LANE
#define CELLS (3 * WIDTH)
#define SET(cells, index) for (int lane = 0; lane < WIDTH; lane++) cells[WIDTH + lane] = in[(index) * WIDTH + lane]
#define MOVE STORE(LOAD(1, from), 2, to)
#define GET(cells, index) for (int lane = 0; lane < WIDTH; lane++) out[(index) * WIDTH + lane] = cells[2 * WIDTH + lane]
#else
#define CELL T
#define CELLS 3
#define SET(cells, index) cells[1] = LOAD(index, in)
#define MOVE to[2] = from[1]
#define GET(cells, index) STORE(cells[2], index, out)
#endif

__attribute__((noinline)) uint SYM(move)(uint space, const CELL *from, CELL *to)
{
    MOVE;
    return IS_IN(space, from);
}

kernel void SYM(test)(global void *room, global const LANE *in, global LANE *out, global uint *told)
{
    uint me = get_global_id(0);
    local CELL shared[GROUP * CELLS];
    global CELL *in_global = (global CELL *)room + me * CELLS;
    local CELL *in_local = shared + get_local_id(0) * CELLS;
    CELL in_private[CELLS];
    SET(in_global, 3 * me);
    SET(in_local, 3 * me + 1);
    SET(in_private, 3 * me + 2);
    for (uint step = me; step < me + 3; step++) {
        CELL *from = PICK(CELL, step % 3, in_global, in_local, in_private);
        told[3 * me + step % 3] = SYM(move)(step % 3, from, PICK(CELL, step % 3, in_local, in_private, in_global));
    }
    GET(in_local, 3 * me);
    GET(in_private, 3 * me + 1);
    GET(in_global, 3 * me + 2);
}
