//! A driver that reports OpenCL 3.0 is not accused of breaking a rule of a late edition.

mod common;

use faulty_layer::{FAULT_VARIABLE, PROFILE_VARIABLE};
use harness::base::Status;

#[test]
fn a_rule_of_a_late_edition_gives_only_warn_on_a_3_0_device() {
    for (case, fault) in [
        (
            "svm_set_kernel_exec_info_svm_ptrs.memory=coarse.count=1.named=start.history=cleared",
            "svm_exec_info_refuses_empty_set",
        ),
        (
            "svm_command_errors.mistake=migrate_unknown_flag.memory=coarse",
            "svm_migrate_accepts_unknown_flags",
        ),
        (
            "svm_allocate_shared_buffer_negative.memory=coarse.host_ptr=use.size=1.excess=1",
            "svm_buffer_accepts_excess_size",
        ),
    ] {
        let variables = [(PROFILE_VARIABLE, "least_limits"), (FAULT_VARIABLE, fault)];
        let outcome = common::results(&format!("test_svm {case}"), &variables).remove(0).outcome;
        let is_excused = outcome.status == Status::Warn && outcome.message.contains("came with OpenCL 3.1");
        assert!(is_excused, "{case}: {outcome:?}");
    }
}
