// Each item copies a cell, and all cells are overwritten after a barrier. The copy must keep the old value.
#define WAIT barrier(FENCE)
#define GONE 0xffffffffu

void SYM(wipe)(SPACE uint *cell) { *cell = GONE; }

kernel void SYM(test)(global const uint *in, global uint *out, global uint *far, local uint *near, uint zero)
{
    DECLARE
    CELL(OWN) = in[get_global_id(0)];
    WAIT;
    FORM
}

// form: own_store
uint copy = READ;
WAIT;
CELL(OWN) = GONE;
out[get_global_id(0)] = copy;

// form: other_store
uint copy = READ;
WAIT;
CELL(OWN - get_local_id(0) + (get_local_id(0) + 1) % get_local_size(0)) = GONE;
WAIT;
out[get_global_id(0)] = copy;

// form: atomic
uint copy = READ;
WAIT;
atomic_or(&CELL(OWN), GONE);
out[get_global_id(0)] = copy;

// form: call
uint copy = READ;
WAIT;
SYM(wipe)(&CELL(OWN));
out[get_global_id(0)] = copy;

// form: derived
uint inverse = ~READ + zero;
WAIT;
CELL(OWN) = GONE;
out[get_global_id(0)] = ~inverse;

// form: condition
uint copy = READ;
bool fresh = copy != GONE;
WAIT;
CELL(OWN) = GONE;
WAIT;
if (fresh) out[get_global_id(0)] = copy;

// form: loop
uint copy = READ;
for (uint r = 0; r < zero + 2; r++) {
    WAIT;
    CELL(OWN) = GONE;
    out[get_global_id(0)] = copy;
}
