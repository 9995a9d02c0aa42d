//! A driver that breaks a rule of a late edition is accused only if it reports OpenCL 3.1.

use faulty_layer::FAULT_VARIABLE;
use harness::{base::Status, results::Reader};
use std::{
    env::{
        self,
        consts::{DLL_PREFIX, DLL_SUFFIX},
    },
    path::Path,
    process::Command,
};

/// Runs one case on the first device, under the fault that breaks its rule.
fn assert_binds_from_3_1(case: &str, fault: &str) {
    let layer = env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}faulty_layer{DLL_SUFFIX}"));
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(fault);
    let mut command = Command::new(env!("CARGO_BIN_EXE_test_svm"));
    command.env("OPENCL_LAYERS", layer).env(FAULT_VARIABLE, fault).args([case, "--out"]).arg(&out);
    let ran = command.output().unwrap();
    let mut records = Reader::open(&out).unwrap_or_else(|_| panic!("{ran:?}"));
    let is_3_1 = String::from_utf8_lossy(&ran.stdout).contains("(OpenCL 3.1");
    let status = records.next().unwrap().unwrap().outcome.status;
    assert_eq!(status, if is_3_1 { Status::Fail } else { Status::Warn }, "{ran:?}");
}

#[test]
fn an_empty_set_of_pointers_may_be_refused() {
    assert_binds_from_3_1(
        "svm_set_kernel_exec_info_svm_ptrs.memory=coarse.count=1.named=start.history=cleared",
        "svm_exec_info_refuses_empty_set",
    );
}

#[test]
fn an_unknown_flag_of_a_migration_may_be_accepted() {
    assert_binds_from_3_1(
        "svm_command_errors.mistake=migrate_unknown_flag.memory=coarse",
        "svm_migrate_accepts_unknown_flags",
    );
}
