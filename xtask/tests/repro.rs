//! Traces and reproducers on the first CPU driver, whose faults come from mock kernels and from the faulty layer.

mod common;

use common::Place;
use harness::base::shell;
use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    path::Path,
};

const MOCK_REPRO: &str = "./clverdict repro --binary ./test_mock";

/// The start of a command that runs on a driver with this fault.
fn with(fault: &str) -> String {
    let layer = Path::new(env!("CARGO_BIN_EXE_clverdict"))
        .with_file_name(format!("{DLL_PREFIX}faulty_layer{DLL_SUFFIX}"));
    format!("export CLVERDICT_FAULT={fault} OPENCL_LAYERS={};", shell::join([layer]))
}

/// The command that `repro` has printed, with every warning of the compiler as an error.
fn command_in(said: &str) -> String {
    let line = said.lines().find(|line| line.starts_with("  cd ")).expect("repro prints a command");
    format!("{}; exit $?", line.replace(" cc ", " cc -Wall -Wextra -Werror "))
}

#[test]
fn a_failure_shows_its_calls_and_keeps_its_trace_even_after_a_hang() {
    let place = Place::new();
    let said = place.expect(
        "./test_mock --device cpu0 kernels.deed=wrong.n=0 --out wrong",
        1,
        "calls that led to it:",
    );
    assert!(
        said.contains("clEnqueueNDRangeKernel(queue1, kernel1, work_dim=1") && !said.contains("clRelease"),
        "{said}"
    );
    let trace = place.read("wrong/evidence/mock.kernels.deed=wrong.n=0/trace.txt");
    assert!(trace.contains("flags=CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR"), "{trace}");
    assert!(trace.contains("clReleaseKernel(kernel1) = CL_SUCCESS\n# finding: the number"), "{trace}");

    place.expect(
        "./test_mock --device cpu0 kernels.deed=spin.n=0 --timeout 5 --out spin",
        1,
        ") did not return\n",
    );
    assert!(place.read("spin/evidence/mock.kernels.deed=spin.n=0/trace.txt").ends_with(" did not return\n"));
}

#[test]
fn only_a_run_with_trace_prints_the_calls_of_a_pass() {
    let (place, run) = (Place::new(), "./test_mock --device cpu0 kernels.deed=right.n=0");
    place.expect(
        &format!("{run} --trace 2>&1 >/dev/null"),
        0,
        "clCreateKernel(program1, kernel_name=\"test\") = kernel1\n",
    );
    assert!(!place.expect(run, 0, "1 Pass").contains("clCreateKernel"));
}

#[test]
fn a_repro_compiles_and_shows_the_fault_of_a_kernel() {
    let place = Place::new();
    for (deed, verdict, code, part) in [
        ("right", "shows no fault", 0, "RIGHT"),
        ("wrong", "shows the fault", 1, "the number[0]: expected 0 (0x0), got 99"),
        ("underrun", "shows the fault", 1, "the guard bytes before the data"),
        ("unbuildable", "shows the fault", 1, "from clBuildProgram"),
        ("fault", "shows the fault", 139, "Using device"),
    ] {
        let said = place.expect(
            &format!("{MOCK_REPRO} --device cpu0 kernels.deed={deed}.n=0 --out {deed}"),
            0,
            verdict,
        );
        place.expect(&command_in(&said), code, part);
    }
    let report = place.read("wrong/report.md");
    for part in
        ["    Driver: ", "OpenCL_C.html#work-item-functions", "[0] expected 0, got 99", "    cc repro.c"]
    {
        assert!(report.contains(part), "{report}");
    }
    // The program of a pass has checks too, and reads its kernel anew.
    place.expect("cd right && cp ../wrong/kernel.cl . && ./repro", 1, "got 99");
    place.expect("cd right && cp ../underrun/kernel.cl . && ./repro", 1, "the guard bytes before");
    place.expect("cd right && cp ../unbuildable/kernel.cl . && ./repro", 1, "WRONG: error -11");
    // A device with other claims may be right to refuse.
    let other = "sed -i 's/IMAGE_SUPPORT, [01]/IMAGE_SUPPORT, 7/' case.h && cc repro.c -o repro -lOpenCL";
    place.expect(&format!("cd right && {other} && ./repro"), 2, "UNDECIDED: error -11");
    place.expect("cd wrong && ./repro 99", 2, "no such OpenCL device");

    let refuses = |args: &str, cause| place.expect(&format!("{MOCK_REPRO} {args}"), 1, cause);
    refuses("--device cpu0 kernels.deed=right.n=1 --out wrong", "wrong has another kernel.cl");
    refuses("--host fails.n=1", "made no OpenCL call");
    refuses("--host kernels.deed=right.n=0", "does not run the case");
    refuses("kernels", "names 7 cases");
}

