//! `api_generated`: random legal host programs, judged by a model on the host; and the tools that look for more of
//! them and reduce those that fail. `docs/areas/host-programs.md` is the manual.

// The programs, and their oracle.
mod features;
mod kernels;
mod model;
mod program;
mod text;

// Making, running and shrinking them.
mod execute;
mod explore;
mod generate;
mod histories;
mod reduce;

#[cfg(test)]
mod tests;

pub use explore::Tools;

use features::FIRST_WITH_STORIES;
use generate::generate;
use harness::prelude::*;
use std::{env, path::PathBuf};

const TEST: &str = "api_generated";

/// Names a file with a program, which every case then runs in the place of its own.
const GIVEN_VARIABLE: &str = "CLVERDICT_HOST_PROGRAM";

/// The programs below this number are cases of the test; a search starts here.
const FIXED_PROGRAMS: u32 = 6_000;
/// Wimpy mode runs so many of those without stories, and all with.
const WIMPY_PROGRAMS: u32 = 400;

const DEADLINE_SECONDS: u64 = 20;

params! { struct P { program: Sample = Sample::first(FIXED_PROGRAMS) } }

fn given() -> Option<PathBuf> {
    env::var_os(GIVEN_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub fn register(suite: &mut Suite) {
    let is_given = given().is_some();
    suite
        .test::<P>(TEST, "A random legal host program sees what a model on the host says that it must.")
        .spec("OpenCL_API#memory-model")
        // A given program says what it needs when it is read.
        .needs(move |p| features::needs(&features::draw(p.program.0.into())).when(!is_given))
        .kernel(|_| kernels::unit())
        .timeout(DEADLINE_SECONDS)
        .cost(|_| 8)
        .also_wimpy(|p| !(WIMPY_PROGRAMS..FIRST_WITH_STORIES).contains(&p.program.0))
        .run(|t, p| {
            let program = match given() {
                Some(path) => text::read(&path).unwrap_or_else(|error| panic!("{error:#}")),
                None => {
                    t.note("reduce", format!("--reduce {TEST}.program={}", p.program.0));
                    generate(p.program.0.into())
                }
            };
            if t.settings().print_source {
                print!("{}", text::print(&program));
            }
            t.require(&features::needs(&program.features))?;
            execute::execute(t, &program)
        });
    histories::register(suite);
}
