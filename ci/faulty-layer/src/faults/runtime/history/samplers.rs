//! Samplers that take after earlier ones.

use super::prelude::*;

const SAMPLER: &str = "OpenCL_API#sampler-properties-table";

pub fn faults() -> Vec<Fault> {
    let addressing = |now: &Step| {
        let old = predecessor(now).filter(|old| old.key[0] == now.key[0] && old.key[2] == now.key[2])?;
        Some(old.key[1]).filter(|&mode| mode != now.key[1])
    };
    let filter = |now: &Step| {
        let other = siblings(now).into_iter().find(|other| other.key[..2] == now.key[..2])?;
        let is_bound =
            !steps(|step| step.is::<SetArg>() && step.serial > other.serial && step.value() == other.object)
                .is_empty();
        Some(other.key[2]).filter(|&mode| is_bound && mode != now.key[2])
    };
    vec![
        fault(
            SAMPLER,
            "history_recycled_sampler_keeps_addressing",
            "A sampler that differs only in its addressing from one that was just released gets \
             that one's.",
        )
        .recall(addressing, |c: &mut CreateSampler, mode| c.addressing = mode as u32)
        .recall(addressing, |c: &mut CreateSamplerWithProperties, mode| {
            c.properties = with_property(c.properties, CL_SAMPLER_ADDRESSING_MODE, mode);
        }),
        fault(
            SAMPLER,
            "history_samplers_share_filter",
            "A sampler that differs only in its filter from one that has been an argument gets that \
             one's.",
        )
        .recall(filter, |c: &mut CreateSampler, mode| c.filter = mode as u32)
        .recall(filter, |c: &mut CreateSamplerWithProperties, mode| {
            c.properties = with_property(c.properties, CL_SAMPLER_FILTER_MODE, mode);
        }),
        fault(
            "OpenCL_API#clReleaseSampler",
            "history_release_ends_equal_sampler",
            "A sampler is refused as an argument once another with the same properties has been released.",
        )
        .refuse(CL_INVALID_SAMPLER, |c: &SetArg| {
            let Some(made) = origin(c.step().value()).filter(|made| made.is::<CreateSampler>()) else {
                return false;
            };
            let releases = steps(|step| step.is::<ReleaseSampler>() && step.serial > made.serial);
            releases
                .iter()
                .filter_map(|step| step.origin.as_ref())
                .any(|twin| twin.owner == made.owner && twin.key == made.key)
        }),
    ]
}
