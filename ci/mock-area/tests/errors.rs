//! A wrong set-up or argument gives a short error with its cause and cure, and exit status 1.

mod common;

use common::*;
use std::process::Command;

#[track_caller]
fn assert_refused(command: &mut Command, cause: &str, cure: &str) {
    let ran = run(command);
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    assert!(ran.stderr.contains(cause) && ran.stderr.contains(cure), "{}", ran.stderr);
    assert!(!ran.stderr.contains("panicked") && ran.stderr.lines().count() < 12, "{}", ran.stderr);
}

#[test]
fn no_loader() {
    // The dynamic linker gives up at a file of the loader's name that is no library.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(harness::base::sys::OPENCL_LOADER), "").unwrap();
    assert_refused(mock("passes").env("LD_LIBRARY_PATH", folder.path()), "no OpenCL loader", "--install");
}

#[test]
fn no_platform() {
    let empty = tempfile::tempdir().unwrap();
    assert_refused(mock("passes").env("OCL_ICD_VENDORS", empty.path()), "no OpenCL platform", "--install");
}

#[test]
fn a_wrong_library_path_is_not_passed_over() {
    assert_refused(mock("passes").env("OPENCL_DYLIB_PATH", "/no/such.so"), "/no/such.so", "unset it");
    assert_refused(mock("passes").env("OPENCL_DYLIB_PATH", "libm.so.6"), "no clGetPlatformIDs", "unset it");
}

#[test]
fn a_device_that_is_not_there() {
    assert_refused(&mut mock("passes --device gpu99"), "gpu99 matches no device", "cpu0");
}

#[test]
fn wrong_arguments() {
    assert_refused(&mut mock("pases"), "\"pases\"", "did you mean passes?");
    assert_refused(&mut mock("--host passes --out /dev/null/out"), "/dev/null/out", "writable");
    assert_refused(&mut mock("--shard 0/2"), "--shard", "from 1 to N");
    assert_refused(&mut mock("--timeout 0"), "--timeout", "above 0");
}

#[test]
fn listing_loads_no_driver() {
    let list = |args| run(mock(args).env("OPENCL_DYLIB_PATH", "/no/such.so")).stdout;
    assert_eq!(list("--list passes fails"), "\tfails\n\tpasses\n");
    assert_eq!(list("--list-cases passes --exclude passes.n=1"), "mock.passes.n=0\nmock.passes.n=2\n");
}
