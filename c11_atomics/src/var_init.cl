volatile global A SYM(single) = INITIAL(0);
volatile global A SYM(several)[3] = {INITIAL(1), INITIAL(2), INITIAL(3)};

kernel void SYM(test)(global T *first, global T *second) {
    for (int i = 0; i < 4; i++) {
        volatile global A *object = i ? SYM(several) + i - 1 : &SYM(single);
        first[i] = REPLACE(object, INITIAL_VALUE(3 - i));
        second[i] = REPLACE(object, INITIAL_VALUE(i));
        RESET(object);
    }
}
