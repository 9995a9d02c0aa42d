//! From a failing program to what a driver's author needs: the reduced kernel, and what is known about it.

use anyhow::Result;
use harness::cl::Source;
use harness::runner::search::{Failure, Find, Symptom, Verdict};

use super::driver::{Driver, Mode};
use crate::generated::launch::{describe_arguments, range};
use crate::generated::program::Program;
use crate::generated::reduce::reduce;
use crate::generated::shape::shape;
use crate::generated::{expected, print};

pub struct Finding {
    pub number: u64,
    pub original_lines: usize,
    pub reduced: Program,
    pub failure: Failure,
    /// The reduced kernel failed while it was being reduced, but passed when run once more.
    pub intermittent: bool,
    pub hidden_by_opt_disable: bool,
}

/// Reduces program `number`, which has just failed.
pub fn investigate(
    driver: &mut impl Driver,
    number: u64,
    program: Program,
    first: Failure,
) -> Result<Finding> {
    let mut attempt = |mode: Mode| {
        let mut latest = first.clone();
        let reduced = reduce(program.clone(), |candidate, expected| {
            Ok(match driver.run(candidate, expected, mode)? {
                Verdict::Fail(failure) if failure.is_like(&first) => {
                    latest = failure;
                    true
                }
                _ => false,
            })
        })?;
        let again = driver.run(&reduced, &expected(&reduced)?, Mode::Normal)?;
        anyhow::Ok(match again {
            Verdict::Fail(failure) => (reduced, failure, false),
            _ => (reduced, latest, true),
        })
    };
    let (reduced, failure, intermittent) = match attempt(Mode::Impatient)? {
        // A slow moment of the machine was taken for the hang.
        (_, _, true) if first.symptom == Symptom::Hang => attempt(Mode::Normal)?,
        result => result,
    };
    let unoptimised = driver.run(&reduced, &expected(&reduced)?, Mode::Unoptimised)?;
    Ok(Finding {
        number,
        original_lines: print::source(&program).lines().count(),
        reduced,
        failure,
        intermittent,
        hidden_by_opt_disable: matches!(unoptimised, Verdict::Pass),
    })
}

impl Finding {
    pub fn lines(&self) -> usize {
        print::source(&self.reduced).lines().count()
    }

    pub fn shape(&self) -> String {
        shape(&self.reduced)
    }

    /// `source` is that of the reduced program.
    pub fn into_find(self, source: Source) -> Find {
        let unoptimised = if self.hidden_by_opt_disable { "passes" } else { "fails too" };
        let mut facts = vec![
            ("With -cl-opt-disable", unoptimised.to_owned()),
            ("Build options", source.options),
            ("Range", range(&self.reduced).to_string()),
        ];
        facts.extend(describe_arguments(&self.reduced).into_iter().map(|argument| ("Argument", argument)));
        let (sizes, shape, source) = ([self.original_lines, self.lines()], self.shape(), source.text);
        let (number, failure, is_intermittent) = (self.number, self.failure, self.intermittent);
        Find { number, sizes, shape, failure, is_intermittent, facts, source }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generated::generate::generate;
    use crate::generated::interpret::{Buffers, interpret};
    use crate::generated::program::{Exit, Stmt, statements};

    /// An optimiser that turns every `continue` into a `break`.
    struct Careless;

    fn miscompile(block: &mut [Stmt]) {
        for stmt in block {
            if *stmt == Stmt::Exit(Exit::Continue) {
                *stmt = Stmt::Exit(Exit::Break);
            }
            stmt.blocks_mut().into_iter().for_each(|inner| miscompile(inner));
        }
    }

    impl Driver for Careless {
        fn run(&mut self, program: &Program, expected: &Buffers, mode: Mode) -> Result<Verdict> {
            assert_eq!(interpret(program).as_ref(), Ok(expected), "only legal programs reach a driver");
            let mut compiled = program.clone();
            if mode != Mode::Unoptimised {
                miscompile(&mut compiled.body);
            }
            Ok(match interpret(&compiled).as_ref() == Ok(expected) {
                true => Verdict::Pass,
                false => {
                    Verdict::Fail(Failure { symptom: Symptom::WrongResult, message: "wrong".to_owned() })
                }
            })
        }
    }

    #[test]
    fn a_planted_fault_is_found_reduced_and_grouped() {
        let find = |number: u64| {
            let program = generate(number);
            let verdict = Careless.run(&program, &expected(&program).unwrap(), Mode::Normal).unwrap();
            let Verdict::Fail(failure) = verdict else { return None };
            Some(investigate(&mut Careless, number, program, failure).unwrap())
        };
        let findings: Vec<Finding> = (0..1000).filter_map(find).take(5).collect();
        assert_eq!(findings.len(), 5);
        for finding in &findings {
            assert!(finding.lines() <= 15, "{}", print::source(&finding.reduced));
            assert!(statements(&finding.reduced.body).contains(&&Stmt::Exit(Exit::Continue)));
            assert!(finding.hidden_by_opt_disable && !finding.intermittent);
        }
        let groups = harness::runner::search::group(
            findings.into_iter().map(|it| it.into_find(Source::default())).collect(),
        );
        assert!(groups[0].len() > 1 && groups[0][0].shape.contains("continue"));
    }

    /// Refuses kernels with a barrier. Like the harness, it also fails a launch that has no buffer to check.
    struct Refusing;

    impl Driver for Refusing {
        fn run(&mut self, program: &Program, _: &Buffers, _: Mode) -> Result<Verdict> {
            let message = match print::source(program) {
                source if !source.contains("global ") => "error of the suite: nothing was checked",
                source if source.contains("barrier(") => "clCreateKernel returned -46",
                _ => return Ok(Verdict::Pass),
            };
            Ok(Verdict::Fail(Failure { symptom: Symptom::Error, message: message.to_owned() }))
        }
    }

    #[test]
    fn an_error_is_not_reduced_to_another_error() {
        let first = Failure { symptom: Symptom::Error, message: "clCreateKernel returned -46".to_owned() };
        let program =
            (0..).map(generate).find(|program| print::source(program).contains("barrier(")).unwrap();
        let finding = investigate(&mut Refusing, 0, program, first.clone()).unwrap();
        assert_eq!(
            (finding.failure.message.as_str(), finding.shape().as_str()),
            (&*first.message, "barrier")
        );
    }
}
