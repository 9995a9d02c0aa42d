// Generation `row` fills that row of the cells from the mirror image of the one before: the image within the whole
// range if children wait for the kernel, and within the group if they wait for that. Its first item enqueues the next
// generation before any cell is written.
#define SPAN (WHOLE_KERNEL ? width : get_local_size(0))

#if LOCALS == 0
#define CHILD ^{ SYM(generation)(cells, refusals, width, row + 1, 0, 0); }
#elif LOCALS == 1
#define CHILD ^(local void *words) { SYM(generation)(cells, refusals, width, row + 1, words, 0); }, size * 4
#else
#define CHILD ^(local void *words, local void *vectors) { SYM(generation)(cells, refusals, width, row + 1, words, vectors); }, \
    size * 4, size * 16
#endif

void SYM(generation)(global uint *cells, global uint *refusals, uint width, uint row, local void *words, local void *vectors)
{
    uint me = get_global_id(0), id = get_local_id(0), size = get_local_size(0), first = me - me % SPAN;
    if (me == first && row + 1 < ROWS) {
        ndrange_t range = ndrange_1D(first, SPAN, size);
#if EVENTS
        clk_event_t gate = create_user_event(), done;
        int status = enqueue_kernel(get_default_queue(), FLAG, range, 1, &gate, &done, CHILD);
        set_user_event_status(gate, CL_COMPLETE);
        release_event(gate);
        if (status == CLK_SUCCESS)
            release_event(done);
#else
        int status = enqueue_kernel(get_default_queue(), FLAG, range, CHILD);
#endif
        if (status != CLK_SUCCESS)
            atomic_inc(refusals);
    }
    global uint *mirror = cells + (row - 1) * width + 2 * first + SPAN - 1;
    uint value = *(mirror - me);
    // The host's launch, which is row 1, has no local memory. In the others, each item is handed its value by another.
    if (LOCALS && row > 1) {
        uint other = size - 1 - id, theirs = *(mirror - (me - id + other));
        ((local uint *)words)[other] = LOCALS == 2 ? theirs & 0xff : theirs;
        if (LOCALS == 2)
            ((local uint4 *)vectors)[other] = (uint4)(0, 0xff00, 0xff0000, 0xff000000) & theirs;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint4 parts = LOCALS == 2 ? ((local uint4 *)vectors)[id] : (uint4)0;
        value = ((local uint *)words)[id] + parts.x + parts.y + parts.z + parts.w;
        for (uint again = 0; again < row; again++)
            barrier(CLK_GLOBAL_MEM_FENCE);
    }
    cells[row * width + me] = slow(value, STEPS);
}

kernel void SYM(test)(global uint *cells, global uint *refusals)
{
    SYM(generation)(cells, refusals, get_global_size(0), 1, 0, 0);
}
