//! A run's record: its header, its reporters, and what `--resume` keeps of an earlier one.

use super::{Run, Selection};
use crate::{
    base::digest,
    device::DeviceId,
    results::{
        Conditions, FORMAT, Header, Reader,
        baseline::Baseline,
        report::{self, Detachable, Files, Reporter, Stream, folder},
    },
    runner::{Options, protocol::ListedTest, select::Case},
};
use anyhow::{Result, bail, ensure};
use std::path::Path;

pub(super) fn fingerprint(options: &Options, cases: &[Case]) -> String {
    let names = cases.iter().map(|case| case.name.clone()).chain(options.case_flags());
    format!("{:016x}", names.fold(0_u64, |sum, name| sum.wrapping_add(digest(name))))
}

pub(super) fn header(options: &Options, device: DeviceId, selection: &Selection) -> Header {
    let size = |test: &ListedTest| (format!("{}.{}", test.info.area, test.info.name), test.cases.len());
    Header {
        format: FORMAT,
        suite: env!("CARGO_PKG_VERSION").into(),
        device,
        seed: options.settings.seed,
        wimpy: options.is_quick(),
        selection: selection.fingerprint.clone(),
        shard: options.shard,
        planned: selection.cases.len(),
        tests: selection.used_tests().map(|test| test.info.clone()).collect(),
        sizes: selection.tests.iter().flatten().map(size).collect(),
    }
}

impl Run<'_> {
    /// The folder of the run that this one finishes.
    fn resumed(&self) -> Option<&Path> {
        self.options.out.as_deref().filter(|_| self.options.resume)
    }

    /// Takes out of `cases` those that the resumed run has done, and counts them. Gives that run's conditions too,
    /// which stay those of the whole.
    pub(super) fn keep_done(&self, cases: &mut Vec<Case>) -> Result<(usize, Option<Conditions>)> {
        let stored =
            self.resumed().map(folder::stored).transpose()?.flatten().map(|reader| reader.conditions);
        if let Some(pins) = stored.as_ref().and_then(|stored| stored.other_pins(&self.launchers[0].pins())) {
            bail!("--out has results of a run with {pins}; repeat its options, or drop --resume");
        }
        let kept =
            self.resumed().map(|out| folder::resume(out, &self.header)).transpose()?.unwrap_or_default();
        cases.retain(|case| !kept.contains(&case.name));
        let is_whole = cases.len() + kept.len() == self.header.planned;
        ensure!(is_whole, "--out has results of other cases; drop --resume");
        Ok((kept.len(), stored))
    }

    /// Makes the reporters for the cases with these names, of which `kept` have their results already.
    pub(super) fn open_stream(
        &self,
        names: &[String],
        kept: usize,
        baseline: Baseline,
        console: Box<dyn Reporter>,
    ) -> Result<Stream> {
        let in_place = self.options.out.as_ref().filter(|_| self.options.reruns_in_place());
        self.earlier.as_ref().zip(in_place).map(|(earlier, out)| earlier.put_aside(out)).transpose()?;
        Ok(Stream::new(reporters(self.options, kept, console)?, baseline, names.iter().map(String::as_str)))
    }

    /// Reports the results of the resumed run.
    pub(super) fn report_kept(&self, stream: &mut Stream) -> Result<()> {
        for record in self.resumed().map(Reader::open).transpose()?.into_iter().flatten() {
            let record = record?;
            stream.case(record.name, record.outcome, 0)?;
        }
        Ok(())
    }
}

fn reporters(options: &Options, kept: usize, console: Box<dyn Reporter>) -> Result<Vec<Box<dyn Reporter>>> {
    let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
    if let Some(folder) = &options.out {
        reporters.push(Box::new(Files::create(folder, kept)?));
    }
    reporters.push(Detachable::boxed(console));
    reporters.extend(report::CtsJson::from_env(&options.given).map(|json| Box::new(json) as _));
    Ok(reporters)
}
