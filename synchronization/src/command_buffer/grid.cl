// Each work-item writes the range as it sees it, with a byte for each dimension.
#define PACKED(query) (uint)(query(0) | query(1) << 8 | query(2) << 16)
#define PLACE(dim) (get_global_id(dim) - get_global_offset(dim))

kernel ATTRIBUTE void SYM(test)(global uint4 *items, uint room, uint local_mask) {
    size_t index = PLACE(0) + get_global_size(0) * (PLACE(1) + get_global_size(1) * PLACE(2));
    if (index < room)
        items[index] = (uint4)(PACKED(get_global_id), PACKED(get_global_size), PACKED(get_local_size) & local_mask, get_work_dim());
}
