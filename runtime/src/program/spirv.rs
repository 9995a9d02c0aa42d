//! A SPIR-V 1.0 module whose kernel `answer` stores a specialization constant of each kind.

use harness::prelude::*;

/// What the kernel stores while no constant is set. The constant with the id `FIRST_ID + n` decides entry n: a
/// `uint`, `uchar`, `ushort`, the bits of a `float`, a `bool`, and bits 16 to 47 of a `ulong`.
pub const DEFAULTS: [i32; 6] = [42, 43, 44, 0x3fc0_0000, 1, 0x2e_0000];
pub const FIRST_ID: u32 = 100;

pub fn need() -> Need {
    Need::spirv() & Need::int64() & Need::compiler()
}

pub fn module(address_bits: u32) -> Vec<u8> {
    let [
        void,
        uint,
        uchar,
        ushort,
        float,
        boolean,
        ulong,
        pointer,
        signature,
        kernel,
        out,
        label,
        sixteen,
        shifted,
    ] = std::array::from_fn(|index| index as u32 + 1);
    // Six ids from each of these: the constants, the numbers 0 to 5, the values to store, and their addresses.
    let (constant, number, value, address) = (20, 30, 40, 50);
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 60, 0];
    let mut op = |code: u32, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | code);
        words.extend(operands);
    };
    for capability in [4, 6, 11, 22, 39] {
        op(17, &[capability]); // OpCapability: Addresses, Kernel, Int64, Int16, Int8
    }
    op(14, &[address_bits / 32, 2]); // OpMemoryModel
    op(15, &[6, kernel, u32::from_le_bytes(*b"answ"), u32::from_le_bytes(*b"er\0\0")]); // OpEntryPoint
    (0..6).for_each(|n| op(71, &[constant + n, 1, FIRST_ID + n])); // OpDecorate SpecId
    op(19, &[void]); // OpTypeVoid
    for (ty, bits) in [(uint, 32), (uchar, 8), (ushort, 16), (ulong, 64)] {
        op(21, &[ty, bits, 0]); // OpTypeInt
    }
    op(22, &[float, 32]); // OpTypeFloat
    op(20, &[boolean]); // OpTypeBool
    op(32, &[pointer, 5, uint]); // OpTypePointer CrossWorkgroup
    op(33, &[signature, void, pointer]); // OpTypeFunction
    for (n, ty) in (0..).zip([uint, uchar, ushort, float]) {
        op(50, &[ty, constant + n, DEFAULTS[n as usize] as u32]); // OpSpecConstant
    }
    op(48, &[boolean, constant + 4]); // OpSpecConstantTrue
    op(50, &[ulong, constant + 5, 0, 0x2e]);
    (0..6).for_each(|n| op(43, &[uint, number + n, n])); // OpConstant
    op(43, &[ulong, sixteen, 16, 0]);
    op(54, &[void, kernel, 0, signature]); // OpFunction
    op(55, &[pointer, out]); // OpFunctionParameter
    op(248, &[label]); // OpLabel
    op(128, &[uint, value, constant, number]); // OpIAdd
    (1..3).for_each(|n| op(113, &[uint, value + n, constant + n])); // OpUConvert
    op(124, &[uint, value + 3, constant + 3]); // OpBitcast
    op(169, &[uint, value + 4, constant + 4, number + 1, number]); // OpSelect
    op(194, &[ulong, shifted, constant + 5, sixteen]); // OpShiftRightLogical
    op(113, &[uint, value + 5, shifted]);
    for n in 0..6 {
        op(70, &[pointer, address + n, out, number + n]); // OpInBoundsPtrAccessChain
        op(62, &[address + n, value + n, 2, 4]); // OpStore Aligned
    }
    op(253, &[]); // OpReturn
    op(56, &[]); // OpFunctionEnd
    bytemuck::pod_collect_to_vec(&words)
}
