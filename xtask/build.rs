//! The shipped baselines are built into the program. Cargo would not notice a new file among them by itself.

fn main() {
    println!("cargo::rerun-if-changed=../ci/baselines");
}
