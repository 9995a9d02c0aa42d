//! What `test_runtime` must not blame a driver for. It needs the programs of `cargo build --workspace`.

mod common;

use faulty_layer::FAULT_VARIABLE;
use harness::base::Status;
use std::collections::BTreeSet;

/// The statuses that a command line gives on the first device, under a fault.
fn statuses(line: &str, fault: &str) -> BTreeSet<Status> {
    common::results(line, &[(FAULT_VARIABLE, fault)]).iter().map(|record| record.outcome.status).collect()
}

#[test]
fn a_wrong_event_type_fails_the_test_of_event_types_and_no_test_of_pixels() {
    let under_fault = |line| statuses(line, "event_image_write_type");
    let pixels = "test_runtime image_write.kind=2d.format=rgba_unorm8.* image_longest.kind=1d.*";
    assert_eq!(under_fault(pixels), [Status::Pass].into());
    let events = "test_synchronization event_get_info.command=write_image.queue=in_order";
    assert_eq!(under_fault(events), [Status::Fail].into());
}

#[test]
fn an_image_stands_for_a_buffer_only_on_request() {
    let line = "test_runtime buffer_object_errors.command=fill.mistake=image --invalid-object-scenarios";
    let skipped = |list| statuses(&format!("{line}={list}"), "none") == [Status::Skip].into();
    assert_eq!(["nullptr", "junk", "nullptr,valid_object_wrong_type"].map(skipped), [true, true, false]);
}

#[test]
fn no_offline_compiler_answers_for_the_drivers_own() {
    let cache = tempfile::tempdir().unwrap();
    let line = format!(
        "test_runtime feature_macro.feature=images feature_compiles.feature=images --compilation-mode binary \
         --compilation-program false --compilation-cache-path {}",
        cache.path().display()
    );
    assert_eq!(statuses(&line, "none"), [Status::Pass].into());
}

#[test]
fn a_mapping_may_be_gone_after_a_refused_unmap_and_only_then() {
    let under_fault = |line| statuses(line, "unmap_refuses_host_pointer");
    assert_eq!(under_fault("test_runtime buffer_unmap_errors.mistake=null_queue"), [Status::Warn].into());
    let plain = "test_runtime buffer_map.backing=use_host_ptr.access=read.size=63.offset=0.call=blocking";
    assert_eq!(under_fault(plain), [Status::Fail].into());
}
