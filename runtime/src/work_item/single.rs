//! A launch of one work-item, which stores a function of its id at a fixed address. A compiler that runs items as
//! the lanes of a vector must store the value of the only active lane.

use crate::table::Row;
use harness::{cl::Program, prelude::*};

axis! { enum Route { Built = "built", Linked = "linked" } }

const VALUES: [Row<(&str, i32)>; 2] = [Row("sum", ("id + 7", 7)), Row("built_in", ("max(id, 7)", 7))];
params! { struct P { value: Row<(&'static str, i32)> = VALUES, route: Route } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("work_item_single", "The only work-item of a launch stores its value at a fixed address.")
        .spec(super::LAUNCH)
        .needs(|p| Need::compiler() & Need::linker().when(p.route == Route::Linked))
        .cost(|_| 100)
        .also_wimpy(|p| p.route == Route::Linked)
        .run(|t, P { value: Row(_, (code, value)), route }| {
            let text =
                format!("kernel void test(global int *out) {{ int id = get_global_id(0); *out = {code}; }}");
            let mut program = Program::from_text(t.context(), &text)?;
            if route == Route::Linked {
                program.compile("", &[])?;
                program = Program::link(t.context(), "", &[&program])?;
            } else {
                program.build("")?;
            }
            for range in [Range::groups(1, 1), Range::new(&[1])] {
                t.go_on(t.verify(&program.kernel("test")?, &range, &[Slot::output("the value", &[value])]))?;
            }
            Ok(())
        });
}
