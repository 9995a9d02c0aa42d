//! Which of the selected cases the device can run.

use super::in_parallel;
use crate::runner::{
    Launcher,
    plan::Planned,
    protocol::{Reply, Request},
    select::Case,
};
use anyhow::{Context, Result, bail};

/// A case that the device cannot run, and why.
type Skipped = (Case, String);

/// Asks a worker of each area which cases the device can run, and what they are built from.
pub(super) fn gate(launchers: &[Launcher], cases: Vec<Case>) -> Result<(Vec<Planned>, Vec<Skipped>)> {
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
