//! A run from end to end: list, select, gate, batch, supervise, report.

use crate::{
    baseline::Baseline,
    cli::Options,
    link::Launcher,
    name::CaseName,
    outcome::{Outcome, Status},
    plan::{self, Planned},
    protocol::{ListedTest, Reply, Request},
    registry::Declaration,
    report::{self, Files, Reporter, Stream, folder},
    results::{DeviceId, FORMAT, Header, Reader},
    rng::digest,
    select::{Case, select},
    supervisor::{HeadStart, Supervisor},
    sys,
};
use anyhow::{Context, Result, bail, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, BufWriter, Write},
    path::PathBuf,
    process::Command,
    thread,
    time::Instant,
};

/// An area's binary.
pub struct Area {
    pub program: PathBuf,
    /// The area's name and tests, if they are part of this very program.
    pub linked: Option<Declaration>,
}

/// Lists or runs what `options` select, and says whether all went well.
pub fn run(options: &Options, areas: &[Area]) -> Result<bool> {
    let start = Instant::now();
    let baseline = Baseline::load(&options.known);
    if let Some(out) =
        options.out.as_ref().filter(|_| !(options.resume || options.list || options.list_cases))
    {
        folder::clear(out)?;
    }
    let baseline = baseline?;
    // The device is looked for while the cases are listed.
    let finding = (!options.list && !options.list_cases).then(|| {
        let (options, program) = (options.clone(), areas[0].program.clone());
        thread::spawn(move || options.launcher(&program))
    });
    let tests = in_parallel(areas, |area| list(options, area))?;
    let mut cases = select(&tests, &options.names, &options.exclude)?;
    let selection = fingerprint(options, &cases);
    if let Some(shard) = options.shard {
        cases = plan::shard(cases, shard);
    }
    let Some(finding) = finding else {
        // A reader such as `head` may have had enough.
        let _ = print_names(&cases, options.list_cases);
        return Ok(true);
    };
    if options.in_process && areas.iter().any(|area| area.linked.is_none()) {
        return hand_over(options, areas, &cases);
    }
    let (launcher, device) = finding.join().expect("asking a worker does not panic")?;
    let launchers = Vec::from_iter(areas.iter().map(|area| Launcher {
        program: area.program.clone(),
        in_process: area.linked.filter(|_| options.in_process),
        ..launcher.clone()
    }));
    let header = header(options, device, selection, &tests, &cases);
    let resumed = options.out.as_ref().filter(|_| options.resume);
    let kept = resumed.map(|out| folder::resume(out, &header)).transpose()?.unwrap_or_default();
    let reporters = reporters(options, kept.len())?;
    let mut stream = Stream::new(reporters, baseline, cases.iter().map(|case| &*case.name));
    cases.retain(|case| !kept.contains(&case.name));
    ensure!(cases.len() + kept.len() == header.planned, "--out has results of other cases; drop --resume");
    let mut settled = Vec::new();
    cases.retain(|case| {
        let listed = stream.summary.baseline.skip(&case.name);
        listed.map(|outcome| settled.push((case.name.clone(), outcome))).is_none()
    });
    let head_start = match cases.first().filter(|_| !options.in_process) {
        Some(first) => HeadStart::new(&launchers, first.area, options.jobs_for(0).min(cases.len())),
        None => HeadStart::default(),
    };
    let (planned, skipped) = gate(&launchers, cases)?;
    if !options.in_process {
        sys::catch_interrupts()?;
    }

    let cost = planned.iter().map(|planned| u64::from(planned.case.cost)).sum();
    stream.each(|reporter, _| reporter.start(&header, cost))?;
    for record in resumed.map(|out| Reader::open(out)).transpose()?.into_iter().flatten() {
        let record = record?;
        stream.case(record.name, record.outcome, 0)?;
    }
    let skipped = skipped.into_iter().map(|(case, reason)| (case.name, Outcome::new(Status::Skip, reason)));
    for (name, outcome) in settled.into_iter().chain(skipped) {
        stream.case(name, outcome, 0)?;
    }
    let mut unrun =
        BTreeMap::from_iter(planned.iter().map(|p| ((p.case.area, p.case.at), p.case.name.clone())));
    let program_of = |name: &str| {
        let area = tests.iter().position(|tests| tests[0].info.area == CaseName::parse(name).area);
        &areas[area.unwrap_or_default()].program
    };
    let replay = |names: &[&str]| replay_command(options, program_of(names[0]), names);
    let supervisor = Supervisor {
        launchers: &launchers,
        tests: &tests,
        jobs: options.jobs_for(cost),
        head_start,
        timeout: options.timeout,
        replay: &replay,
    };
    let mut written = Ok(());
    let ran = supervisor.run(plan::batches(planned, options.batch.map(usize::from)), |case, outcome| {
        unrun.remove(&(case.area, case.at));
        if written.is_ok() {
            written = stream.case(case.name, outcome, case.cost);
        }
        written.is_ok() && !(options.fail_fast && stream.summary.all.has_failure())
    });
    written?;
    let why = match ran {
        Err(error) if !sys::interrupted() => format!("{error:#}"),
        _ if options.fail_fast && stream.summary.all.has_failure() => "--fail-fast ended the run".into(),
        _ => "the run was interrupted".into(),
    };
    for name in unrun.into_values() {
        stream.case(name, Outcome::new(Status::Missing, &why), 0)?;
    }
    stream.summary.elapsed = start.elapsed();
    stream.each(|reporter, summary| reporter.finish(summary))?;
    Ok(!stream.summary.all.has_failure())
}

