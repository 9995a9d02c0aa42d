//! The harness's layers import only downwards, and no code of ours uses the paths of the first release.

use regex::Regex;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Each may use those before it.
const LAYERS: [&str; 10] =
    ["base", "types", "device", "cl", "source", "suite", "kits", "results", "runner", "cli"];
const MACROS: [&str; 5] = ["axis", "params", "cl_call", "cl_create", "cl_raw"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { sources(&path) } else { vec![path] };
    paths.flat_map(within).filter(|path| path.extension().is_some_and(|end| end == "rs")).collect()
}

/// The first names of all paths in `code` that start at `root`.
fn used(code: &str, root: &str) -> BTreeSet<String> {
    let start = Regex::new(&format!(r"\b{root}::")).unwrap();
    let word = Regex::new(r"^\s*(\w+)").unwrap();
    let mut names = BTreeSet::new();
    for found in start.find_iter(code) {
        let (path, mut depth) = (&code[found.end()..], 0);
        names.extend(word.captures(path).map(|word| word[1].to_owned()));
        for (index, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => {
                    names.extend(word.captures(&path[index + 1..]).map(|word| word[1].to_owned()))
                }
                _ => {}
            }
        }
    }
    names
}

/// The uses of anything but `allowed` in the sources under `folder`, which is relative to this crate.
fn strays(folder: &str, root: &str, allowed: &[&str]) -> Vec<String> {
    let hook = Regex::new(r"pub use crate::compat::in_\w+::\*;").unwrap();
    let in_file = |path: PathBuf| {
        let names = used(&hook.replace(&fs::read_to_string(&path).unwrap(), ""), root);
        let stray =
            names.into_iter().filter(|name| !allowed.contains(&&**name) && !MACROS.contains(&&**name));
        Vec::from_iter(stray.map(|name| format!("{} uses {name}", path.display())))
    };
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter().flat_map(in_file).collect()
}

#[test]
fn imports_are_found_in_every_spelling() {
    let code = "use crate::{a::{x, y}, b,\n c::z};\nfn f() { crate::d::g(); other_crate::e() }";
    assert_eq!(Vec::from_iter(used(code, "crate")), ["a", "b", "c", "d"]);
    assert!(!strays("src/cli", "crate", &LAYERS[..1]).is_empty());
}

#[test]
fn a_layer_uses_only_those_before_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        assert_eq!(strays(&format!("src/{layer}"), "crate", &LAYERS[..=index]), [""; 0]);
    }
}

#[test]
fn the_other_crates_use_no_path_of_the_first_release() {
    let allowed = [&LAYERS[..], &["prelude", "main", "main_with"]].concat();
    for folder in ["svm", "c11_atomics", "synchronization", "runtime", "xtask", "ci"] {
        assert_eq!(strays(&format!("../{folder}"), "harness", &allowed), [""; 0]);
    }
}
