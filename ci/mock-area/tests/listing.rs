//! The list of tests with their clauses.

mod common;

use common::*;

#[test]
fn each_selected_test_is_listed_with_the_cited_clause_first_and_no_driver_is_loaded() {
    let ran = run(mock("--list-clauses passes.n=1 warns").env("OPENCL_DYLIB_PATH", "none"));
    let line = |test| format!("mock.{test}\tOpenCL_API#opencl-runtime\tOpenCL_API#valid-usage\n");
    assert_eq!((ran.code, ran.stdout), (Some(0), line("passes") + &line("warns")));
}
