//! The report of a real run that has every verdict, as its reader uses it.

#[path = "../../../../harness/tests/results/browser.rs"]
mod browser;
#[path = "../common/mod.rs"]
mod common;
mod html;
