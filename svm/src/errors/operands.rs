//! Commands with bad pointers, sizes, patterns or flags. A refused command must also do nothing.

use crate::{
    latitude::require_maps,
    place::{Api, Place, by},
    probe::{self, Probe},
};
use harness::{
    cl::{ClResult, Enqueue, Enqueued},
    device::Version,
    kits::misuse::expect_refusal,
    prelude::*,
};

const SIZE: usize = 1536;

axis! {
    enum Mistake {
        MemcpyNullTarget = "memcpy_null_target",
        MemcpyNullSource = "memcpy_null_source",
        FillNull = "fill_null",
        FillMisaligned2 = "fill_misaligned_2",
        FillMisaligned16 = "fill_misaligned_16",
        FillMisaligned64 = "fill_misaligned_64",
        FillNullPattern = "fill_null_pattern",
        FillPattern0 = "fill_pattern_0",
        FillPattern3 = "fill_pattern_3",
        FillPattern12 = "fill_pattern_12",
        FillPattern256 = "fill_pattern_256",
        FillRaggedSize = "fill_ragged_size",
        FillSizeBelowPattern = "fill_size_below_pattern",
        MapNull = "map_null",
        MapSizeZero = "map_size_zero",
        MapUnknownFlag = "map_unknown_flag",
        MapInvalidateAndRead = "map_invalidate_and_read",
        MapInvalidateAndWrite = "map_invalidate_and_write",
        UnmapNull = "unmap_null",
        FreeCountZero = "free_count_zero",
        FreeNullList = "free_null_list",
        MigrateCountZero = "migrate_count_zero",
        MigrateNullList = "migrate_null_list",
        MigrateUnknownFlag = "migrate_unknown_flag",
        MigrateTooLong = "migrate_too_long",
        MigratePastEnd = "migrate_past_end",
        MigrateSecondTooLong = "migrate_second_too_long",
        MigrateHostMemory = "migrate_host_memory",
    }
}

impl Mistake {
    /// The first version whose every edition lists the error, on a device that has the call.
    fn listed_since(self) -> Version {
        if self == Self::MigrateUnknownFlag { Version(3, 1) } else { Version(2, 0) }
    }

    fn applies_to(self, memory: Place) -> bool {
        match memory.api() {
            Api::Svm => memory.is_allocated() || self < Self::FreeCountZero,
            Api::Usm => self < Self::MapNull || self == Self::MigrateUnknownFlag && memory.is_shared_usm(),
        }
    }

    fn maps_the_memory(self) -> bool {
        (Self::MapSizeZero..=Self::MapInvalidateAndWrite).contains(&self)
    }
}

params! { struct Wrong { mistake: Mistake, memory: Place = Place::for_kernels() } }

axis! { enum Overlap { Same = "same", AllButOne = "all_but_one", Half = "half", OneByte = "one_byte" } }
params! { struct Overlapping { memory: Place, overlap: Overlap, upward: bool, blocking: bool, event: bool } }

pub fn register(suite: &mut Suite, api: Api) {
    probe::test_of::<Wrong>(
        suite,
        api,
        "command_errors",
        "A bad operand gives CL_INVALID_VALUE and changes nothing.",
    )
    .also_checks(by(
        api,
        &[
            "OpenCL_API#clEnqueueSVMMemcpy",
            "OpenCL_API#clEnqueueSVMMemFill",
            "OpenCL_API#clEnqueueSVMMap",
            "OpenCL_API#clEnqueueSVMUnmap",
            "OpenCL_API#clEnqueueSVMFree",
            "OpenCL_API#clEnqueueSVMMigrateMem",
        ],
        &[crate::usm::HINTS],
    ))
    .keep(move |p| p.memory.api() == api && p.mistake.applies_to(p.memory))
    .needs(move |p| {
        p.memory.needs() & Need::opencl(2, 1).when(api == Api::Svm && p.mistake >= Mistake::MigrateCountZero)
    })
    .timeout(20)
    .also_wimpy(|p| p.memory <= Place::Fine)
    .of_misuse()
    .run(wrong);
    probe::test_of::<Overlapping>(
        suite,
        api,
        "negative_memcpy_overlap",
        "A copy between overlapping ranges is refused.",
    )
    .spec(by(api, "OpenCL_API#clEnqueueSVMMemcpy", crate::usm::COMMANDS))
    .keep(move |p| p.memory.goes_with(api))
    .keep(|p| p.upward || p.overlap != Overlap::Same)
    .needs(move |p| p.memory.needs_with(api))
    .wimpy_pairs()
    .of_misuse()
    .run(move |t, p| overlapping(t, api, p));
}

