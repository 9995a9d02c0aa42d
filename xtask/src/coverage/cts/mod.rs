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
use include_dir::{Dir, include_dir};
use std::{fs, path::Path};

const MAP: &str = "xtask/src/coverage/cts/map";

/// The programs that the page says can be dropped.
pub fn droppable() -> Result<Vec<String>> {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/coverage/cts/map");
    let (registry, mut names) = (super::registry()?, Vec::new());
    for file in FILES.files() {
        let text = file.contents_utf8().context("the map is UTF-8")?;
        let programs = rows::parse(&file.path().display().to_string(), text, &registry)?;
        names.extend(programs.into_iter().filter(page::can_be_dropped).map(|program| program.name));
    }
    names.sort();
    Ok(names)
}

pub fn page(checkout: &Path, registry: &Registry) -> Result<String> {
    let mut programs = Vec::new();
    for entry in fs::read_dir(checkout.join(MAP)).with_context(|| format!("cannot read {MAP}"))? {
        let entry = entry?;
        let file = format!("{MAP}/{}", entry.file_name().display());
        let text = fs::read_to_string(entry.path()).with_context(|| format!("cannot read {file}"))?;
        programs.extend(rows::parse(&file, &text, registry)?);
    }
    page::write(programs)
}
