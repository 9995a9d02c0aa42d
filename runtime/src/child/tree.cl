// Kernels of a few shapes enqueue each other. Every item counts its visit in its shape's part of `visits`.
// Shape 0 is the host's launch. A local size of 0 is left to the driver.
typedef struct { uint dims, start, offset[3], size[3], group[3]; } SYM(shape);
typedef struct { uint stride, fan, uneven; } SYM(rule);

#define SIZES(of) {of[0], of[1], of[2]}

ndrange_t SYM(range)(global const SYM(shape) *shape)
{
    const size_t offset[3] = SIZES(shape->offset), size[3] = SIZES(shape->size), group[3] = SIZES(shape->group);
    if (!group[0])
        return shape->dims == 1 ? ndrange_1D(size[0]) : shape->dims == 2 ? ndrange_2D(size) : ndrange_3D(size);
    if (!offset[0])
        return shape->dims == 1 ? ndrange_1D(size[0], group[0]) : shape->dims == 2 ? ndrange_2D(size, group) : ndrange_3D(size, group);
    return shape->dims == 1 ? ndrange_1D(offset[0], size[0], group[0])
        : shape->dims == 2 ? ndrange_2D(offset, size, group) : ndrange_3D(offset, size, group);
}

bool SYM(is_in)(global const SYM(shape) *shape)
{
    bool is_in = get_work_dim() == shape->dims;
    for (uint dim = 0; dim < shape->dims; dim++)
        is_in &= get_global_size(dim) == shape->size[dim] && get_global_id(dim) - shape->offset[dim] < shape->size[dim]
            && (!shape->group[0] || get_enqueued_local_size(dim) == shape->group[dim]);
    return is_in;
}

// `faults` counts the items in a wrong range and the refused children. `told` gets the answers about the block.
void SYM(grow)(global const SYM(shape) *shapes, global const SYM(rule) *rule, global uint *visits, global uint *faults,
    global uint *told, uint shape, uint depth)
{
    if (!SYM(is_in)(shapes + shape)) {
        atomic_inc(faults);
        return;
    }
    uint me = get_global_linear_id(), rank = me / rule->stride;
    atomic_inc(visits + shapes[shape].start + me);
    for (uint child = 0; child < rule->fan && me % rule->stride == 0; child++) {
        uint next = 1 + (shape + rank + child) % SHAPES, left = sub_sat(depth, 1 + rule->uneven * (rank % 3));
        void (^block)(void) = ^{ SYM(grow)(shapes, rule, visits, faults, told, next, left); };
        if (shape == 0 && me == 0) {
            told[0] = get_kernel_work_group_size(block);
            told[1] = get_kernel_preferred_work_group_size_multiple(block);
        }
        if (depth && enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, SYM(range)(shapes + next), block))
            atomic_inc(faults + 1);
    }
}

kernel void SYM(test)(global const SYM(shape) *shapes, global const SYM(rule) *rule, global uint *visits,
    global uint *faults, global uint *told, uint depth)
{
    SYM(grow)(shapes, rule, visits, faults, told, 0, depth);
}
