//! The map from the tests of the Khronos CTS to ours, and the page that says which of its programs a team can drop.
//!
//! The map is the files of `map/`. A line `[test_NAME]` begins a program, and each of its tests then has one row:
//!
//! | Row | Meaning |
//! |---|---|
//! | `TEST: covered OURS…` | These tests check at least as much. With none named, it is ours of the same name. |
//! | `TEST: partly OURS…; REASON` | They leave out what the reason says. |
//! | `TEST: none; REASON` | We have no such test. `*` stands for all tests of a program. |
//! | `TEST: moot; REASON` | The test checks nothing that the specification demands. |

mod page;
mod rows;

use super::Registry;
use anyhow::{Context, Result};
use include_dir::{Dir, File, include_dir};
use rows::Program;

const MAP: &str = "xtask/src/coverage/cts/map";
static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/coverage/cts/map");

fn programs(registry: &Registry) -> Result<Vec<Program>> {
    let parse = |file: &File| {
        let name = format!("{MAP}/{}", file.path().display());
        rows::parse(&name, file.contents_utf8().with_context(|| format!("{name} is not UTF-8"))?, registry)
    };
    Ok(FILES.files().map(parse).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The programs that the page says can be dropped.
pub fn droppable() -> Result<Vec<String>> {
    let programs = programs(&super::registry()?)?.into_iter().filter(page::can_be_dropped);
    let mut names = Vec::from_iter(programs.map(|program| program.name));
    names.sort();
    Ok(names)
}

pub fn page(registry: &Registry) -> Result<String> {
    page::write(programs(registry)?)
}
