//! Sub-buffers: their windows into the parent, and the flags that they inherit.

use super::{
    BYTES_FAMILY, bytes_range, bytes_unit,
    create::{Description, HOST_ACCESS, KERNEL_ACCESS, expect_described, spelled_out},
    stirred,
};
use crate::table::Row;
use harness::{
    kits::tracked::{Backing, copy_out},
    prelude::*,
};

params! {
    struct Window {
        backing: Backing,
        /// In units of the device's alignment.
        origin: usize = [0, 1, 3, 32, 513],
        size: usize = [1, 127, 128, 4099],
    }
}

params! { struct Queries { backing: Backing, origin: usize = [0, 3] } }
params! { struct KernelFlags { parent: Row<u64> = KERNEL_ACCESS, child: Row<u64> = KERNEL_ACCESS } }
params! { struct HostFlags { parent: Row<u64> = HOST_ACCESS, child: Row<u64> = HOST_ACCESS } }

const SPEC: &str = "OpenCL_API#clCreateSubBuffer";

pub fn register(suite: &mut Suite) {
    suite
        .test::<Window>(
            "buffer_sub",
            "A sub-buffer, its parent and its siblings see each other's writes, and no more.",
        )
        .spec(SPEC)
        .keep(|p| p.backing != Backing::Sub)
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .cost(|_| 2)
        .wimpy_pairs()
        .run(window);
    suite
        .test::<Queries>(
            "buffer_sub_queries",
            "A sub-buffer names its parent, its origin and its part of the host pointer.",
        )
        .of_queries()
        .spec("OpenCL_API#mem-info-table")
        .keep(|p| p.backing != Backing::Sub)
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, p| {
            let origin = p.origin * t.caps().base_align;
            let parent = p.backing.track(t, origin + 100)?;
            let host = parent.host().map_or(0, |host| host.at(origin).address());
            let (flags, sub) = (CL_MEM_READ_WRITE | p.backing.flags(), parent.buffer().sub(0, origin, 67)?);
            expect_described(t, &sub, Description { flags, host, parent: Some((parent.buffer(), origin)) })
        });
    suite
        .test::<KernelFlags>(
            "buffer_sub_kernel_access",
            "A sub-buffer inherits or narrows a kernel's access, and never widens it.",
        )
        .impact(|p| impact(p.parent.1, p.child.1))
        .spec(SPEC)
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, p| inherit(t, p.parent.1, p.child.1));
    suite
        .test::<HostFlags>(
            "buffer_sub_host_access",
            "A sub-buffer inherits or narrows the host's access, and never widens it.",
        )
        .impact(|p| impact(p.parent.1, p.child.1))
        .spec(SPEC)
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, p| inherit(t, p.parent.1, p.child.1));
}

/// The flags of a sub-buffer that asks for `child`, if it may. Both speak of the same side's access.
pub fn inherited(parent: u64, child: u64) -> Option<u64> {
    match child {
        0 => Some(parent),
        CL_MEM_HOST_NO_ACCESS => Some(child),
        _ => [0, CL_MEM_READ_WRITE, child].contains(&parent).then_some(child),
    }
}

fn impact(parent: u64, child: u64) -> Impact {
    inherited(parent, child).map_or(Impact::Misuse, |_| Impact::Program)
}

fn inherit(t: &Ctx, parent: u64, child: u64) -> Result<()> {
    let origin = t.caps().base_align;
    let subject = Backing::Copied.track_with(t, parent, 2 * origin)?;
    let sub = subject.buffer().sub(child, origin, origin);
    let Some(flags) = inherited(parent, child) else {
        return t.expect_error("wider access than the parent's", sub, &[CL_INVALID_VALUE]);
    };
    let (sub, flags) = (sub?, flags | CL_MEM_COPY_HOST_PTR);
    t.expect_answer("CL_MEM_FLAGS", sub.info(CL_MEM_FLAGS).map(spelled_out), spelled_out(flags))?;
    t.go_on(t.expect_slice("the sub-buffer", &copy_out(t, &sub)?, &subject.model()[origin..]))?;
    if flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) != 0 {
        t.expect_error("a read that the flags forbid", sub.read(t.queue()), &[CL_INVALID_OPERATION])?;
    }
    Ok(())
}

fn window(t: &Ctx, p: Window) -> Result<()> {
    let (kernel, align) = (t.kernel()?, t.caps().base_align);
    let origin = p.origin * align;
    let next = (origin + p.size).next_multiple_of(align);
    let mut parent = p.backing.track(t, next + p.size)?;
    let (sub, sibling) = (parent.buffer().sub(0, origin, p.size)?, parent.buffer().sub(0, next, p.size)?);

    let window = origin..origin + p.size;
    t.go_on(t.expect_slice("the new sub-buffer", &sub.read(t.queue())?, &parent.model()[window.clone()]))?;

    t.launch(&kernel, &bytes_range(p.size), &[&sub, &sibling, &3_u8])?;
    let written = stirred(&parent.model()[next..], 3);
    parent.put(origin, &written);
    t.go_on(parent.check(t, "the parent after a kernel wrote the sub-buffer"))?;

    let bytes = t.rng().vec(parent.buffer().len());
    parent.buffer().write(t.queue(), &bytes)?;
    t.go_on(t.expect_slice(
        "the sub-buffer after a write to the parent",
        &sub.read(t.queue())?,
        &bytes[window],
    ))?;

    let wider = parent.buffer().sub(0, origin, next + p.size - origin)?;
    sibling.write(t.queue(), &written)?;
    let expected = [&bytes[origin..next], &written].concat();
    t.expect_slice("an overlapping sub-buffer", &wider.read(t.queue())?, &expected)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn access_only_narrows() {
        assert_eq!(inherited(CL_MEM_READ_ONLY, 0), Some(CL_MEM_READ_ONLY));
        assert_eq!(inherited(CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY), Some(CL_MEM_WRITE_ONLY));
        assert_eq!(inherited(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS), Some(CL_MEM_HOST_NO_ACCESS));
        assert_eq!(inherited(CL_MEM_READ_ONLY, CL_MEM_READ_WRITE), None);
        assert_eq!(inherited(CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY), None);
    }
}
