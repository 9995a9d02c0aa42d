//! Arithmetic on ids. A compiler that runs items as the lanes of a vector must know how each
//! value varies from lane to lane.

use harness::prelude::*;

axis! { enum Op { Add = "add", Subtract = "subtract", Multiply = "multiply" } }
axis! { enum Id { Global = "global", Local = "local" } }
params! { struct P { op: Op, left: Id, right: Id, index: &'static str = ["size_t", "uint"] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("work_item_arithmetic", "A sum, difference or product of two ids is right in every item.")
        .spec(super::FUNCTIONS)
        .kernel(|p| {
            let source = "kernel void SYM(test)(global uint *out) {\n    \
                          out[(INDEX)get_global_id(0) + 1] = (uint)LEFT(0) OP (uint)RIGHT(0);\n}";
            Unit::new(source)
                .define("LEFT", format_args!("get_{}_id", p.left))
                .define("RIGHT", format_args!("get_{}_id", p.right))
                .define("INDEX", p.index)
                .define("OP", ["+", "-", "*"][p.op as usize])
        })
        .also_wimpy(|p| p.left != p.right)
        .run(|t, p| {
            let kernel = t.kernel()?;
            let size = t.max_group_size(&kernel)?.min(64);
            let apply = [u32::wrapping_add, u32::wrapping_sub, u32::wrapping_mul][p.op as usize];
            let id = |kind, item: usize| if kind == Id::Global { item } else { item % size } as u32;
            let before = t.poison::<u32>(1 + 3 * size);
            let results = (0..3 * size).map(|item| apply(id(p.left, item), id(p.right, item)));
            let after = Vec::from_iter([before[0]].into_iter().chain(results));
            t.verify(&kernel, &Range::groups(3, size), &[Slot::in_out("the results", &before, &after)])
        });
}
