//! Blocks that a kernel calls itself.

use harness::prelude::*;

const SOURCE: &str = include_str!("blocks.cl");

params! { struct P { form: &'static str = forms() } }

/// The names after `FORM_` in the kernel.
fn forms() -> impl Iterator<Item = &'static str> {
    let (_, kernel) = SOURCE.split_once("kernel void").expect("the file has a kernel");
    kernel.split("defined(FORM_").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0))
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "execute_block",
            "A block captures, takes and returns values, in every scope and statement.",
        )
        .spec("OpenCL_C#blocks")
        .needs(|_| Need::device_enqueue())
        .kernel(|p| Unit::new(format!("#define FORM_{}\n{SOURCE}", p.form)))
        .cost(|_| 30)
        .run(|t, _| {
            let kernel = t.kernel()?;
            let range = Range::groups(3, t.max_group_size(&kernel)?.min(19));
            let (before, [a, b]) = (t.rng().vec::<u32>(range.len()), [3_u32, 7]);
            let after = Vec::from_iter(before.iter().map(|x| x.wrapping_mul(a).wrapping_add(b)));
            let (values, spare) = (t.buffer(&before)?, t.poisoned_buffer::<u32>(range.len())?);
            t.launch(
                &kernel,
                &range,
                &[&values, &spare, &Local(range.group_size()[0] * size_of::<u32>()), &a, &b],
            )?;
            t.expect_contents("the values", &values, &after)
        });
}
