//! Arguments from each address space, and the value of a pointer.

use super::{FORMAT, heard};
use harness::{kits::printed::Printed, prelude::*};

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>(
            "printf_address_space",
            "Values from each address space are printed, and a pointer's address.",
        )
        .spec(FORMAT)
        .needs(|()| super::needs())
        .kernel(|()| Unit::new(include_str!("spaces.cl")))
        .run(|t, ()| {
            let (global, constant) = (t.buffer(&[11_i32, -44])?, t.buffer(&[22_i32, 33])?);
            let (address, printed) = (t.buffer(&[0_u64])?, Printed::capture());
            t.launch(&t.kernel()?, &Range::groups(1, 1), &[&global, &constant, &address])?;
            t.queue().finish()?;
            let text = heard(t, printed.text())?;
            let (values, pointer) = text.split_once('\n').unwrap_or((&text, ""));
            t.go_on(t.expect_eq("the values", values, "11 22 +33 -44"))?;
            let digits = pointer.trim().trim_start_matches("0x");
            let same =
                t.expect_eq("the pointer", u64::from_str_radix(digits, 16).ok(), Some(t.read(&address)?[0]));
            t.advise("the form of a pointer is implementation-defined", same)
        });
}
