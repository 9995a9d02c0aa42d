//! `repro`: a case as a stand-alone C program, to attach to a bug report.

mod case_h;

use crate::layout;
use anyhow::{Context, Result, bail, ensure};
use harness::{
    base::{Outcome, Status},
    cl::Source,
    cli,
    results::report::text::printable,
    runner::{
        self, Area, Launcher, Link, Sandbox,
        protocol::{CaseRef, Reply, Request},
        select,
    },
    source::Recipe,
};
use std::{ffi::OsString, fs, path::PathBuf, time::Duration};

const MAIN: &str = include_str!("repro.c");
const TIMEOUT: Duration = Duration::from_secs(60);

/// What `repro` takes beyond the options of a run.
#[derive(clap::Args)]
struct Extra {
    /// The area's binary that has the case [default: the four beside this program]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

/// What a C program can do again.
enum Subject {
    /// The case did not get past its build.
    Build(Source),
    /// The last launch with known results that the case began.
    Launch(Recipe),
}

pub fn run(args: Vec<OsString>) -> Result<()> {
    let command = clap::Command::new("repro").about(
        "Write one case as a stand-alone C program into --out [default: repro]. Give it the options of the case's replay command",
    );
    let (options, extra): (_, Extra) = cli::parse(command, [vec!["repro".into()], args].concat());
    let areas =
        extra.binary.map_or_else(layout::areas, |program| Ok(vec![Area { program, linked: None }]))?;
    let tests = areas.iter().map(|area| runner::list(&options, area)).collect::<Result<Vec<_>>>()?;
    let cases = select(&tests, &options.names, &options.exclude)?;
    let case = &cases[0];
    ensure!(
        cases.len() == 1,
        "that names {} cases; give one case's whole name, such as {}",
        cases.len(),
        case.name
    );

    let (launcher, device) = options.launcher(&areas[case.area].program)?;
    let deadline = options.timeout.unwrap_or(TIMEOUT);
    let (outcome, subject) = capture(&launcher, case.at, deadline)?;
    println!("{} on {}: {}", case.name, printable(&device.name), verdict(&outcome));
    let Some(subject) = subject else {
        ensure!(
            outcome.status != Status::Skip,
            "this device does not run the case; name another with --device"
        );
        bail!(
            "repro covers a failed build, or a kernel launch with known results, and this case made neither. \
             Report it with its replay command and its folder under evidence/ in the --out of a run"
        );
    };

    let folder = options.out.clone().unwrap_or("repro".into());
    let about =
        case_h::About { case: &case.name, test: &tests[case.area][case.at.0 as usize].info, device: &device };
    let source = match &subject {
        Subject::Build(source) | Subject::Launch(Recipe { source, .. }) => source,
    };
    let files =
        [("repro.c", MAIN), ("kernel.cl", &source.text), ("case.h", &case_h::text(&about, source, &subject))];
    // They are there to be edited, so an earlier set is not written over.
    for (name, text) in files {
        let is_other = fs::read(folder.join(name)).is_ok_and(|old| old != text.as_bytes());
        ensure!(!is_other, "{} has another {name}; remove it, or name another --out", folder.display());
    }
    fs::create_dir_all(&folder)
        .and_then(|()| files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)))
        .with_context(|| format!("cannot write to {}; name a writable --out", folder.display()))?;

    let quoted = |path: &PathBuf| shlex::try_quote(&path.to_string_lossy()).map(String::from);
    let assign =
        |(name, value): (String, OsString)| quoted(&value.into()).map(|value| format!("{name}={value} "));
    let vendors = harness::runner::devices::environment(launcher.vendors.as_deref()).into_iter().map(assign);
    let vendors = vendors.collect::<Result<String, _>>()?;
    let pins = launcher.pinned_command();
    if let Subject::Launch(recipe) = &subject {
        let alone = Sandbox::new(launcher).run(recipe, deadline)?;
        println!("Its launch alone, as the program makes it: {}", verdict(&alone));
        if outcome.status.is_failure() && !alone.status.is_failure() {
            println!(
                "So the program may not show the fault: it is rare, or lies in what else the case does."
            );
        }
    }
    println!("Wrote repro.c, case.h and kernel.cl. To run them:");
    println!("  cd {} && cc repro.c -o repro -lOpenCL && {vendors}{pins}./repro", quoted(&folder)?);
    Ok(())
}

fn verdict(outcome: &Outcome) -> String {
    match outcome.summary() {
        "" => outcome.status.to_string(),
        summary => format!("{} ({})", outcome.status, printable(summary)),
    }
}

/// Runs the case alone in a worker.
fn capture(launcher: &Launcher, case: CaseRef, deadline: Duration) -> Result<(Outcome, Option<Subject>)> {
    let mut link = launcher.start()?;
    if let Reply::Shapes(shapes) = link.ask(&Request::Describe(vec![case]))?
        && let [Err(reason)] = &shapes[..]
    {
        return Ok((Outcome::new(Status::Skip, reason), None));
    }
    let Reply::Source(source) = link.ask(&Request::Source(case))? else {
        bail!("a worker answered out of turn")
    };
    if let (Some(unbuilt), _) = follow(&mut link, &Request::Build(vec![case]), deadline)? {
        return Ok((unbuilt, source.map(Subject::Build)));
    }
    let (outcome, recipe) = follow(&mut link, &Request::Capture(case), deadline)?;
    let outcome = outcome.context("a worker answered out of turn")?;
    // Evidence has a source here only if a program that the body builds for itself was refused.
    let refused = outcome.evidence.as_ref().filter(|evidence| !evidence.source.is_empty());
    let refused =
        refused.map(|e| Subject::Build(Source { text: e.source.clone(), options: e.build_options.clone() }));
    Ok((outcome, refused.or(recipe.map(Subject::Launch))))
}

/// The outcome of a request, unless it is just `Ready`, and the last launch announced before it.
fn follow(
    link: &mut Link,
    request: &Request,
    deadline: Duration,
) -> Result<(Option<Outcome>, Option<Recipe>)> {
    link.send(request);
    let mut last = None;
    loop {
        match link.receive(deadline) {
            Ok(Reply::Launching(recipe)) => last = Some(recipe),
            Ok(Reply::Ready) => return Ok((None, last)),
            Ok(Reply::Done { outcome, .. }) => return Ok((Some(outcome), last)),
            Ok(_) => bail!("a worker answered out of turn"),
            Err(fault) => return Ok((Some(fault.outcome().ok_or(fault)?), last)),
        }
    }
}
