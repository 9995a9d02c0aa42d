//! `cargo xtask` in a checkout, and `clverdict` in a package: runs all areas, and works on their results.

mod apt;
mod baseline;
mod bench;
mod ci;
mod core_functions;
mod coverage;
mod diff;
mod dist;
mod install;
mod layered;
mod layout;
mod left_out;
mod merge;
mod mutants;
mod profiles;
mod released;
mod repro;
mod run_all;
mod shell;
mod shipped;
mod survey;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use harness::cli;
use std::{ffi::OsString, process::ExitCode};

/// An OpenCL conformance suite for SVM, atomics, synchronization and the runtime
#[derive(Parser)]
#[command(name = "clverdict", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the four areas, with one summary
    #[command(disable_help_flag = true)]
    RunAll {
        // Parsed by the harness, which also reads the CTS's spellings.
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Write or update a baseline from results
    Baseline(baseline::Args),
    /// Join the results of all shards of a run
    Merge(merge::MergeArgs),
    /// Compare the statuses of two runs, or of two drivers
    Diff(diff::Args),
    /// Judge stored results again, and write their JUnit and HTML
    Report(merge::ReportArgs),
    /// Write one case as a stand-alone C program, with a bug report
    #[command(disable_help_flag = true)]
    Repro {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
    /// Time wimpy mode or the atomics tests beside the Khronos CTS
    Bench(bench::Args),
    /// List the devices, with their --device names and features
    Devices,
    /// Install PoCL, Oclgrind, Mesa's Rusticl and Intel's CPU runtime, as far as this system can have them
    InstallDrivers,
    /// Print shell completions
    Completions {
        shell: clap_complete::Shell,
        /// clverdict, or an area's binary such as test_svm
        #[arg(default_value = "clverdict")]
        program: String,
    },
    /// In a checkout: install what the tests need, and run all checks
    Ci,
    /// In a checkout: run the suite against a driver with one injected fault at a time
    Mutants(mutants::Args),
    /// In a checkout: check that the suite accuses none of several correct but unusual devices
    Profiles(profiles::Args),
    /// In a checkout: write the pages that map the specification's clauses, and the CTS's tests, to ours
    Coverage(coverage::Args),
    /// In a checkout: make a tarball that needs no Rust
    Dist,
}

fn main() -> ExitCode {
    // Looking for devices starts this program again, as a worker with no tests.
    harness::runner::serve_if_asked("none", |_| {});
    let command = Cli::try_parse().unwrap_or_else(|error| cli::exit_with(&error)).command;
    cli::exit_code(match command {
        Command::RunAll { args } => run_all::run(args),
        Command::Baseline(args) => baseline::run(&args).map(|()| true),
        Command::Merge(args) => merge::merge(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Report(args) => merge::report(&args),
        Command::Repro { args } => repro::run(args).map(|()| true),
        Command::Bench(args) => bench::run(&args).map(|()| true),
        Command::Devices => devices().map(|()| true),
        Command::InstallDrivers => install_drivers().map(|()| true),
        Command::Completions { shell, program } => {
            completions(shell, &program, &mut std::io::stdout());
            Ok(true)
        }
        Command::Ci => ci::run().map(|()| true),
        Command::Mutants(args) => mutants::run(&args),
        Command::Profiles(args) => profiles::run(&args),
        Command::Coverage(args) => coverage::run(&args).map(|()| true),
        Command::Dist => dist::run().map(|()| true),
    })
}

fn install_drivers() -> Result<()> {
    let mut left_out = left_out::LeftOut::default();
    install::drivers(&mut left_out)?;
    left_out.repeat();
    devices()
}

fn devices() -> Result<()> {
    for listed in harness::runner::devices::all()? {
        println!("{}", harness::results::report::text::printable(&listed.line()));
        listed.device.highlights.iter().for_each(|highlight| println!("{:13}{highlight}", ""));
    }
    Ok(())
}

fn completions(shell: clap_complete::Shell, program: &str, out: &mut dyn std::io::Write) {
    use clap::Args;
    let run = |name: &str| cli::Options::augment_args(clap::Command::new(name.to_owned()));
    let mut command = match program {
        "clverdict" => {
            Cli::command().mut_subcommand("run-all", |_| run_all::Extra::augment_args(run("run-all")))
        }
        area => run(area),
    };
    clap_complete::generate(shell, &mut command, program, out);
}