#[test]
fn a_repro_fails_with_an_injected_fault_and_passes_without_it() {
    let place = Place::new();
    for (fault, case, wrong) in [
        (
            "image_to_buffer_ignores_offset",
            "image_copy_to_buffer.kind=1d.format=rgba_uint8.part=last_pixel.padded=no",
            "the buffer after copy_to_buffer[",
        ),
        (
            "buffer_accepts_size_zero",
            "buffer_create_errors.mistake=zero_size",
            "from clCreateBuffer, instead of CL_INVALID_BUFFER_SIZE",
        ),
        ("svm_copy_event_type", "svm_event_info.command=memcpy.memory=coarse", "== CL_COMMAND_SVM_MEMCPY"),
        (
            "svm_copy_returns_early",
            "svm_blocking.command=memcpy.memory=coarse.hold=only.event=no",
            "has_begun_to_set",
        ),
        (
            "svm_buffer_is_a_copy",
            "svm_shared_address_space_coarse_grain_old_api.builder=device.len=2.devices=one",
            "expected mapping1 == svm1",
        ),
        (
            "callback_running_called_twice",
            "callbacks.command=kernel.queue=in_order.status=running",
            ".calls == 1",
        ),
    ] {
        let repro = format!("{} ./clverdict repro --device cpu0 {case} --out {fault}", with(fault));
        let command = command_in(&place.expect(&repro, 0, "calls, shows the fault.\n"));
        place.expect(&format!("{} {command}", with(fault)), 1, wrong);
        place.expect(&command, 0, "RIGHT");
    }
    let image = place.read("image_to_buffer_ignores_offset/repro.c");
    assert!(
        image.lines().count() < 40 && image.contains("/* dst_offset */ 12") && !image.contains("clRelease"),
        "{image}"
    );
    let helpers = place.read("image_to_buffer_ignores_offset/case.h");
    assert!(!helpers.contains("callback") && !helpers.contains("has_extensions"), "{helpers}");
    let report = place.read("buffer_accepts_size_zero/report.md");
    assert!(report.contains("but clCreateBuffer succeeded"), "{report}");
}

#[test]
fn an_error_code_is_not_held_against_a_device_with_other_claims() {
    let (place, fault) = (Place::new(), with("buffer_accepts_size_zero"));
    let repro = format!("{fault} ./clverdict repro --device cpu0 buffer_create_errors.mistake=zero_size");
    let command = command_in(&place.expect(&repro, 0, "shows the fault"));
    place.expect("sed -i 's/has_version(\"OpenCL ...\")/has_version(\"OpenCL 9.9\")/' repro/case.h", 0, "");
    place.expect(&format!("{fault} {command}"), 2, "in CL_DEVICE_VERSION.\nUNDECIDED: success");
    place.expect(&command, 0, "RIGHT");
}

#[test]
fn racing_threads_get_a_trace_and_no_program() {
    let place = Place::new();
    place.expect(
        "./clverdict repro --device cpu0 svm_alloc_threads.memory=coarse.threads=2",
        1,
        "its host threads race",
    );
    assert!(place.read("repro/trace.txt").contains("[thread 3] clSVMAlloc("));
    assert_eq!(place.expect("ls repro", 0, ""), "report.md\ntrace.txt\n");
}

#[test]
fn data_that_a_command_buffer_wrote_gets_no_program() {
    let (place, case) = (Place::new(), "command_buffer_command.command=fill.queue=in_order");
    place.expect(&format!("./clverdict repro --device cpu0 {case}"), 1, "it runs a command buffer");
    assert_eq!(place.expect("ls repro", 0, ""), "report.md\ntrace.txt\n");
}
