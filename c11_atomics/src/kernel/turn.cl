
// Makes one call of a long race. Gives the value that it found, and in `left` the value that it must have left.
STATIC __attribute__((always_inline))
word SYM(turn)(volatile OBJECTS void *object, word known, word random, word bound, private uint *turn_flags,
               private word *left) {
    uint flags = *turn_flags;
    word operand = OPERAND;
    word old = SYM(call)(object, operand, known, &flags) & MASK;
    *left = (LEFT) & MASK;
    *turn_flags = flags;
    return old;
}
