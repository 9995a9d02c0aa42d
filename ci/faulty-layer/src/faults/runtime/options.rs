//! The sources, options and specialization constants that a program is built from.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["program_*"])
}

const CONSTANTS: Topic = topic("OpenCL_API#clSetProgramSpecializationConstant");

/// The specialization constants that each program has a value for.
static SPECIALIZED: Memo<Handle, Vec<u32>> = Memo::new();

pub fn faults() -> Vec<Fault> {
    vec![
        topic("OpenCL_API#clCreateProgramWithSource")
            .fault(
                "source_later_zero_length_empty",
                "After a piece with a length, a piece of length zero counts as empty.",
            )
            .alter(
                |c: &CreateProgram| {
                    c.count > 1 && c.lengths.at(0) > 0 && c.lengths.read(c.count as usize).contains(&0)
                },
                |c| {
                    let lengths = c.lengths.read(c.count as usize);
                    c.strings.edit(lengths.len(), |pieces| {
                        let terminated = pieces
                            .iter_mut()
                            .zip(lengths)
                            .filter(|(piece, length)| *length == 0 && !piece.is_null());
                        terminated.for_each(|(piece, _)| *piece = Text::terminated(Vec::new()));
                    });
                },
            ),
        topic("OpenCL_API#preprocessor-options")
            .fault(
                "define_cut_at_second_equals",
                "The value of a -D option ends at an equals sign within it.",
            )
            .alter(
                |c: &BuildProgram| cut_definitions(c.options) != c.options.string(),
                |c| c.options = Text::terminated(cut_definitions(c.options).into_bytes()),
            ),
        topic("OpenCL_API#compiler-options")
            .fault(
                "compile_ignores_werror",
                "In a separate compilation, -Werror leaves warnings as they are.",
            )
            .alter(
                |c: &CompileProgram| c.options.contains("-Werror"),
                |c| c.options = c.options.without("-Werror"),
            ),
        topic("OpenCL_API#math-intrinsics-options")
            .fault(
                "single_constants_need_optimizer",
                "With -cl-opt-disable, -cl-single-precision-constant is ignored.",
            )
            .alter(
                |c: &BuildProgram| {
                    c.options.contains("-cl-opt-disable")
                        && c.options.contains("-cl-single-precision-constant")
                },
                |c| c.options = c.options.without("-cl-single-precision-constant"),
            ),
        CONSTANTS
            .fault("constant_64_loses_high_half", "A 64-bit specialization constant keeps only 32 bits.")
            .alter(
                |c: &SetConstant| c.size == 8 && c.value.read(8).iter().skip(4).any(|&byte| byte != 0),
                |c| c.value.edit(8, |bytes| bytes[4..].fill(0)),
            ),
        CONSTANTS
            .fault(
                "constant_keeps_first_value",
                "A specialization constant that is set again keeps its first value.",
            )
            .hook(|c: SetConstant| {
                if fires(
                    !c.value.is_null() && SPECIALIZED.get(c.program).is_some_and(|ids| ids.contains(&c.id)),
                ) {
                    return CL_SUCCESS;
                }
                let code = c.forward();
                SPECIALIZED.update(c.program, |ids| ids.extend((code == CL_SUCCESS).then_some(c.id)));
                code
            })
            .hook(|c: ReleaseProgram| {
                SPECIALIZED.take(c.program);
                c.forward()
            }),
    ]
}

/// The options with each unquoted `NAME=A=B` as `NAME=A`.
fn cut_definitions(options: Text) -> String {
    let cut = |word: &str| match word.match_indices('=').nth(1) {
        Some((end, _)) if !word.contains('"') => word[..end].to_owned(),
        _ => word.to_owned(),
    };
    options.string().split(' ').map(cut).collect::<Vec<_>>().join(" ")
}
