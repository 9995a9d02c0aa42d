//! Which of the selected cases the device can run.

use super::in_parallel;
use crate::{
    base::CaseName,
    device::Features,
    runner::{
        Launcher,
        plan::Planned,
        protocol::{Reply, Request},
        select::Case,
    },
};
use anyhow::{Context, Result, bail};
use std::collections::BTreeMap;

/// A case that the device cannot run, and why.
type Skipped = (Case, String);

#[derive(Default)]
pub(super) struct Gated {
    pub planned: Vec<Planned>,
    pub skipped: Vec<Skipped>,
    /// By area. Without a device there are none.
    pub features: BTreeMap<String, Features>,
}

/// Asks a worker of each area which cases the device can run, and what they are built from.
pub(super) fn gate(launchers: &[Launcher], cases: Vec<Case>) -> Result<Gated> {
    let areas = in_parallel(&Vec::from_iter(cases.chunk_by(|a, b| a.area == b.area)), |cases| {
        let request = Request::Describe(cases.iter().map(|case| case.at).collect());
        let launcher = &launchers[cases[0].area];
        let mut link = Launcher { device: None, ..launcher.clone() }.start()?;
        if let Some(device) = launcher.device {
            link.ask(&Request::Inspect(device)).context("cannot read the device's claims")?;
        }
        match link.ask(&request)? {
            Reply::Shapes(shapes) if shapes.len() == cases.len() => {
                let area = CaseName::parse(&cases[0].name).area;
                Ok((shapes, link.features.take().map(|features| (area.into(), features))))
            }
            _ => bail!("a worker answered out of turn"),
        }
    })?;
    let (shapes, features): (Vec<_>, Vec<_>) = areas.into_iter().unzip();
    let mut gated = Gated { features: features.into_iter().flatten().collect(), ..Gated::default() };
    for (case, shape) in cases.into_iter().zip(shapes.into_iter().flatten()) {
        match shape {
            Ok(shape) => gated.planned.push(Planned { case, shape }),
            Err(reason) => gated.skipped.push((case, reason)),
        }
    }
    Ok(gated)
}
