LINKAGE word SYM(call)(volatile SPACE A *object, word operand, word expected, private uint *flags) {
#ifdef SECOND_CALL
    if (*flags & SECOND) return SECOND_CALL;
#endif
    return CALL;
}
