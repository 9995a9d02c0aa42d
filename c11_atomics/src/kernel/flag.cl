LINKAGE word SYM(call)(volatile SPACE A *object, word operand, word expected, private uint *flags) {
    bool was_set = !(*flags & SECOND) && CALL;
    if (!was_set && *flags & (SECOND | LOCK)) {
#if LOCKS
        if (*flags & LOCK) ++*(SPACE uint *)(object + 1);
#endif
        SECOND_CALL;
    }
    return was_set;
}
