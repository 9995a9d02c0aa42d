//! What the specification leaves open. A driver that takes this latitude gets Warn at most.

use crate::place::Place;
use harness::{
    cl::{ClResult, error::NOT_EXPORTED},
    prelude::*,
};

// Each completes "allowed, since …".
pub const UNCOUNTED_MAPS: &str =
    "nothing says that maps of SVM are counted: https://github.com/KhronosGroup/OpenCL-Docs/issues/890";
pub const REFUSED_UNMAP: &str = "nothing says whether a region is still mapped after a refused unmap";
pub const TERMINATED: &str = "calls are implementation-defined once a command is terminated: \
     https://github.com/KhronosGroup/OpenCL-Docs/issues/1564";
pub const USM_ORDER: &str = "the extension leaves unresolved how USM fits into the memory model";
pub const USM_GRANULARITY: &str =
    "the extension leaves unresolved at what granularity access may be concurrent";
pub const NO_FLAGS: &str = "the extension does not say that 0 is a combination of allocation flags";
const SYSTEM_MAP: &str =
    "it is open whether system memory can be mapped: https://github.com/KhronosGroup/OpenCL-Docs/issues/1621";

/// Ends the case as Warn if it is about to map system memory, and the driver refuses all such maps.
pub fn require_maps(t: &Ctx, memory: impl Into<Place>) -> Result<()> {
    if memory.into() != Place::System {
        return Ok(());
    }
    let (trial, command) =
        (Storage::System.allocate::<u8>(t.context(), 64)?, || t.queue().enqueue().with_event(false));
    let mapped = command().blocking(true).svm_map(&trial.ptr(), CL_MAP_READ, trial.len()).map(drop);
    if let Some(warning) = excused_refusal(mapped)? {
        return Err(t.inconclusive(warning));
    }
    Ok(command().svm_unmap(&trial.ptr())?.wait()?)
}

/// The warning for a refused map of system memory. No code is listed for it, so any of the driver's will do.
fn excused_refusal(mapped: ClResult<()>) -> ClResult<Option<String>> {
    match mapped {
        Err(error) if (NOT_EXPORTED + 1..0).contains(&error.code) => {
            Ok(Some(format!("{error}\nallowed, since {SYSTEM_MAP}")))
        }
        mapped => mapped.map(|()| None),
    }
}

/// Passes on a check of a rule that SVM has. In USM, where `why` applies, a failure is only Warn.
pub fn open_in_usm(t: &Ctx, memory: Place, why: &str, verdict: Result<()>) -> Result<()> {
    if memory.usm().is_some() { t.advise(why, verdict) } else { verdict }
}

/// For a case that is safe only by a late edition of OpenCL 3.0. No query tells the edition, so it takes 3.1.
pub fn late_edition() -> Need {
    Need::opencl(3, 1).condition()
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::cl::{ClError, error::NULL_HANDLE};

    #[test]
    fn a_map_of_system_memory_may_be_refused_but_not_half_done() {
        let judge = |code| excused_refusal(Err(ClError::new("clEnqueueSVMMap", code)));
        for code in [CL_INVALID_VALUE, CL_INVALID_OPERATION] {
            assert!(judge(code).unwrap().unwrap().ends_with("/issues/1621"));
        }
        assert!(judge(NULL_HANDLE).is_err() && judge(1).is_err());
        assert_eq!(excused_refusal(Ok(())).unwrap(), None);
    }
}
