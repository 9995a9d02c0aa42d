//! The dimension argument, however a program writes it.

use super::{
    FUNCTIONS,
    model::Function,
    probe::place_slots,
    shape::{Group, Offset, Partial},
};
use harness::prelude::*;

axis! {
    enum Form {
        Literal = "literal", Argument = "argument", Loaded = "loaded", Loop = "loop", Helper = "helper",
        PerItem = "per_item", Branch = "branch",
    }
}

axis! {
    enum Dims {
        Valid = "0_to_2",
        Beyond = "3_to_5",
        /// Large, with low bits that look like a valid dimension.
        Large = "large",
        /// Negative as an `int`.
        Negative = "negative",
    }
}

impl Dims {
    /// The first of three dimensions, and the step between them.
    fn progression(self) -> (u32, u32) {
        match self {
            Self::Valid => (0, 1),
            Self::Beyond => (3, 1),
            Self::Large => (0x100, 0x7fff_ff01),
            Self::Negative => (u32::MAX - 2, 1),
        }
    }
}

params! { struct P { function: Function, form: Form, dims: Dims } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "work_item_dimension",
            "A dimension is understood however it is written, and has a default out of range.",
        )
        .spec(FUNCTIONS)
        .keep(|p| p.function.takes_dimension())
        .needs(|p| p.function.needs())
        .kernel(|p| {
            // Forms that take their dimensions at run time share one kernel.
            let (first, step) =
                if matches!(p.form, Form::Literal | Form::Branch) { p.dims.progression() } else { (0, 0) };
            Unit::new(include_str!("dimension.cl"))
                .header(include_str!("place.cl"))
                .define("FUNCTION", p.function)
                .define("FORM", p.form.name().to_uppercase())
                .define("FIRST", format!("{first}u"))
                .define("STEP", format!("{step}u"))
        })
        .cost(|_| 25)
        .also_wimpy(|p| p.form == Form::Argument || p.form == Form::Literal && p.dims <= Dims::Beyond)
        .run(|t, p| {
            let (kernel, (first, step)) = (t.kernel()?, p.dims.progression());
            let dims = [first, first + step, first + 2 * step];
            // The ranges share a local size where they can, since some drivers compile anew for each.
            let line = Group::Odd.range(1, Partial::None, kernel.max_group_size()?, t.caps());
            let cube = match p.dims {
                Dims::Valid => Group::Even.range(3, Partial::None, kernel.max_group_size()?, t.caps()),
                _ => Range { dims: 3, global: [line.global[0], 3, 2], ..line },
            };
            for range in [line, Range { dims: 2, global: [line.global[0], 3, 1], ..line }, cube] {
                let range = Offset::Odd.apply(range, t.caps());
                let mut slots = place_slots(&range);
                slots.push(Slot::output(p.function.name(), &p.function.table(&range, &dims)));
                slots.extend([Slot::input(&dims), Slot::value(first), Slot::value(step), Slot::value(3_u32)]);
                t.verify(&kernel, &range, &slots)?;
            }
            Ok(())
        });
}
