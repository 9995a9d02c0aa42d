// Each item has a math function store its second result in one of the spaces, and reports both results as reals.
kernel void SYM(test)(global void *room, global float *firsts, global float *seconds, float operand)
{
    uint me = get_global_id(0), space = me % 3;
    local SECOND shared[GROUP];
    global SECOND *in_global = (global SECOND *)room + me;
    SECOND own = *in_global = shared[get_local_id(0)] = (SECOND)77;
    SECOND *pointer = PICK(SECOND, space, in_global, shared + get_local_id(0), &own);
    REAL x = (REAL)operand;
    STORE(CALL, firsts);
    STORE(TO_REAL(space == 0 ? *in_global : space == 1 ? shared[get_local_id(0)] : own), seconds);
}
