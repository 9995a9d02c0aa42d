//! What building a program needs of a device. Only the embedded profile may lack it.

use super::{Need, Probe, Query};
use crate::base::{CompilationMode, Settings};
use cl3::ext::{CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE, CL_DEVICE_PROFILE};

impl Probe<'_> {
    /// A device that does not say so has the full profile.
    pub fn is_embedded(&self) -> bool {
        self.text(Query::Device(CL_DEVICE_PROFILE)).is_some_and(|profile| profile == "EMBEDDED_PROFILE")
    }

    fn lacks(&self, tool: u32) -> bool {
        self.is_embedded() && self.number(Query::Device(tool)) == Some(0)
    }
}

impl Need {
    /// A build from source or from SPIR-V.
    pub fn compiler() -> Self {
        Self::asking("a compiler", |device| Some(!device.lacks(CL_DEVICE_COMPILER_AVAILABLE)))
    }

    /// A device with a compiler must have one.
    pub fn linker() -> Self {
        Self::asking("a linker", |device| {
            Some(!device.lacks(CL_DEVICE_LINKER_AVAILABLE) || !device.lacks(CL_DEVICE_COMPILER_AVAILABLE))
        })
    }

    /// A build of a unit in the run's mode of compilation.
    pub(crate) fn to_build(settings: &Settings) -> Self {
        Self::compiler().when(settings.compilation.compilation_mode != CompilationMode::Binary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Caps;

    #[test]
    fn only_an_embedded_device_may_lack_a_compiler_and_then_runs_only_binaries() {
        let unmet = |need: Need, profile: &str| {
            let answer = |query| match query {
                Query::Device(CL_DEVICE_PROFILE) => Some(format!("{profile}_PROFILE\0").into()),
                _ => Some(vec![0; 4]),
            };
            need.unmet_on(&Probe::new(&Caps::default(), &answer))
        };
        let mut settings = Settings::default();
        let both = || Need::to_build(&settings) & Need::linker();
        assert_eq!(unmet(both(), "EMBEDDED").unwrap(), "needs a compiler, a linker");
        assert_eq!(unmet(both(), "FULL"), None);
        settings.compilation.compilation_mode = CompilationMode::Binary;
        assert_eq!(unmet(Need::to_build(&settings), "EMBEDDED"), None);
    }
}
