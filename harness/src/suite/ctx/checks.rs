//! The checks. A case passes only if it made at least one. What a check calls its subject names its finding.

use super::{Ctx, Labels, findings::WRONG_CODE};
use crate::{
    base::{
        Impact,
        trace::{self, Check},
    },
    cl::{ClResult, error::WITHHELD, error_name, trace::Trace},
    types::compare,
};
use anyhow::Result;
use bytemuck::Pod;
use regex::Regex;
use std::{
    fmt::{Debug, Display},
    panic::Location,
    sync::{LazyLock, atomic::Ordering},
};

impl Ctx<'_> {
    /// Counts the verdict of an oracle as a check: `t.check(compare::each(…))`, or one of the test's own.
    pub fn check<E: Into<anyhow::Error>>(&self, verdict: Result<(), E>) -> Result<()> {
        self.checks.fetch_add(1, Ordering::Relaxed);
        verdict.map_err(Into::into)
    }

    /// `fault` says what the driver did if `condition` is false. Write it as `SUBJECT: details`, or with no
    /// values but numbers: it names the finding.
    pub fn expect(&self, condition: bool, fault: impl Display) -> Result<()> {
        self.check(if condition { Ok(()) } else { Err(anyhow::anyhow!("{fault}")) })
    }

    pub fn expect_eq<T: PartialEq + Debug>(&self, what: &str, got: T, expected: T) -> Result<()> {
        self.check(if got == expected {
            Ok(())
        } else {
            Err(unequal(what, [got, expected].map(|it| format!("{it:?}"))))
        })
    }

    /// The two slices have the same bits.
    pub fn expect_slice<T: Pod + Debug>(&self, what: &str, got: &[T], expected: &[T]) -> Result<()> {
        self.check(compare::equal(what, got, expected))
    }

    /// The two slices hold the same values, in any order.
    pub fn expect_permutation<T: Pod + Debug + Ord>(
        &self,
        what: &str,
        got: &[T],
        expected: &[T],
    ) -> Result<()> {
        self.check(compare::permutation(what, got, expected))
    }

    /// The call that was given `what` failed with one of `codes`. One that was [`WITHHELD`] is inconclusive.
    /// It must be the last call, apart from releases and those within [`trace::cleaning_up`].
    #[track_caller]
    pub fn expect_error<T>(&self, what: &str, result: ClResult<T>, codes: &[i32]) -> Result<()> {
        if let Some(error) = result.as_ref().err().filter(|error| error.code == WITHHELD) {
            return Err(self.inconclusive(format_args!("{what}: {error}")));
        }
        let (subject, how) =
            (what.split(':').next().unwrap_or(what), if result.is_ok() { "accepted" } else { WRONG_CODE });
        let verdict = refused(what, result.map(drop), codes, Location::caller());
        self.check(verdict.named(format_args!("{subject:.60} {how}")).impact(Impact::Misuse))
    }
}

/// The numbers in the text of a value.
fn numbers_in(text: &str) -> Vec<i128> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?(?-u:\b[0-9]\w*)").expect("a valid pattern"));
    let parse = |word: &str| {
        word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| i128::from_str_radix(hex, 16))
    };
    NUMBER.find_iter(text).filter_map(|word| parse(word.as_str()).ok()).collect()
}

/// The error of two values that differ. If the first is the answer to the last query, both are given by name.
fn unequal(what: &str, texts: [String; 2]) -> anyhow::Error {
    let [got, right] = texts.each_ref().map(|text| numbers_in(text));
    let [shown, expected] = Trace::so_far().name_answers(&got, &right).unwrap_or(texts);
    let check = Check::Answer { got, right: right.into_iter().map(|number| number..=number).collect() };
    trace::failed(check, format_args!("{what}: expected {expected}, got {shown}"))
}

fn refused(what: &str, result: ClResult<()>, codes: &[i32], at: &Location) -> Result<()> {
    let (call, instead) = match result {
        Err(error) if codes.contains(&error.code) => return Ok(()),
        Err(error) => (Some(error.call), error.to_string()),
        Ok(()) => {
            let trace = Trace::so_far();
            let call = trace.accepted_instead_of(codes, trace.steps.len()).map(|(_, call)| call.name());
            (call, format!("{} succeeded at {}:{}", call.unwrap_or("the call"), at.file(), at.line()))
        }
    };
    let expected = Vec::from_iter(codes.iter().map(|&code| error_name(code))).join(" or ");
    let check =
        Check::Codes { allowed: codes.into(), refused: result.err().map(|it| (it.call.into(), it.code)) };
    let verdict = Err(trace::failed(check, format_args!("{what}: expected {expected}, but {instead}")));
    call.into_iter().fold(verdict, Labels::citing_call)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cl::ClError;

    #[test]
    fn only_a_listed_error_is_a_refusal() {
        let judge = |result| refused("size 0", result, &[-30, -61], Location::caller());
        assert!(judge(Err(ClError::new("f", -61))).is_ok());
        assert!(judge(Err(ClError::new("f", -5))).unwrap_err().to_string().contains("CL_OUT_OF_RESOURCES"));
        assert!(judge(Ok(())).unwrap_err().to_string().contains("succeeded"));
    }
}
