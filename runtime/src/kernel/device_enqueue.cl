// Each parent has WIDTH cells. It sets them to 1, and its children then apply `step` to them.
#define PLAIN 0
#define OFFSET 1
#define LOCAL 2
#define NESTED 3
#define CHAINED 4
#define VARYING 5

#if PASSED
#define QUEUE given
#else
#define QUEUE get_default_queue()
#endif
#define WAIT CLK_ENQUEUE_FLAGS_WAIT_KERNEL

void SYM(step)(global uint *cell, uint salt) { *cell = *cell * 31 + salt; }

kernel void SYM(test)(global uint *cells, global int *statuses
#if PASSED
                      , queue_t given
#endif
                      )
{
    uint parent = get_global_id(0);
    global uint *mine = cells + parent * WIDTH;
    global int *status = statuses + parent;
    queue_t queue = QUEUE;
    for (int cell = 0; cell < WIDTH; cell++)
        mine[cell] = 1;
#if SHAPE == PLAIN
    *status = enqueue_kernel(queue, WAIT, ndrange_1D(WIDTH), ^{ SYM(step)(mine + get_global_id(0), parent + get_global_id(0)); });
#elif SHAPE == OFFSET
    *status = enqueue_kernel(queue, WAIT, ndrange_1D(parent * WIDTH, WIDTH, 1),
                             ^{ SYM(step)(cells + get_global_id(0), parent + get_group_id(0)); });
#elif SHAPE == LOCAL
    *status = enqueue_kernel(queue, WAIT, ndrange_1D(WIDTH, 2), ^(local void *room) {
        local uint *pair = (local uint *)room;
        pair[get_local_id(0)] = get_global_id(0) ^ 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        SYM(step)(mine + get_global_id(0), parent + pair[get_local_id(0) ^ 1]);
    }, (uint)(2 * sizeof(uint)));
#elif SHAPE == NESTED
    *status = enqueue_kernel(queue, WAIT, ndrange_1D(1), ^{
        *status = enqueue_kernel(QUEUE, WAIT, ndrange_1D(WIDTH), ^{ SYM(step)(mine + get_global_id(0), parent + get_global_id(0)); });
    });
#elif SHAPE == CHAINED
    clk_event_t first;
    *status = enqueue_kernel(queue, WAIT, ndrange_1D(WIDTH), 0, NULL, &first,
                             ^{ SYM(step)(mine + get_global_id(0), parent + get_global_id(0)); });
    if (*status == CLK_SUCCESS) {
        *status = enqueue_kernel(queue, WAIT, ndrange_1D(WIDTH), 1, &first, NULL, ^{ SYM(step)(mine + get_global_id(0), 7); });
        release_event(first);
    }
#elif SHAPE == VARYING
    *status = enqueue_kernel(queue, WAIT, ndrange_1D(parent + 1), ^{ SYM(step)(mine + get_global_id(0), parent + get_global_id(0)); });
#endif
}