/// Maps `items` on a thread each: starting a worker can take seconds.
fn in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter().map(|item| scope.spawn(|| map(item))));
        threads.into_iter().map(|thread| thread.join().expect("asking a worker does not panic")).collect()
    })
}

/// An area's tests, from a worker that loads no driver.
pub fn list(options: &Options, area: &Area) -> Result<Vec<ListedTest>> {
    let mut link = Launcher::new(area.program.clone(), options.settings.clone()).start()?;
    let Reply::Tests(tests) = link.ask(&Request::List { wimpy: options.wimpy })? else {
        bail!("{} answered out of turn", area.program.display());
    };
    Ok(tests)
}

/// Test names as the CTS lists them, sorted and after a tab; or case names, bare and in order.
fn print_names(cases: &[Case], as_cases: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if as_cases {
        cases.iter().try_for_each(|case| writeln!(out, "{}", case.name))?;
    } else {
        let tests = BTreeSet::from_iter(cases.iter().map(|case| CaseName::parse(&case.name).test));
        tests.iter().try_for_each(|test| writeln!(out, "\t{test}"))?;
    }
    out.flush()
}

/// `--in-process` from a program that links no area: the one area's own binary takes over.
fn hand_over(options: &Options, areas: &[Area], cases: &[Case]) -> Result<bool> {
    let [area] = Vec::from_iter(BTreeSet::from_iter(cases.iter().map(|case| case.area)))[..] else {
        bail!("--in-process runs one area at a time; name tests of a single area");
    };
    Ok(Command::new(&areas[area].program).args(&options.given).status()?.success())
}

fn fingerprint(options: &Options, cases: &[Case]) -> String {
    let names = cases.iter().map(|case| case.name.clone()).chain(options.settings.to_flags());
    format!("{:016x}", names.fold(0_u64, |sum, name| sum.wrapping_add(digest(name))))
}

fn header(
    options: &Options,
    device: DeviceId,
    selection: String,
    tests: &[Vec<ListedTest>],
    cases: &[Case],
) -> Header {
    let used = BTreeSet::from_iter(cases.iter().map(|case| (case.area, case.at.0 as usize)));
    let size = |test: &ListedTest| (format!("{}.{}", test.info.area, test.info.name), test.cases.len());
    Header {
        format: FORMAT,
        suite: env!("CARGO_PKG_VERSION").into(),
        device,
        seed: options.settings.seed,
        wimpy: options.wimpy,
        selection,
        shard: options.shard,
        planned: cases.len(),
        tests: used.into_iter().map(|(area, test)| tests[area][test].info.clone()).collect(),
        sizes: tests.iter().flatten().map(size).collect(),
    }
}

/// A case that the device cannot run, and why.
type Skipped = (Case, String);

/// Asks a worker of each area which cases the device can run, and what they are built from.
fn gate(launchers: &[Launcher], cases: Vec<Case>) -> Result<(Vec<Planned>, Vec<Skipped>)> {
    let shapes = in_parallel(&Vec::from_iter(cases.chunk_by(|a, b| a.area == b.area)), |cases| {
        let request = Request::Describe(cases.iter().map(|case| case.at).collect());
        let launcher = &launchers[cases[0].area];
        let mut link = Launcher { device: None, ..launcher.clone() }.start()?;
        if let Some(device) = launcher.device {
            link.ask(&Request::Inspect(device)).context("cannot read the device's claims")?;
        }
        match link.ask(&request)? {
            Reply::Shapes(shapes) if shapes.len() == cases.len() => Ok(shapes),
            _ => bail!("a worker answered out of turn"),
        }
    })?;
    let (mut planned, mut skipped) = (Vec::new(), Vec::new());
    for (case, shape) in cases.into_iter().zip(shapes.into_iter().flatten()) {
        match shape {
            Ok(shape) => planned.push(Planned { case, shape }),
            Err(reason) => skipped.push((case, reason)),
        }
    }
    Ok((planned, skipped))
}

fn replay_command(options: &Options, program: &std::path::Path, names: &[&str]) -> String {
    let here = std::env::current_dir()
        .ok()
        .and_then(|here| Some(PathBuf::from(".").join(program.strip_prefix(here).ok()?)));
    let mut words = vec![here.as_deref().unwrap_or(program).to_string_lossy().into_owned()];
    words.extend(options.replay_flags());
    if names.len() > 1 {
        words.extend(["--batch".into(), names.len().to_string()]);
    }
    let quoted = shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL");
    // Names need no quotes: they hold only letters, digits, `_`, `.` and `=`.
    format!("{quoted} {}", names.join(" "))
}

fn reporters(options: &Options, kept: usize) -> Result<Vec<Box<dyn Reporter>>> {
    let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
    if let Some(folder) = &options.out {
        reporters.push(Box::new(Files::create(folder, kept)?));
    }
    reporters.push(report::console());
    reporters.extend(report::CtsJson::from_env(&options.given).map(|json| Box::new(json) as _));
    Ok(reporters)
}
