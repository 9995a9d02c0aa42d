//! What buffers and their sub-buffers say of the flags and properties that they were made with.

use super::{
    BYTES_FAMILY, bytes_range, bytes_unit,
    create::{Description, HOST_ACCESS, KERNEL_ACCESS, LISTS, expect_described, spelled_out},
    flags::HostPtr,
    stirred,
    sub::inherited,
};
use crate::table::Row;
use harness::prelude::*;

params! { struct Flags { host_ptr: HostPtr, kernel: Row<u64> = KERNEL_ACCESS, host: Row<u64> = HOST_ACCESS } }
params! { struct Listed { list: Row<&'static [u64]> = LISTS, host_ptr: HostPtr = HostPtr::WITH_POINTER, sub_buffer: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Flags>(
            "buffer_flag_queries",
            "A buffer and each of its valid sub-buffers report their flags.",
        )
        .of_queries()
        .spec("OpenCL_API#mem-info-table")
        .cost(|_| 1)
        .wimpy_pairs()
        .run(flags);
    suite
        .test::<Listed>(
            "buffer_properties_host_ptr",
            "A buffer with properties takes the host's bytes to a kernel.",
        )
        .spec("OpenCL_API#clCreateBuffer")
        .needs(|_| Need::opencl(3, 0))
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .run(listed);
}

fn flags(t: &Ctx, p: Flags) -> Result<()> {
    let (align, storage) = (t.caps().base_align, p.host_ptr.flags());
    let (flags, pointer) = (p.kernel.1 | p.host.1 | storage, p.host_ptr.pointer(t, &vec![0; 3 * align]));
    let host = p.host_ptr.answer(&pointer);
    let buffer = Buffer::create(t.context(), flags, 3 * align, pointer)?;
    expect_described(t, &buffer, Description { flags, host, parent: None })?;
    for (kernel, host) in KERNEL_ACCESS.iter().flat_map(|kernel| HOST_ACCESS.map(|host| (kernel, host))) {
        let Some((by_kernel, by_host)) = inherited(p.kernel.1, kernel.1).zip(inherited(p.host.1, host.1))
        else {
            continue;
        };
        let check = || {
            let got = buffer.sub(kernel.1 | host.1, align, align)?.info(CL_MEM_FLAGS)?;
            t.expect_eq(
                "CL_MEM_FLAGS of a sub-buffer",
                spelled_out(got),
                spelled_out(by_kernel | by_host | storage),
            )
        };
        t.go_on(
            check().with_context(|| format!("a sub-buffer for kernel {} and host {}", kernel.0, host.0)),
        )?;
    }
    Ok(())
}

fn listed(t: &Ctx, p: Listed) -> Result<()> {
    const LEN: usize = 67;
    let make = |access: u64, bytes: &[u8]| -> Result<Buffer<u8>> {
        let (flags, pointer) = (access | p.host_ptr.flags(), p.host_ptr.pointer(t, bytes));
        let whole = Buffer::create_with_properties(t.context(), p.list.1, flags, LEN, pointer)?;
        let (buffer, list) =
            if p.sub_buffer { (whole.sub(access, 0, LEN)?, &[][..]) } else { (whole, p.list.1) };
        t.expect_answer("CL_MEM_PROPERTIES", buffer.info_vec(CL_MEM_PROPERTIES), list.to_vec())?;
        Ok(buffer)
    };
    let bytes = t.rng().vec(LEN);
    let (from, to) = (make(CL_MEM_READ_ONLY, &bytes)?, make(CL_MEM_WRITE_ONLY, &t.poison(LEN))?);
    t.launch(&t.kernel()?, &bytes_range(LEN), &[&to, &from, &1_u8])?;
    t.expect_slice("what a kernel wrote", &to.read(t.queue())?, &stirred(&bytes, 1))
}
