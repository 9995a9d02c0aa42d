// Linked lists whose nodes are scattered over two pools. A work-item has one list of `len` nodes, and
// `order` gives their numbers: those below `split` are in `low`, the others in `high`.

typedef struct SYM(Node) {
    global struct SYM(Node) *next;
    uintptr_t value;
} SYM(Node);

#define NODE(number) ((number) < split ? low + (number) : high + ((number) - split))

kernel void SYM(link)(global SYM(Node) *low, global SYM(Node) *high, uint split, global const uint *order, uint len)
{
    size_t first = get_global_id(0) * len;
    for (uint i = 0; i < len; i++) {
        global SYM(Node) *node = NODE(order[first + i]);
        node->value = first + i;
        node->next = 0;
        if (i + 1 < len)
            node->next = NODE(order[first + i + 1]);
    }
}

// Follows the pointers from the head, and adds to each value the sum of those before it, and 1.
kernel void SYM(walk)(global SYM(Node) *low, global SYM(Node) *high, uint split, global const uint *order, uint len)
{
    global SYM(Node) *node = NODE(order[get_global_id(0) * len]);
    uintptr_t sum = 1;
    for (uint i = 0; i < len && node; i++, node = node->next) {
        sum += node->value;
        node->value = sum;
    }
}
