//! `profiles` on the first device, through the layer that `cargo build --workspace` makes.

#[allow(dead_code, reason = "no file is read here")]
mod common;

use common::Place;

#[test]
fn a_profile_passes_unless_it_has_a_finding_of_its_own() {
    let (place, run) =
        (Place::new(), "./clverdict profiles starts_at_flush 'buffer_create_errors.*zero*' --jobs 1");
    place.expect(&format!("{run} --out kept && ls kept/starts_at_flush"), 0, "; 0 beyond the driver beneath");
    place.expect(&format!("{run} --fault buffer_accepts_size_zero"), 1, "zero_size: misuse/");
    place.expect(&format!("{run} --out kept"), 1, "kept/none exists");
}

#[test]
fn a_wrong_name_and_a_run_of_nothing_are_errors() {
    let place = Place::new();
    place.expect("./clverdict profiles --list", 0, "least_limits");
    place.expect("./clverdict profiles least_limit", 1, "--list names the profiles");
    place.expect("./clverdict profiles --fault typo", 1, "no fault is named \"typo\"");
    place.expect(
        "./clverdict profiles opencl_1_2 buffer_properties --jobs 1",
        1,
        "no case ran under any profile",
    );
}
