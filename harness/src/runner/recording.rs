//! Runs one case with all its calls and data recorded, for `repro`.

use super::{
    Launcher,
    link::Fault,
    protocol::{CaseRef, Reply, Request},
};
use crate::{
    base::{Outcome, Status, trace::Depth},
    cl::trace::Trace,
};
use anyhow::Result;
use std::time::Duration;

impl Launcher {
    /// Builds and runs the case alone in a new worker. `deadlines` are those of the build and of the case.
    pub fn record(&self, case: CaseRef, deadlines: [Duration; 2]) -> Result<(Outcome, Trace)> {
        let mut link = self.start_recording(Depth::Whole)?;
        if let Reply::Shapes(shapes) = link.ask(&Request::Describe(vec![case]))?
            && let [Err(reason)] = &shapes[..]
        {
            return Ok((Outcome::new(Status::Skip, reason), Trace::default()));
        }
        for (request, deadline) in
            [Request::Build(vec![case]), Request::Run(vec![case])].iter().zip(deadlines)
        {
            link.send(request);
            let mut outcome = match link.receive(deadline) {
                Ok(Reply::Ready) => continue,
                Ok(Reply::Done { outcome, .. }) => outcome,
                Ok(_) => break,
                Err(fault) => link.lost(&fault).ok_or(fault)?,
            };
            outcome.evidence_mut().output = link.take_output();
            return Ok((outcome, link.trace()));
        }
        Err(Fault::out_of_turn().into())
    }
}
