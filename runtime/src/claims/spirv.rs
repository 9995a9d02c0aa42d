//! `cl_khr_spirv_queries`: what the device's other claims require of its lists, and what a listed capability does.

use super::asking::{has, lists, number};
use anyhow::ensure;
use harness::{
    device::{Caps, Probe, Version},
    prelude::*,
};

/// A capability: its name, its number, the minor version of SPIR-V that made it core, the extension that has it
/// otherwise, and whether the device must have it.
struct Capability(&'static str, u32, Option<u32>, &'static str, fn(&Probe) -> bool);

/// Lists capabilities as `NAME NUMBER, … in MINOR "EXTENSION" if CONDITION;`.
macro_rules! capabilities {
    ($($($name:ident $number:literal),+ in $minor:expr, $extension:literal if $is_owed:expr;)+) => {
        const CAPABILITIES: &[Capability] =
            &[$($(Capability(stringify!($name), $number, $minor, $extension, $is_owed)),+),+];
    };
}

const ADD: u64 = 1 << 1 | 1 << 17;
const MIN_MAX: u64 = 1 << 2 | 1 << 18;

capabilities! {
    Addresses 4, Linkage 5, Kernel 6, Vector16 7, Float16Buffer 8, Int16 22, Int8 39 in Some(0), "" if |_| true;
    Float16 9 in Some(0), "" if |d| lists(d, "fp16");
    Float64 10 in Some(0), "" if |d| d.caps.fp64;
    Int64 11 in Some(0), "" if |d| d.caps.int64;
    Int64Atomics 12 in Some(0), "" if |d| lists(d, "int64_base_atomics") || lists(d, "int64_extended_atomics");
    ImageBasic 13, LiteralSampler 20, Sampled1D 43, Image1D 44, SampledBuffer 46, ImageBuffer 47
        in Some(0), "" if |d| d.caps.images;
    ImageReadWrite 14 in Some(0), "" if |d| d.caps.read_write_images;
    ImageMipmap 15 in Some(0), "" if |d| lists(d, "mipmap_image mipmap_image_writes");
    Pipes 17 in Some(0), "" if |d| has(d, CL_DEVICE_MAX_PIPE_ARGS) == Some(true);
    Groups 18 in Some(0), "" if |d| d.caps.sub_groups || d.caps.work_group_collectives;
    DeviceEnqueue 19 in Some(0), "" if |d| d.caps.device_enqueue;
    GenericPointer 38 in Some(0), "" if |d| d.caps.generic_address_space;
    SubgroupDispatch 58 in Some(1), "" if |d| takes(d.caps, 1) && d.caps.sub_groups && d.caps.version >= Version(2, 2);
    NamedBarrier 59 in Some(1), "" if |d| lists(d, "subgroup_named_barrier");
    PipeStorage 60 in Some(1), "" if |d| d.caps.version == Version(2, 2);
    GroupNonUniform 61, GroupNonUniformVote 62 in Some(3), "" if |d| lists(d, "subgroup_non_uniform_vote");
    GroupNonUniformArithmetic 63 in Some(3), "" if |d| lists(d, "subgroup_non_uniform_arithmetic");
    GroupNonUniformBallot 64 in Some(3), "" if |d| lists(d, "subgroup_ballot");
    GroupNonUniformShuffle 65 in Some(3), "" if |d| lists(d, "subgroup_shuffle");
    GroupNonUniformShuffleRelative 66 in Some(3), "" if |d| lists(d, "subgroup_shuffle_relative");
    GroupNonUniformClustered 67 in Some(3), "" if |d| lists(d, "subgroup_clustered_reduce");
    UniformDecoration 71 in Some(6), "" if |_| false;
    ShaderClockKHR 5055 in None, "SPV_KHR_shader_clock" if |d| lists(d, "kernel_clock");
    ExpectAssumeKHR 5629 in None, "SPV_KHR_expect_assume" if |d| lists(d, "expect_assume");
    DotProductInput4x8BitPacked 6018, DotProduct 6019
        in Some(6), "SPV_KHR_integer_dot_product" if |d| lists(d, "integer_dot_product");
    DotProductInput4x8Bit 6017 in Some(6), "SPV_KHR_integer_dot_product" if |d| {
        lists(d, "integer_dot_product")
            && number(d, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR).is_some_and(|bits| bits & 2 != 0)
    };
    BitInstructions 6025 in None, "SPV_KHR_bit_instructions" if |d| lists(d, "extended_bit_ops");
    GroupNonUniformRotateKHR 6026 in None, "SPV_KHR_subgroup_rotate" if |d| lists(d, "subgroup_rotate");
    GroupUniformArithmeticKHR 6400
        in None, "SPV_KHR_uniform_group_instructions" if |d| lists(d, "work_group_uniform_arithmetic");
    AtomicFloat16AddEXT 6095 in None, "SPV_EXT_shader_atomic_float16_add" if |d| d.caps.half_atomics & ADD != 0;
    AtomicFloat32AddEXT 6033 in None, "SPV_EXT_shader_atomic_float_add" if |d| d.caps.float_atomics & ADD != 0;
    AtomicFloat64AddEXT 6034 in None, "SPV_EXT_shader_atomic_float_add" if |d| d.caps.double_atomics & ADD != 0;
    AtomicFloat16MinMaxEXT 5616
        in None, "SPV_EXT_shader_atomic_float_min_max" if |d| d.caps.half_atomics & MIN_MAX != 0;
    AtomicFloat32MinMaxEXT 5612
        in None, "SPV_EXT_shader_atomic_float_min_max" if |d| d.caps.float_atomics & MIN_MAX != 0;
    AtomicFloat64MinMaxEXT 5613
        in None, "SPV_EXT_shader_atomic_float_min_max" if |d| d.caps.double_atomics & MIN_MAX != 0;
}

