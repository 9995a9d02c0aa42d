//! `api_history`: written host programs, for histories that the fixed generated ones happen to lack.

use super::{execute::execute, features::needs, kernels, program::Program};
use harness::prelude::*;

macro_rules! histories {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!($name, ".ron")))),*] };
}

const HISTORIES: &[(&str, &str)] = histories![
    "write_under_image",
    "fill_map_fill",
    "migrate_after_discard",
    "later_event_first",
    "marker_after_marker",
    "read_after_barrier"
];

params! { struct P { history: &'static str = HISTORIES.iter().map(|history| history.0) } }

fn program(name: &str) -> Program {
    let (_, text) = HISTORIES.iter().find(|history| history.0 == name).expect("it is a case");
    ron::from_str(text).expect("a history is a program")
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("api_history", "A written host program sees what the model on the host says that it must.")
        .spec("OpenCL_API#memory-model")
        .needs(|p| needs(&program(p.history).features))
        .kernel(|_| kernels::unit())
        .family(super::TEST)
        .run(|t, p| execute(t, &program(p.history)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_history_is_legal() {
        for (name, _) in HISTORIES {
            assert_eq!(crate::generated::model::check(&program(name).calls).err(), None, "{name}");
        }
    }
}
