LINKAGE word SYM(call)(volatile SPACE A *object, word operand, word expected, private uint *flags) {
    T seen = (T)expected;
    if (CALL) *flags |= SWAPPED;
    return seen;
}
