//! `merge` and `report`: stored results, judged and reported as a run would have.

use anyhow::{Result, bail, ensure};
use harness::base::shell;
use harness::results::{
    Conditions, Header, Reader,
    baseline::{Baseline, FailOn, Sources},
    report::{self, Detachable, Files, Reporter, Stream, folder, text},
};
use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    time::Duration,
};

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The --out folder, or the results.jsonl, of every shard
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// Write the joined results, reports and evidence here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Accept shards from devices of different names, if their driver is the same
    #[arg(long)]
    mixed_devices: bool,
    #[command(flatten)]
    known: Sources,
    #[command(flatten)]
    fail_on: FailOn,
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// The --out folder, or the results.jsonl, of a run; it need not have finished
    #[arg(value_name = "RUN")]
    run: PathBuf,
    /// Write junit.xml and report.html here [default: beside the results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    known: Sources,
    #[command(flatten)]
    fail_on: FailOn,
}

/// A results file that has been read through once.
struct Part {
    path: PathBuf,
    header: Header,
    conditions: Conditions,
    names: Vec<String>,
    lacking: usize,
}

impl Part {
    fn read(path: &Path) -> Result<Self> {
        let mut reader = Reader::open(path)?;
        let names = reader.by_ref().map(|record| Ok(record?.name)).collect::<Result<_>>()?;
        let lacking = reader.lacking();
        Ok(Self { lacking, path: reader.path, header: reader.header, conditions: reader.conditions, names })
    }
}

pub fn merge(args: &MergeArgs) -> Result<bool> {
    let out = &args.out;
    if let Some(path) = args.shards.iter().find(|path| folder::would_displace(out, path)) {
        bail!("--out {} holds one of the shards, {}; name another folder", out.display(), path.display());
    }
    let read = || -> Result<_> {
        let parts = args.shards.iter().map(|path| Part::read(path)).collect::<Result<Vec<_>>>()?;
        Ok((
            joined_header(&parts, args.mixed_devices)?,
            parts,
            args.fail_on.applied_to(Baseline::load(&args.known)?),
        ))
    };
    let (header, mut parts, baseline) = read().inspect_err(|_| {
        // A refused merge must leave no report of an earlier one.
        if out.is_dir() {
            let _ = folder::lock(out).and_then(|_lock| folder::clear(out));
        }
    })?;
    let _lock = folder::lock(out)?;
    folder::clear(out)?;
    parts.sort_by_key(|part| part.header.shard.map(|shard| shard.index));
    let reporters = vec![Box::new(Files::create(out, 0)?), Detachable::boxed(report::console())];
    replay(&parts, &header, baseline, out, reporters)
}

pub fn report(args: &ReportArgs) -> Result<bool> {
    // A refusal must leave no report of an earlier judgement.
    let withdraw = |out: &Path| _ = folder::remove_reports(out);
    let part = Part::read(&args.run).inspect_err(|_| args.out.iter().for_each(|out| withdraw(out)))?;
    let out = args.out.as_deref().or(part.path.parent()).unwrap_or(Path::new(""));
    let baseline = args.fail_on.applied_to(Baseline::load(&args.known).inspect_err(|_| withdraw(out))?);
    std::fs::create_dir_all(out)?;
    report::write_reports(&part.path, &baseline, out)?;
    let unfinished = text::unfinished(part.lacking);
    ensure!(part.lacking == 0 || !part.names.is_empty(), "{}: {unfinished}", text::NOTHING_RAN);
    ensure!(part.lacking == 0, "{unfinished}; {} shows the rest", out.join("report.html").display());
    replay(std::slice::from_ref(&part), &part.header, baseline, out, vec![report::console()])
}

/// The header of the whole run, if `parts` are all of its shards, once each.
fn joined_header(parts: &[Part], mixed_devices: bool) -> Result<Header> {
    let first = &parts[0];
    let place = |part: &Part| part.header.shard.map_or((1, 1), |shard| (shard.index, shard.count));
    let (count, mut shards, mut owners) = (place(first).1, HashMap::new(), HashMap::new());
    for part in parts {
        let (path, (index, of), mut header) = (part.path.display(), place(part), part.header.clone());
        if mixed_devices {
            header.device.name = first.header.device.name.clone();
        }
        let split =
            (of != count || !(1..=count).contains(&index)).then(|| format!("another --shard, {index}/{of}"));
        let pins = part.conditions.other_pins(&first.conditions.pins);
        if let Some(difference) = header.difference(&first.header).or(split).or(pins) {
            bail!("{path} is no shard of the same run as {}: it has {difference}", first.path.display());
        }
        if let Some(earlier) = shards.insert(index, &part.path) {
            bail!("shard {index}/{count} is there twice, in {} and {path}", earlier.display());
        }
        ensure!(part.lacking == 0, "{path}: {}", text::unfinished(part.lacking));
        if let Some((name, earlier)) =
            part.names.iter().find_map(|name| Some((name, owners.insert(name, &part.path)?)))
        {
            bail!("{name} has a result in both {} and {path}", earlier.display());
        }
    }
    let absent = Vec::from_iter(
        (1..=count).filter(|i| !shards.contains_key(i)).take(20).map(|i| format!("{i}/{count}")),
    );
    ensure!(absent.is_empty(), "missing shard {}; name the results of every shard", absent.join(", "));
    let tests = parts.iter().flat_map(|part| &part.header.tests);
    let tests = BTreeMap::from_iter(tests.map(|test| ((&test.area, &test.name), test.clone())));
    Ok(Header {
        shard: None,
        planned: owners.len(),
        tests: tests.into_values().collect(),
        ..first.header.clone()
    })
}

/// Hands the records to `reporters`. The time of the whole is the sum of its cases'.
fn replay(
    parts: &[Part],
    header: &Header,
    baseline: Baseline,
    out: &Path,
    reporters: Vec<Box<dyn Reporter>>,
) -> Result<bool> {
    let mut stream =
        Stream::new(reporters, baseline, parts.iter().flat_map(|part| &part.names).map(String::as_str));
    let mut conditions = Conditions::default();
    parts.iter().for_each(|part| conditions.join(&part.conditions));
    stream.start(header, conditions, 0)?;
    for part in parts {
        for record in Reader::open(&part.path)?.take(part.names.len()) {
            let record = record?;
            stream.summary.elapsed += Duration::from_secs_f32(record.outcome.seconds);
            stream.case(record.name, record.outcome, 0)?;
        }
    }
    if stream.summary.all.has_failure() {
        let groups = &mut stream.summary.groups;
        let first = groups.first_failure().map(|first| ("To replay the first failure", first.replay.clone()));
        groups.next.extend(first);
        groups.next.push(("To see every failure, open", shell::join([out.join("report.html")])));
    }
    stream.each(|reporter, summary| reporter.finish(summary))?;
    Ok(!stream.summary.all.has_failure())
}
