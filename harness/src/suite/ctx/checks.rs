//! The checks. A case passes only if it made at least one. What a check calls its subject names its finding.

use super::{Ctx, Labels};
use crate::{
    base::Impact,
    cl::{ClResult, error::WITHHELD, error_name},
    types::compare,
};
use anyhow::{Result, bail, ensure};
use bytemuck::Pod;
use std::{
    fmt::{Debug, Display},
    panic::Location,
    sync::atomic::Ordering,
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
        self.expect(got == expected, format_args!("{what}: expected {expected:?}, got {got:?}"))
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
    #[track_caller]
    pub fn expect_error<T>(&self, what: &str, result: ClResult<T>, codes: &[i32]) -> Result<()> {
        if let Some(error) = result.as_ref().err().filter(|error| error.code == WITHHELD) {
            return Err(self.inconclusive(format_args!("{what}: {error}")));
        }
        let (subject, how) =
            (what.split(':').next().unwrap_or(what), if result.is_ok() { "accepted" } else { "wrong code" });
        let verdict = refused(what, result.map(drop), codes, Location::caller());
        self.check(verdict.named(format_args!("{subject:.60} {how}")).impact(Impact::Misuse))
    }
}

fn refused(what: &str, result: ClResult<()>, codes: &[i32], at: &Location) -> Result<()> {
    let expected = || Vec::from_iter(codes.iter().map(|&code| error_name(code))).join(" or ");
    let Err(error) = result else {
        bail!("{what}: expected {}, but the call succeeded at {}:{}", expected(), at.file(), at.line());
    };
    ensure!(codes.contains(&error.code), "{what}: expected {}, but {error}", expected());
    Ok(())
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
