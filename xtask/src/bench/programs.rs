//! Wimpy mode beside the programs of the Khronos CTS that the map says can be dropped.

use super::{
    Args,
    atomics::count_our_cases,
    cold::{self, Run},
    heading,
};
use crate::coverage;
use anyhow::{Context, Result, ensure};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

/// A build has its programs this deep at most, as in `test_conformance/extensions/NAME/`.
const DEPTH: usize = 3;

pub fn run(args: &Args, build: &Path) -> Result<()> {
    let names = super::choose(&args.tests, coverage::droppable()?, "a program that can be dropped")?;
    let find = |name: &String| {
        find(build, name, DEPTH)
            .with_context(|| format!("{name} is not in {}; build it first", build.display()))
    };
    let programs = names.iter().map(find).collect::<Result<Vec<_>>>()?;
    let device = heading(args, &format!("{} programs", programs.len()))?;
    let mut command = Command::new(env::current_exe()?);
    // Reading the map has built the areas, so cargo need not be timed.
    command.env_remove("CARGO_MANIFEST_DIR");
    command.args(["run-all", "--wimpy", "--known-faults", "--device", &device.index]);
    command.args(args.exclude.iter().flat_map(|name| ["--exclude", name]));
    let ours = cold::time(&mut command, Duration::MAX)?;
    ensure!(count_our_cases(&ours.output) > 0, "the device ran no case:\n{}", ours.tail());
    println!("{:<36} {:>8}\n{}", "", "seconds", line("clverdict --wimpy", &ours));

    let limit = args.limit.map_or(Duration::MAX, Duration::from_secs);
    let (mut sum, mut is_whole) = (0.0, true);
    for (name, program) in names.iter().zip(programs) {
        let run = cold::cts(&program, &device, &[], name == "test_c11_atomics", limit)?;
        println!("{}", line(name, &run));
        (sum, is_whole) = (sum + run.seconds, is_whole && run.has_finished());
    }
    let (least, most) = if is_whole { ("", "") } else { ("at least ", "at most ") };
    println!(
        "\nThe CTS takes {least}{sum:.1} s, and wimpy mode {most}{:.1}% of that",
        100.0 * ours.seconds / sum
    );
    Ok(())
}

fn line(name: &str, run: &Run) -> String {
    let remark = match run.status {
        None => "  (stopped at --limit)",
        Some(_) if !run.has_finished() => "  (crashed)",
        Some(_) if !run.has_passed() => "  (some failed)",
        Some(_) => "",
    };
    format!("{name:<36} {:>8.1}{remark}", run.seconds)
}

/// The file of this name in `folder`, or at most `depth` folders below it.
fn find(folder: &Path, name: &str, depth: usize) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|path| path.is_file()).or_else(|| {
        let depth = depth.checked_sub(1)?;
        fs::read_dir(folder).ok()?.flatten().find_map(|entry| find(&entry.path(), name, depth))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_found_at_any_depth_of_a_build_and_a_folder_is_none() {
        let build = tempfile::tempdir().unwrap();
        let folder = build.path().join("test_conformance/extensions/test_a");
        fs::create_dir_all(&folder).unwrap();
        assert_eq!(find(build.path(), "test_a", DEPTH), None);
        fs::write(folder.join("test_a"), "").unwrap();
        assert_eq!(find(build.path(), "test_a", DEPTH), Some(folder.join("test_a")));
    }
}
