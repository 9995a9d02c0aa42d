//! `sizeof`.

use super::sheet::Sheet;
use harness::{prelude::*, types::AddressTy};

params! { struct P { ty: ScalarTy } }

const SPEC: &str = "OpenCL_C#operators-sizeof";
const FAMILY: &str = "sizeof";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("sizeof", "A type, an array of it and a structure with it have the specified sizes.")
        .spec(SPEC)
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| fixed(p.ty).unit())
        .family(FAMILY)
        .run(|t, p| fixed(p.ty).run_constants(t));
    suite
        .test::<()>(
            "sizeof_address",
            "A global pointer and the types for addresses have CL_DEVICE_ADDRESS_BITS.",
        )
        .spec(SPEC)
        .kernel(|()| addresses().unit())
        .family(FAMILY)
        .run(|t, ()| {
            let sheet = addresses();
            sheet.run(t, &vec![u64::from(t.caps().address_bits / 8); sheet.input_len()])
        });
}

fn fixed(ty: ScalarTy) -> Sheet {
    let mut sheet = Sheet::new(ScalarTy::Uint.vector(1));
    let mut size = |subject, of: String, bytes: usize| {
        sheet.constant(subject, ScalarTy::Uint, format_args!("sizeof({of})"), bytes as u64);
    };
    if ty.is_unsigned() {
        size("the size of the type", format!("unsigned {}", ty.signed()), ty.size());
    }
    for ty in VectorTy::WIDTHS.map(|width| ty.vector(width)) {
        size("the size of the type", ty.to_string(), ty.size());
        size("the size of an array", format!("{ty}[3]"), 3 * ty.size());
        size("the size of a structure", format!("struct {{ char a; {ty} b; char c; }}"), 3 * ty.size());
    }
    sheet
}

/// The input is the bytes of an address.
fn addresses() -> Sheet {
    let uint = ScalarTy::Uint.vector(1);
    let mut sheet = Sheet::new(uint);
    let others = ["global void *", "sizeof(int)", "x - x"];
    for of in AddressTy::ALL.iter().map(|ty| ty.name()).chain(others) {
        sheet.value("the size of an address", uint, format_args!("sizeof({of})"), |x, _| x[0]);
    }
    sheet
}
