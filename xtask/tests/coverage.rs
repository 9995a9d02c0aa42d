//! The pages on coverage and on the CTS's programs are those of today's tests.

use std::process::Command;

#[test]
fn the_pages_are_up_to_date_and_every_clause_and_cts_test_has_a_test_or_a_reason() {
    let output =
        Command::new(env!("CARGO_BIN_EXE_clverdict")).args(["coverage", "--check"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
