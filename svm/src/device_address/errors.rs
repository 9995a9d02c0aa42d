//! Bad queries of an address, and bad calls of `clSetKernelArgDevicePointerEXT`.

use super::Backing;
use crate::pointers::{stored_pointers, values};
use harness::prelude::*;

axis! {
    enum Mistake {
        QueryWithoutProperty = "query_without_property",
        QueryPropertyFalse = "query_property_false",
        QueryShortSize = "query_short_size",
        ArgNullKernel = "arg_null_kernel",
        ArgIndexPastEnd = "arg_index_past_end",
        ArgLocal = "arg_local",
        ArgConstant = "arg_constant",
        ArgNotPointer = "arg_not_pointer",
    }
}
params! { struct P { mistake: Mistake } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_address_errors",
            "A bad query of an address, or a bad argument for one, is refused.",
        )
        .spec(super::ARGUMENTS)
        .also_checks(&[super::QUERY])
        .needs(|_| Need::device_addresses() & stored_pointers())
        .kernel(|_| values::unit())
        .family("svm_values")
        .company(|p| if p.mistake == Mistake::QueryShortSize { Company::Isolated } else { Company::Any })
        .of_misuse()
        .run(wrong);
}

fn wrong(t: &Ctx, p: P) -> Result<()> {
    let (kernel, made) = (t.kernel()?, Backing::Plain.create(t.queue(), &[0_u8; 256])?);
    let address = &made.addresses[0];
    let ask = |properties: &[u64]| -> Result<_> {
        let buffer = Buffer::<u8>::with_properties(t.context(), properties, CL_MEM_READ_WRITE, 256)?;
        Ok((buffer.info::<u64>(CL_MEM_DEVICE_ADDRESS_EXT).map(drop), CL_INVALID_OPERATION))
    };
    let set = |index| (kernel.set_arg(index, address), CL_INVALID_ARG_INDEX);
    let (result, code) = match p.mistake {
        Mistake::QueryWithoutProperty => ask(&[])?,
        Mistake::QueryPropertyFalse => ask(&[CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE.into(), 0])?,
        Mistake::QueryShortSize => {
            (made.buffer.info::<[u8; 7]>(CL_MEM_DEVICE_ADDRESS_EXT).map(drop), CL_INVALID_VALUE)
        }
        Mistake::ArgNullKernel => (address.set_of_null_kernel(t.context()), CL_INVALID_KERNEL),
        Mistake::ArgLocal => set(2),
        Mistake::ArgConstant => set(3),
        Mistake::ArgNotPointer => set(4),
        Mistake::ArgIndexPastEnd => set(5),
    };
    let is_accepted = result.is_ok();
    let verdict = t.expect_error(p.mistake.name(), result, &[code]);
    // The error for an argument of another kind came with OpenCL 3.1, in an unchanged version of the extension.
    t.go_on(if p.mistake >= Mistake::ArgLocal { t.since(3, 1, verdict) } else { verdict })?;
    if is_accepted {
        return Ok(());
    }
    let seen = values::seen(t, t.queue(), &kernel, address)?;
    t.expect_eq("the address after a refused call", seen, address.value() as usize)
}
