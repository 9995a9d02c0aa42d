//! Every option of the specification that does not concern the preprocessor, alone and with all others.

use super::answer::{Variant, answers, built, compiled, expect_options, linked, tools};
use harness::{device::Version, prelude::*, source::std_option};

const SOURCE: &str = include_str!("options.cl");
pub const ROUNDED: &str = "-cl-fp32-correctly-rounded-divide-sqrt";
const RELAXED: &str = "-cl-fast-relaxed-math";
const SINGLE: &str = "-cl-single-precision-constant";
/// The linker's list spelt it with "zeroes" until edition 3.0.7.
const RESPELT: &str = "-cl-no-signed-zeros";
/// The row that also asks for the newest OpenCL C of the device.
const NEWEST: &str = "all_newest";
const DEPRECATED: &str = "-cl-strict-aliasing";

#[derive(Clone, Copy, Debug)]
enum Choice {
    /// The option, the version that brought it, and whether the linker takes it too.
    One(&'static str, Version, bool),
    /// All that the device and the call take, but these.
    AllBut(&'static [&'static str]),
}

const fn compiler(name: &'static str, option: &'static str) -> Variant<Choice> {
    Variant(name, Choice::One(option, Version(1, 2), false))
}

const fn both(name: &'static str, option: &'static str) -> Variant<Choice> {
    Variant(name, Choice::One(option, Version(1, 2), true))
}

const OPTIONS: [Variant<Choice>; 20] = [
    Variant("all", Choice::AllBut(&[DEPRECATED, ROUNDED])),
    Variant("all_optimised", Choice::AllBut(&[DEPRECATED, "-cl-opt-disable", RELAXED, SINGLE, "-w", "-g"])),
    Variant(NEWEST, Choice::AllBut(&[DEPRECATED, ROUNDED, "-g"])),
    both("blank", "  "),
    compiler("single_precision_constant", SINGLE),
    both("denorms_are_zero", "-cl-denorms-are-zero"),
    compiler("correctly_rounded_divide_sqrt", ROUNDED),
    compiler("opt_disable", "-cl-opt-disable"),
    compiler("strict_aliasing", DEPRECATED),
    Variant("uniform_work_group_size", Choice::One("-cl-uniform-work-group-size", Version(2, 0), false)),
    Variant("no_subgroup_ifp", Choice::One("-cl-no-subgroup-ifp", Version(2, 1), true)),
    compiler("mad_enable", "-cl-mad-enable"),
    both("no_signed_zeros", RESPELT),
    both("unsafe_math_optimizations", "-cl-unsafe-math-optimizations"),
    both("finite_math_only", "-cl-finite-math-only"),
    both("fast_relaxed_math", RELAXED),
    compiler("no_warnings", "-w"),
    compiler("warnings_are_errors", "-Werror"),
    compiler("kernel_arg_info", "-cl-kernel-arg-info"),
    Variant("debug", Choice::One("-g", Version(2, 0), false)),
];

// `library` is a link too, of a library that was made with `-enable-link-options`.
axis! { enum Call { Build = "build", Compile = "compile", Link = "link", Library = "library" } }
params! { struct P { option: Variant<Choice> = OPTIONS, call: Call } }

impl Call {
    fn links(self) -> bool {
        matches!(self, Self::Link | Self::Library)
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_option", "Each standard option is accepted, is reported, and has its effect.")
        .spec("OpenCL_API#compiler-options")
        .also_checks(&["OpenCL_API#linker-options"])
        .keep(|p| {
            !(p.call.links() && (p.option.0 == NEWEST || matches!(p.option.1, Choice::One(_, _, false))))
        })
        .needs(|p| match p.option.1 {
            Choice::One(ROUNDED, ..) => tools() & rounds_correctly(),
            Choice::One(_, Version(major, minor), _) => tools() & Need::opencl(major, minor).when(major > 1),
            Choice::AllBut(_) => tools(),
        })
        .also_wimpy(|p| {
            p.call == Call::Build && p.option.0 != NEWEST && matches!(p.option.1, Choice::AllBut(_))
        })
        .cost(|_| 250)
        .run(|t, p| match p.option.1 {
            Choice::One(DEPRECATED, ..) => t.advise("OpenCL 1.1 deprecated it", check(t, p.call, DEPRECATED)),
            Choice::One(RESPELT, ..) if p.call.links() => t.since(3, 1, check(t, p.call, RESPELT)),
            Choice::One(option, ..) => check(t, p.call, option),
            Choice::AllBut(others) => {
                let options = accepted(t, p.call).filter(|option| !others.contains(option));
                let language = (p.option.0 == NEWEST).then(|| std_option(t.caps().opencl_c));
                check(t, p.call, &Vec::from_iter(options.map(String::from).chain(language)).join(" "))
            }
        });
}

/// The options that the device must take in this call.
fn accepted(t: &Ctx, call: Call) -> impl Iterator<Item = &'static str> {
    let (version, is_rounded) =
        (t.caps().version, t.probe(|device| rounds_correctly().unmet_on(device).is_none()));
    OPTIONS.into_iter().filter_map(move |row| match row.1 {
        Choice::One(ROUNDED, ..) if !is_rounded => None,
        Choice::One(option, _, links) if call.links() && (!links || option == RESPELT) => None,
        Choice::One(option, since, _) => (since <= version).then_some(option),
        Choice::AllBut(_) => None,
    })
}

fn rounds_correctly() -> Need {
    let (query, bit) = (CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    Need::device_bits("correctly rounded division", query, bit)
}

fn check(t: &Ctx, call: Call, options: &str) -> Result<()> {
    let mut program = match call {
        Call::Build => built(t, SOURCE, options)?,
        _ => compiled(t, SOURCE, if call.links() { "" } else { options }, &[])?,
    };
    if call == Call::Library {
        program = linked(t, "-create-library -enable-link-options", &[&program])?;
    }
    if call.links() {
        program = linked(t, options, &[&program])?;
    }
    expect_options(t, &program.build_info(t.device()), options)?;
    if call == Call::Compile {
        program = linked(t, "", &[&program])?;
    }
    let (got, has) = (answers(t.queue(), &program, 5)?, |option| !call.links() && options.contains(option));
    t.go_on(t.expect_eq("the kernel's result", got[0], 315))?;
    t.go_on(t.expect_eq("whether __FAST_RELAXED_MATH__ is defined", got[1], has(RELAXED).into()))?;
    if t.caps().fp64 {
        t.go_on(t.expect_eq("the size of an unsuffixed constant", got[2], if has(SINGLE) { 4 } else { 8 }))?;
    }
    if options == ROUNDED {
        let exact = [5.0_f32 / 3.0, 3.0_f32.sqrt()];
        t.expect_slice("a quotient and a root", bytemuck::cast_slice(&got[3..]), &exact)?;
    }
    Ok(())
}
