//! Checks that a run has called every core function of OpenCL. The system's header says which there are.

use crate::left_out::LeftOut;
use anyhow::{Context, Result, ensure};
use std::{fs, path::Path};

const HEADER: &str = "/usr/include/CL/cl.h";

/// `calls` is the file that `CLVERDICT_CALLS` named.
pub fn check(calls: &Path, left_out: &mut LeftOut) -> Result<()> {
    let Ok(header) = fs::read_to_string(HEADER) else {
        left_out.add("the count of core functions", &format!("it needs {HEADER}"));
        return Ok(());
    };
    let count = all_called(&header, &fs::read_to_string(calls).context("the run noted no calls")?)?;
    eprintln!("The run called {count} core functions.");
    Ok(())
}

fn all_called(header: &str, calls: &str) -> Result<usize> {
    // A declaration has its name at the start of a line.
    let names = header.lines().filter_map(|line| Some(line.split_once('(')?.0.trim_end()));
    let core = Vec::from_iter(names.filter(|name| name.starts_with("cl")));
    ensure!(core.contains(&"clFinish"), "the declarations in {HEADER} cannot be read");
    let uncalled = Vec::from_iter(core.iter().copied().filter(|&name| calls.lines().all(|it| it != name)));
    ensure!(uncalled.is_empty(), "no case called {}", uncalled.join(", "));
    Ok(core.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_that_nothing_called_is_named() {
        let header =
            "extern cl_int\nclFinish(cl_command_queue q);\n/* clOther() */\nclEnqueueMarker (int a,\n";
        assert_eq!(all_called(header, "clEnqueueMarker\nclFinish\nclFinish\n").unwrap(), 2);
        let error = all_called(header, "clFinish\nclEnqueueMarkerWithWaitList\n").unwrap_err();
        assert_eq!(error.to_string(), "no case called clEnqueueMarker");
        assert!(all_called("", "clFinish\n").is_err());
    }
}
