//! Whether a case can run on the device, and which cases it can share a program with.

use super::Worker;
use crate::{
    base::{Impact, digest, settings::CompilationMode},
    device::{Features, Need, Probe},
    runner::protocol::{CaseRef, Shape},
    source::Unit,
    suite::Company,
};

/// Units per program unless a test says otherwise. A kernel costs far more to compile than an arm.
const ARMS_PER_PROGRAM: usize = 128;
const KERNELS_PER_PROGRAM: usize = 16;

impl Worker {
    /// Puts a question to the device, if there is one.
    fn probe<T>(&self, question: impl FnOnce(&Probe) -> T) -> Option<T> {
        let (caps, answers) = self.caps.as_ref().zip(self.answers.as_ref())?;
        Some(question(&Probe::new(caps, &|query| answers.get(query))))
    }

    /// What any case of the area needs, and whether the device claims it.
    pub(super) fn features(&self) -> Features {
        let mut features = Features::new();
        let needs =
            self.suite.tests.iter().flat_map(|test| (0..test.case_count()).map(|case| test.needs(case)));
        self.probe(|device| {
            needs.chain([Need::spirv(), Need::compiler()]).for_each(|need| need.record(device, &mut features))
        });
        features
    }

    /// How to batch the case, or why to skip it.
    pub(super) fn shape(&self, at: CaseRef) -> Result<Shape, String> {
        let (test, case) = self.test(at);
        let as_spir_v = self.suite.settings().compilation.compilation_mode == CompilationMode::SpirV;
        let without_device =
            || (!test.meta().runs_on_host).then(|| "needs a device, and --host uses none".into());
        let unmet = |need: Need| self.probe(|device| need.unmet_on(device));
        if let Some(reason) =
            unmet(test.needs(case) & Need::spirv().when(as_spir_v)).unwrap_or_else(without_device)
        {
            return Err(reason);
        }
        let unit = self.unit(at);
        if let Some(reason) = unit.as_ref().and_then(|_| unmet(Need::to_build(self.suite.settings()))?) {
            return Err(reason);
        }
        let usual =
            if unit.as_ref().is_some_and(Unit::is_arm) { ARMS_PER_PROGRAM } else { KERNELS_PER_PROGRAM };
        let company = test.company(case);
        // An invalid call that the driver refuses leaves it fit for the next of its kind.
        let is_sharing = company == Company::Isolated
            && test.impact(case) == Impact::Misuse
            && test.meta().batch.is_none();
        Ok(Shape {
            key: digest(&test.meta().family)
                ^ u64::from(is_sharing)
                ^ unit.as_ref().map_or(0, Unit::batch_key),
            unit: unit.as_ref().map_or(0, Unit::identity),
            batch: if is_sharing { Shape::SHARING } else { test.meta().batch.unwrap_or(usual) },
            company,
        })
    }
}