/// The instruction sets and extensions without a capability, after the Khronos extension that requires them.
const NAMES: [(&str, &str); 4] = [
    ("", "OpenCL.std"),
    ("spirv_extended_debug_info", "OpenCL.DebugInfo.100"),
    ("spirv_linkonce_odr", "SPV_KHR_linkonce_odr"),
    ("spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"),
];

axis! { enum Check { Required = "required", Dependencies = "dependencies" } }
params! { struct P { check: Check } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_spirv",
            "A device lists the parts of SPIR-V that its claims and its capabilities imply.",
        )
        .of_queries()
        .spec(super::TABLE)
        .needs(|_| Need::extension("cl_khr_spirv_queries") & Need::spirv())
        .cost(|_| 1)
        .run(|t, p| {
            let numbers = t.device().info_vec::<u32>(CL_DEVICE_SPIRV_CAPABILITIES_KHR)?;
            let [sets, extensions] = t.device().spirv_names()?;
            if p.check == Check::Dependencies {
                return t.check(grounded(t.caps(), &numbers, &extensions));
            }
            for name in t.probe(|device| missing(device, &numbers, [&sets, &extensions])) {
                t.go_on(t.expect(false, format_args!("{name} is not listed")).named(name))?;
            }
            t.expect(!numbers.is_empty(), "no capability is listed")
        });
}

fn takes(caps: &Caps, minor: u32) -> bool {
    caps.il_version.contains(&format!("SPIR-V_1.{minor}"))
}

/// What the device's claims require, and the lists lack.
fn missing(device: &Probe, numbers: &[u32], [sets, extensions]: [&[String]; 2]) -> Vec<&'static str> {
    let owed = CAPABILITIES.iter().filter(|capability| capability.4(device));
    let names = NAMES.iter().filter(|row| lists(device, row.0)).map(|row| row.1);
    let mut names = Vec::from_iter(names.chain(owed.clone().map(|it| it.3).filter(|name| !name.is_empty())));
    names.retain(|&name| {
        !if name.starts_with("SPV_") { extensions } else { sets }.iter().any(|it| it == name)
    });
    names.dedup();
    names.extend(owed.filter(|it| !numbers.contains(&it.1)).map(|it| it.0));
    names
}

/// Each listed capability is part of a version of SPIR-V or of an extension that the device takes.
fn grounded(caps: &Caps, numbers: &[u32], extensions: &[String]) -> Result<()> {
    let is_grounded = |it: &Capability| {
        it.2.is_some_and(|core| (core..10).any(|minor| takes(caps, minor)))
            || extensions.iter().any(|name| name == it.3)
    };
    let loose = Vec::from_iter(
        CAPABILITIES.iter().filter(|it| numbers.contains(&it.1) && !is_grounded(it)).map(|it| it.0),
    );
    ensure!(loose.is_empty(), "capabilities without their version or extension: {loose:?}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_part_and_a_capability_without_its_extension_are_found() {
        let extensions = ["cl_khr_extended_bit_ops".into()].into();
        let caps = Caps { il_version: "SPIR-V_1.2".into(), extensions, ..Caps::default() };
        let lacking =
            missing(&Probe::new(&caps, &|_| None), &[4, 5, 6, 7, 8, 22], [&["OpenCL.std".into()], &[]]);
        assert_eq!(lacking, ["SPV_KHR_bit_instructions", "Int8", "BitInstructions"]);
        assert!(grounded(&caps, &[58, 6025], &["SPV_KHR_bit_instructions".into()]).is_ok());
        assert!(grounded(&caps, &[61], &[]).is_err() && grounded(&caps, &[6025], &[]).is_err());
    }
}