fn wrong(t: &Ctx, p: Wrong) -> Result<()> {
    if p.mistake.maps_the_memory() {
        require_maps(t, p.memory)?;
    }
    let probe = Probe::new(t)?;
    let (tracked, host) = (probe.track(p.memory, SIZE)?, Memory::host(t.context(), &[0_u8; SIZE]));
    let result = make(p.mistake, p.memory.api(), t.queue().enqueue(), &tracked.memory().ptr(), &host.ptr());
    let is_accepted = result.is_ok();
    let Version(major, minor) = by(p.memory.api(), p.mistake.listed_since(), Version::default());
    t.go_on(t.since(major, minor, t.expect_error(p.mistake.name(), result, &[CL_INVALID_VALUE])))?;
    if is_accepted { Ok(()) } else { probe.expect("the allocation after a refused command", &tracked) }
}

fn make<'q>(
    mistake: Mistake,
    api: Api,
    command: Enqueue<'q>,
    base: &Ptr,
    host: &Ptr,
) -> ClResult<Enqueued<'q>> {
    use Mistake::*;
    let (null, pattern, list) = (&Ptr::NULL, [0x77; 256], std::slice::from_ref(base));
    // A start that is a multiple of `size`, so that the pattern's size is the only mistake.
    let aligned = |size: usize| base.add_bytes(base.address().next_multiple_of(size) - base.address());
    let invalidate = CL_MAP_WRITE_INVALIDATE_REGION;
    let fill_claiming = if api == Api::Svm { Enqueue::svm_fill_claiming } else { Enqueue::usm_fill_claiming };
    match mistake {
        MemcpyNullTarget => api.copy(command, null, base, 16),
        MemcpyNullSource => api.copy(command, base, null, 16),
        FillNull => api.fill(command, null, &pattern[..4], 16),
        FillMisaligned2 => api.fill(command, &base.add_bytes(1), &pattern[..2], 128),
        FillMisaligned16 => api.fill(command, &base.add_bytes(8), &pattern[..16], 128),
        FillMisaligned64 => api.fill(command, &base.add_bytes(32), &pattern[..64], 128),
        FillNullPattern => fill_claiming(command, base, &[], 4, 16),
        FillPattern0 => fill_claiming(command, base, &pattern, 0, 16),
        FillPattern3 => api.fill(command, &aligned(12), &pattern[..3], 48),
        FillPattern12 => api.fill(command, &aligned(48), &pattern[..12], 48),
        FillPattern256 => api.fill(command, &aligned(256), &pattern, 512),
        FillRaggedSize => api.fill(command, base, &pattern[..8], 20),
        FillSizeBelowPattern => api.fill(command, base, &pattern[..16], 8),
        MapNull => command.svm_map(null, CL_MAP_READ, 16),
        MapSizeZero => command.svm_map(base, CL_MAP_READ, 0),
        MapUnknownFlag => command.svm_map(base, CL_MAP_READ | 1 << 20, 16),
        MapInvalidateAndRead => command.svm_map(base, invalidate | CL_MAP_READ, 16),
        MapInvalidateAndWrite => command.svm_map(base, invalidate | CL_MAP_WRITE, 16),
        UnmapNull => command.svm_unmap(null),
        FreeCountZero => command.svm_free(0, list),
        FreeNullList => command.svm_free(1, &[]),
        MigrateCountZero => command.svm_migrate(0, list, &[], 0),
        MigrateNullList => command.svm_migrate(1, &[], &[], 0),
        MigrateUnknownFlag if api == Api::Usm => command.usm_migrate(base, SIZE, 1 << 20),
        MigrateUnknownFlag => command.svm_migrate(1, list, &[], 1 << 20),
        MigrateTooLong => command.svm_migrate(1, list, &[SIZE + 1], 0),
        MigratePastEnd => command.svm_migrate(1, &[base.add_bytes(SIZE - 8)], &[9], 0),
        MigrateSecondTooLong => command.svm_migrate(2, &[base.clone(), base.add_bytes(64)], &[64, SIZE], 0),
        MigrateHostMemory => command.svm_migrate(1, std::slice::from_ref(host), &[16], 0),
    }
}

fn overlapping(t: &Ctx, api: Api, p: Overlapping) -> Result<()> {
    let probe = Probe::new(t)?;
    let tracked = probe.track(p.memory, 2 * SIZE + 8)?;
    let distance = match p.overlap {
        Overlap::Same => 0,
        Overlap::AllButOne => 1,
        Overlap::Half => SIZE / 2,
        Overlap::OneByte => SIZE - 1,
    };
    let (low, high) = (tracked.memory().at(8), tracked.memory().at(8 + distance));
    let (to, from) = if p.upward { (high, low) } else { (low, high) };
    let result = api.copy(t.queue().enqueue().blocking(p.blocking).with_event(p.event), &to, &from, SIZE);
    expect_refusal(t, ("overlapping ranges", &[CL_MEM_COPY_OVERLAP]), result, || {
        probe.expect("the allocation after a refused copy", &tracked)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_error_for_an_unknown_flag_of_a_migration_is_new_in_3_1() {
        let late = Mistake::ALL.iter().filter(|mistake| mistake.listed_since() > Version(3, 0));
        assert_eq!(Vec::from_iter(late.map(|mistake| mistake.name())), ["migrate_unknown_flag"]);
    }
}
