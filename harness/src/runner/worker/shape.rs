//! Whether a case can run on the device, and which cases it can share a program with.

use super::Worker;
use crate::{
    base::{digest, settings::CompilationMode},
    runner::protocol::{CaseRef, Shape},
    source::Unit,
};

/// Units per program unless a test says otherwise. A kernel costs far more to compile than an arm.
const ARMS_PER_PROGRAM: usize = 128;
const KERNELS_PER_PROGRAM: usize = 16;

impl Worker {
    /// How to batch the case, or why to skip it.
    pub(super) fn shape(&self, at: CaseRef) -> Result<Shape, String> {
        let (test, case) = self.test(at);
        let unmet = match &self.caps {
            Some(caps) => test.needs(case).unmet(caps),
            None => (!test.meta().runs_on_host).then(|| "needs a device, and --host uses none".into()),
        };
        if let Some(reason) = unmet {
            return Err(reason);
        }
        let unit = self.unit(at);
        let as_spir_v = self.suite.settings().compilation.compilation_mode == CompilationMode::SpirV;
        if as_spir_v && self.caps.as_ref().is_some_and(|caps| !caps.il_version.contains("SPIR-V")) {
            return Err("needs SPIR-V".into());
        }
        let usual =
            if unit.as_ref().is_some_and(Unit::is_arm) { ARMS_PER_PROGRAM } else { KERNELS_PER_PROGRAM };
        Ok(Shape {
            key: digest(&test.meta().family) ^ unit.as_ref().map_or(0, Unit::batch_key),
            unit: unit.as_ref().map_or(0, Unit::identity),
            batch: test.meta().batch.unwrap_or(usual),
            company: test.company(case),
        })
    }
}
