//! `CL_DEVICE_SVM_CAPABILITIES` against the rules for it.

use anyhow::ensure;
use harness::{
    device::{Caps, Version},
    prelude::*,
};

const FINE: u64 = CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
const KNOWN: u64 = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | FINE | CL_DEVICE_SVM_ATOMICS;

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("svm_capabilities", "The kinds of SVM that the device claims are a possible combination.")
        .spec("OpenCL_API#svm-summary-table")
        .needs(|()| Need::opencl(2, 0))
        .of_queries()
        .cost(|()| 1)
        .run(|t, ()| {
            let svm = t.device().info::<u64>(CL_DEVICE_SVM_CAPABILITIES)?;
            if svm & !KNOWN != 0 {
                t.warn(format_args!("the bits {:#x} are not in the specification", svm & !KNOWN));
            }
            if svm & CL_DEVICE_SVM_ATOMICS != 0 && svm & FINE == 0 {
                t.warn("SVM atomics are claimed without fine-grain memory to use them on");
            }
            if svm != 0 && t.caps().address_bits != usize::BITS {
                t.warn("SVM is claimed, but the device's addresses are not as wide as this program's");
            }
            t.check(possible(t.caps()))
        });
}

fn possible(caps: &Caps) -> Result<()> {
    let has = |bit| caps.svm & bit != 0;
    if !has(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) {
        ensure!(caps.version >= Version(3, 0), "no coarse grain: an OpenCL 2.x device must have it");
        ensure!(!has(CL_DEVICE_SVM_FINE_GRAIN_BUFFER), "fine grain alone: coarse grain is not claimed");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coarse_grain_is_optional_only_from_3_0_and_only_without_fine_grain_buffers() {
        let judge =
            |major, svm| possible(&Caps { version: Version(major, 0), svm, ..Caps::default() }).is_ok();
        assert!(judge(3, 0) && judge(2, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) && judge(3, KNOWN));
        assert!(!judge(2, 0));
        assert!(!judge(3, CL_DEVICE_SVM_FINE_GRAIN_BUFFER));
    }
}
