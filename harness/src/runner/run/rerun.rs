//! `--rerun-failed`: the cases that failed an earlier run. `cli` has already taken over that run's options.

use crate::{
    base::shell,
    device::DeviceId,
    results::{
        Pins, Reader,
        baseline::Baseline,
        report::{Tally, folder, text},
    },
    runner::{Options, select::Case},
};
use anyhow::{Result, bail, ensure};
use std::{collections::HashSet, path::Path};

pub(super) struct Earlier {
    /// It has been read to its end.
    results: Reader,
    failed: HashSet<String>,
    tally: Tally,
    /// How many of the failed cases the command line leaves out, or the program lacks.
    left_out: usize,
}

impl Options {
    /// Whether `--out` holds the results that `--rerun-failed` reads. They stay as they are until the rerun starts.
    pub fn reruns_in_place(&self) -> bool {
        self.out
            .as_ref()
            .zip(self.rerun_failed.as_ref())
            .is_some_and(|(out, run)| folder::would_displace(out, run))
    }
}

impl Earlier {
    pub fn read(options: &Options, baseline: &Baseline) -> Result<Option<Self>> {
        let Some(run) = &options.rerun_failed else { return Ok(None) };
        ensure!(
            !(options.resume && options.reruns_in_place()),
            "--resume cannot finish the run that --rerun-failed reads; drop one of the two"
        );
        let (mut results, mut failed, mut tally) = (Reader::open(run)?, HashSet::new(), Tally::default());
        for record in &mut results {
            let record = record?;
            let verdict = baseline.judge(&record.name, &record.outcome).verdict;
            if verdict.is_failure() {
                tally.add(verdict);
                failed.insert(record.name);
            }
        }
        let (lacking, path) = (results.lacking(), results.path.display());
        ensure!(
            lacking == 0 || !failed.is_empty(),
            "nothing failed in {path}, but {}",
            text::unfinished(lacking)
        );
        Ok(Some(Self { results, failed, tally, left_out: 0 }))
    }

    /// What to say if there is nothing to run again.
    pub fn nothing_failed(&self, baseline: &Baseline) -> Option<String> {
        let judged = if baseline.is_given() { " against the baseline" } else { "" };
        let path = self.results.path.display();
        self.failed.is_empty().then(|| format!("Nothing failed in {path}{judged}, so nothing is run again"))
    }

    /// Keeps the cases that failed.
    pub fn narrow(&mut self, cases: &mut Vec<Case>) -> Result<()> {
        cases.retain(|case| self.failed.contains(&case.name));
        self.left_out = self.failed.len() - cases.len();
        if let Some(example) = self.failed.iter().min().filter(|_| cases.is_empty()) {
            let path = self.results.path.display();
            bail!("this command selects no case that failed in {path}, such as {example}");
        }
        Ok(())
    }

    /// Refuses a rerun whose success would pass for that of failures which it never tried.
    pub fn ensure_faithful(&self, options: &Options, device: &DeviceId) -> Result<()> {
        let (path, platform) = (self.results.path.display(), &self.results.header.device.platform);
        // The same `gpu0` is another driver's where the environment differs, or the driver no longer loads.
        let is_chosen = options.given.iter().any(|word| word.as_encoded_bytes().starts_with(b"--device"));
        ensure!(
            is_chosen || *platform == device.platform,
            "{path} is of the platform {:?}, but the rerun would be on {:?}; set that driver up again, or choose \
             one with --device",
            format!("{platform:.200}"),
            device.platform
        );
        let is_whole = self.left_out + self.results.lacking() == 0 && options.shard.is_none();
        ensure!(
            is_whole || !options.reruns_in_place(),
            "the rerun leaves out cases that have not passed in {path}, so it may not replace it; name another --out"
        );
        Ok(())
    }

    /// Makes room in `out`, which holds these results. Those of a whole run outlast any number of reruns.
    pub fn put_aside(&self, out: &Path) -> Result<()> {
        if !self.results.conditions.rerun {
            folder::keep_original(out, &self.results.path)?;
        }
        folder::clear(out)
    }

    /// The lines under the heading of the rerun.
    pub fn notices(&self, options: &Options, device: &DeviceId, pins: &Pins) -> Vec<String> {
        let Reader { path, header, conditions, .. } = &self.results;
        let mut lines = vec![format!("Running again what failed in {}: {}", path.display(), self.tally)];
        let flags = options.recorded_flags();
        lines.extend((!flags.is_empty()).then(|| format!("Options: {}", shell::join(flags))));
        if self.left_out > 0 {
            lines.push(format!("This command leaves out {} of them", text::counted(self.left_out, "case")));
        }
        if let lacking @ 1.. = self.results.lacking() {
            lines.push(format!(
                "That run has no result for {}, which stay out",
                text::counted(lacking, "case")
            ));
        }
        if header.device != *device {
            lines.push(format!(
                "That run was on {:.200}, with {:.200}",
                header.device.name,
                header.device.driver()
            ));
        }
        lines.extend(
            conditions
                .other_pins(pins)
                .map(|pins| format!("That run had {pins:.1000}, on which a fault may depend")),
        );
        if conditions.options.is_none() {
            lines.push(
                "That run is of an older release, which did not record its --baseline or --batch".into(),
            );
        }
        let in_place = options.out.as_ref().filter(|_| options.reruns_in_place() && !conditions.rerun);
        lines.extend(
            in_place.map(|out| format!("That run is kept as {}", out.join(folder::ORIGINAL).display())),
        );
        lines
    }
}
