// Each item keeps its first value through two exchanges, in some private form, and gives it back in `kept`.
#define BOTH STEP(1); STEP(2)

typedef struct { uchar low; uint middle; ushort high[2]; } SYM(Parts);

void SYM(set)(uint *to, uint value) { *to = value; }

kernel void SYM(test)(SHARED, uint zero)
{
    IDS;
    uint v = values[item], kept;
    FORM
    v ^= kept;
    values[item] += v;
}

// form: scalar
kept = v;
BOTH;

// form: volatile
volatile uint copy = v;
BOTH;
kept = copy;

// form: narrow_integers
char low = as_char((uchar)v);
uchar next = v >> 8;
short high = as_short((ushort)(v >> 16));
BOTH;
kept = (uchar)low | next << 8 | (uint)high << 16;

// form: booleans
bool odd = v & 1, large = v >> 31;
uint rest = v & 0x7ffffffe;
BOTH;
kept = rest | odd | (large ? 0x80000000 : 0);

// form: floats
float low = v & 0xffff, high = -(float)(v >> 16);
BOTH;
kept = (uint)low | (uint)-high << 16;

// form: related_values
uint negated = -v, inverted = ~v, doubled = 2 * v;
STEP(1);
kept = doubled + negated;
STEP(2);
kept += negated - inverted - 1;

// form: vector3
uint3 parts = (uint3)(v & 0xff, v & 0xff00, v & 0xffff0000);
STEP(1);
parts = parts.zxy;
STEP(2);
kept = parts.x | parts.y | parts.z;

// form: vector16
uint16 wide = (uint16)(v) + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
BOTH;
kept = shuffle(wide, (uint2)(me % 16)).x - me % 16;

// form: array
uint array[7];
for (uint k = 0; k < 7; k++) array[(k + me) % 7] = v + k;
BOTH;
kept = array[(me + zero + 3) % 7] - 3;

// form: byte_array
uchar bytes[5];
for (uint k = 0; k < 4; k++) bytes[k + zero] = v >> 8 * k;
BOTH;
kept = 0;
for (uint k = 0; k < 4; k++) kept |= (uint)bytes[k] << 8 * (k + zero);

// form: aligned_array
uint array[3] __attribute__((aligned(64)));
array[zero] = v;
BOTH;
kept = array[2 * zero] + (uint)((size_t)array % 64);

// form: structure
SYM(Parts) parts = { v, v & 0xff00, { 0, 0 } }, copy;
parts.high[zero] = v >> 16;
STEP(1);
copy = parts;
STEP(2);
kept = copy.low | copy.middle | (uint)copy.high[2 * zero] << 16;

// form: union
union { uint whole; uchar bytes[4]; } both = { v };
STEP(1);
both.bytes[me % 4] ^= 0x55;
STEP(2);
both.bytes[(me + zero) % 4] ^= 0x55;
kept = both.whole;

// form: pointer_to_private
uint left = 0, right = 0, *chosen = me & 1 ? &left : &right, first = v;
STEP(1);
*chosen = first;
STEP(2);
kept = me & 1 ? left : right;

// form: pointer_to_global
global uint *own = values + item + zero;
BOTH;
kept = *own;

// form: set_by_call
SYM(set)(&kept, v);
BOTH;

// form: set_in_branch
kept = 0;
uint other = 0;
if (me % 3) kept = v; else other = v;
BOTH;
kept += other;

// form: uniform_until_branch
uint count = zero, first = v;
STEP(1);
if (me & 1) count++;
STEP(2);
kept = first + count - (me & 1);

// form: counted_in_uneven_loop
uint count = 0, first = v;
while (count * count < me + zero) count++;
BOTH;
kept = count * count >= me && (count == 0 || (count - 1) * (count - 1) < me) ? first : 0;

// form: swapped_in_loop
uint other = zero;
kept = v;
for (uint r = 1; r < 3 + zero; r++) {
    uint old = kept;
    STEP(r);
    kept = other, other = old;
}
