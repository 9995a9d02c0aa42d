//! `barrier_generated`: random race-free kernels, judged by an interpreter on the host; and the tools that
//! look for more of them and reduce those that fail. `docs/areas/generator.md` is the manual.

// The language, and its oracle.
mod arithmetic;
mod expr;
mod geometry;
mod illegal;
mod interpret;
mod memory;
mod print;
mod program;
mod typecheck;

// Making and shrinking programs.
mod generate;
mod reduce;
mod shape;

// Running them.
mod explore;
mod launch;

#[cfg(test)]
mod tests;

pub use explore::Tools;

use anyhow::anyhow;
use harness::prelude::*;

use crate::barrier::freer_barriers;
use expr::TYPES;
use generate::generate;
use interpret::{Buffers, has_uneven_loop, interpret};
use program::{Program, Storage, free_variables};

const TEST: &str = "barrier_generated";

/// The programs below this number are cases of the test; the explorer starts here.
const FIXED_PROGRAMS: u32 = 1000;
const WIMPY_PROGRAMS: u32 = 40;

/// A program runs for microseconds, but some drivers generate its code at the first launch.
const DEADLINE_SECONDS: u64 = 10;

params! { struct P { program: Sample = Sample::first(FIXED_PROGRAMS) } }

impl P {
    fn generate(self) -> Program {
        generate(self.program.0.into())
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            TEST,
            "A random race-free kernel with barriers computes what an interpreter on the host does.",
        )
        .spec("OpenCL_C#synchronization-functions")
        .needs(|p| {
            let program = p.generate();
            let used = TYPES.into_iter().filter(|&ty| program.uses(ty));
            used.fold(Need::opencl_c(1, 2), |all, ty| all & Need::scalar(ty))
        })
        .needs(|p| freer_barriers(move || has_uneven_loop(&p.generate())))
        .kernel(|p| Unit::new(print::unit_source(&p.generate())).opencl_c_1_2())
        .batch(1)
        .timeout(DEADLINE_SECONDS)
        .cost(|_| 140)
        .also_wimpy(|p| p.program.0 < WIMPY_PROGRAMS)
        .run(|t, p| {
            let (program, kernel) = (p.generate(), t.kernel()?);
            let (local, limits) = (program.launch.local, &t.caps().max_item_sizes);
            if program.launch.group_size() > kernel.max_group_size()?
                || local.iter().zip(limits).any(|(a, b)| a > b)
            {
                return Err(t.skip(format!("needs work-groups of {local:?} items")));
            }
            if local_bytes(&program) > t.caps().local_mem_size {
                return Err(t.skip(format!("needs {} bytes of local memory", local_bytes(&program))));
            }
            t.note("reduce", format!("--reduce {TEST}.program={}", p.program.0));
            let expected = interpret(&program).expect("the fixed programs are legal");
            t.verify(&kernel, &launch::range(&program), &launch::slots(&program, &expected))
        });
}

/// A driver may pad each array up to the alignment of the largest type.
fn local_bytes(program: &Program) -> usize {
    let bytes = |var: usize| match program.variables[var].storage {
        Storage::Local { len, .. } => (len * program.variables[var].ty.size()).next_multiple_of(128),
        _ => 0,
    };
    free_variables(&program.body).into_iter().map(bytes).sum()
}

/// The result of a program that the generator made.
fn expected(program: &Program) -> Result<Buffers> {
    interpret(program)
        .map_err(|why| anyhow!("error of the suite: the generated program is illegal ({why:?})"))
}
