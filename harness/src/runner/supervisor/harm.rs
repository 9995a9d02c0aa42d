//! Whether a failure may have damaged the driver's state, so that later cases in its worker cannot be trusted.

use crate::{
    base::{Finding, Impact, Outcome, Status},
    results::baseline::shows_corruption,
    suite::ctx::findings::WRONG_CODE,
};

/// Only a wrong answer, and a refusal with the wrong code, are taken to change nothing in the driver.
pub(super) fn may_have_harmed(outcome: &Outcome) -> bool {
    let is_harmless = |Finding { impact, name, .. }: &Finding| match impact {
        Impact::Query => !name.contains("guard"),
        Impact::Misuse => name.ends_with(WRONG_CODE),
        Impact::Program => false,
    };
    let findings = outcome.findings();
    outcome.status == Status::Fail
        && (findings.is_empty() || !findings.iter().all(is_harmless) || shows_corruption(outcome))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_have_written_astray_spares_its_worker() {
        for (impact, name, is_harmful) in [
            (Impact::Query, "size", false),
            (Impact::Query, "the_guard_bytes_after_the_data", true),
            (Impact::Misuse, "null_wrong_code", false),
            (Impact::Misuse, "null_accepted", true),
            (Impact::Program, "pixels", true),
        ] {
            let mut failure = Outcome::new(Status::Fail, "");
            failure.evidence_mut().findings.push(Finding::new(impact, name, ""));
            assert_eq!(may_have_harmed(&failure), is_harmful, "{name}");
        }
    }
}
