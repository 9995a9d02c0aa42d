// Each work-item takes the next free place of its bin, and writes its id there.
kernel void SYM(test)(global const uint *bins, global int *counters, global uint *places, uint room) {
    uint id = get_global_id(0), bin = bins[id];
    uint place = ADD(counters + bin, 1);
    if (place < room) places[bin * room + place] = id;
}
