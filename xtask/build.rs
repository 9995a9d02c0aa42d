//! The shipped baselines and the map of the CTS are built into the program. Cargo would not notice a new file among
//! them by itself.

fn main() {
    println!("cargo::rerun-if-changed=../ci/baselines");
    println!("cargo::rerun-if-changed=src/coverage/cts/map");
}
