//! Shrinks a program while it stays legal and keeps failing.

mod edits;
mod rewrite;

use std::collections::HashSet;

use anyhow::Result;

use super::interpret::{Buffers, interpret};
use super::print::source;
use super::program::{Program, nodes, statements};
use super::typecheck::is_well_formed;

/// Reduces `program` until no single edit makes it smaller. `still_fails` is asked only about legal
/// programs, with the result that each must give, and never twice about the same one.
pub fn reduce(
    mut program: Program,
    mut still_fails: impl FnMut(&Program, &Buffers) -> Result<bool>,
) -> Result<Program> {
    let mut tried = HashSet::new();
    loop {
        let before = size(&program, &source(&program));
        let mut best = before;
        for pass in edits::PASSES {
            // After a success the list is made afresh, and the search goes on from the same place in it.
            let mut candidates = pass(&program);
            let mut next = 0;
            while let Some(candidate) = candidates.get(next) {
                next += 1;
                if !is_well_formed(candidate) {
                    continue;
                }
                let text = source(candidate);
                let smaller = size(candidate, &text);
                if smaller < best
                    && tried.insert((text, candidate.launch))
                    && let Ok(expected) = interpret(candidate)
                    && still_fails(candidate, &expected)?
                {
                    (program, best) = (candidate.clone(), smaller);
                    (candidates, next) = (pass(&program), next - 1);
                }
            }
        }
        if best == before {
            return Ok(program);
        }
    }
}

/// What the reducer minimises, the most important first.
fn size(program: &Program, source: &str) -> [usize; 4] {
    let launch = &program.launch;
    let parts = statements(&program.body).len() + program.parameters().len();
    let geometry = launch.items() + launch.dims + launch.offset.iter().sum::<usize>();
    [parts + source.lines().count(), nodes(&program.body).len(), source.len(), geometry]
}
