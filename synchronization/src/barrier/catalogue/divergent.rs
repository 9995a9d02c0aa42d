//! Barriers beside control flow in which the items of a group part ways.

use super::step::{self, Model};
use crate::barrier::{CLAUSE, HANG_SECONDS, forms::Forms, freer_barriers};
use harness::prelude::*;

const DIVERGENT: Forms = Forms(include_str!("divergent.cl"));
const UNEVEN: Forms = Forms(include_str!("uneven.cl"));

axis! {
    /// The items that enter the divergent code.
    enum Guard { LowerHalf = "lower_half", UpperHalf = "upper_half", First = "first", Data = "data" }
}

impl Guard {
    fn cl(self) -> &'static str {
        match self {
            Self::LowerHalf => "me < size / 2",
            Self::UpperHalf => "me >= size / 2",
            Self::First => "me == 0",
            Self::Data => "(v & 16) != 0",
        }
    }

    fn admits(self, me: usize, size: usize, v: u32) -> bool {
        match self {
            Self::LowerHalf => me < size / 2,
            Self::UpperHalf => me >= size / 2,
            Self::First => me == 0,
            Self::Data => v & 16 != 0,
        }
    }
}

axis! {
    /// Where the divergent code stands among the barriers.
    enum Place { Before = "before", Between = "between", After = "after", InLoop = "in_loop", InBranch = "in_branch" }
}

#[derive(Clone, Copy)]
enum Act {
    Mark,
    Step,
}

impl Place {
    /// The source before the divergent code, the source after it, and what happens in all.
    fn layout(self) -> (&'static str, &'static str, &'static [Act]) {
        use Act::{Mark, Step};
        match self {
            Self::Before => ("", "STEP(0);", &[Mark, Step]),
            Self::Between => ("STEP(0);", "STEP(0);", &[Step, Mark, Step]),
            Self::After => ("STEP(0);", "", &[Step, Mark]),
            Self::InLoop => ("for (uint r = 0; r < twice; r++) {", "STEP(0); }", &[Mark, Step, Mark, Step]),
            Self::InBranch => ("if (twice) {", "STEP(0); }", &[Mark, Step]),
        }
    }
}

axis! {
    /// Which items stay in the loop longest.
    enum Longest { Last = "last", First = "first" }
}

params! { struct Divergent { form: &'static str = DIVERGENT.names(), place: Place, guard: Guard } }
params! { struct Uneven { form: &'static str = UNEVEN.names(), longest: Longest } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Divergent>("barrier_divergent", "Beside a barrier, only the items that take a branch run it.")
        .spec(CLAUSE)
        .kernel(|p| {
            let (open, close, _) = p.place.layout();
            step::unit(DIVERGENT, p.form)
                .define("GUARD", p.guard.cl())
                .define("OPEN", open)
                .define("CLOSE", close)
        })
        .timeout(HANG_SECONDS)
        .cost(|_| 60)
        .also_wimpy(|p| (p.place, p.guard) == (Place::Before, Guard::LowerHalf) && p.form.contains("return"))
        .run(|t, p| step::each_size(t, |kernel, size| diverge(t, p, kernel, size)));
    suite
        .test::<Uneven>(
            "barrier_uneven_loop",
            "Items may leave a loop at different times after its last barrier.",
        )
        .spec(CLAUSE)
        .needs(|_| freer_barriers(|| true))
        .kernel(|p| {
            let extra = if p.longest == Longest::Last { "me" } else { "size - 1 - me" };
            step::unit(UNEVEN, p.form).define("EXTRA", extra)
        })
        .batch(1)
        .timeout(10)
        .cost(|_| 150)
        .run(|t, p| step::each_size(t, |kernel, size| run_on(t, p, kernel, size)));
}

fn diverge(t: &Ctx, p: Divergent, kernel: &Kernel, size: usize) -> Result<()> {
    let mut model = Model::new(&mut t.rng(), size);
    let blank = vec![0_u32; model.v.len()];
    let mut marks = blank.clone();
    for act in p.place.layout().2 {
        match act {
            Act::Step => model.step_all(0),
            Act::Mark => {
                for (item, &v) in model.v.iter().enumerate() {
                    if p.guard.admits(item % size, size, v) {
                        marks[item] = marks[item].wrapping_add(v);
                    }
                }
            }
        }
    }
    let (never, twice) = (Slot::value(1_u32 << 20), Slot::value(2_u32));
    model.verify(t, kernel, &[Slot::in_out("the marks", &blank, &marks), never, twice])
}

fn run_on(t: &Ctx, p: Uneven, kernel: &Kernel, size: usize) -> Result<()> {
    const TOGETHER: u32 = 2;
    let mut model = Model::new(&mut t.rng(), size);
    (0..TOGETHER).for_each(|round| model.step_all(round));
    for (item, v) in model.v.iter_mut().enumerate() {
        let extra = if p.longest == Longest::Last { item % size } else { size - 1 - item % size };
        *v = (TOGETHER..TOGETHER + extra as u32).fold(*v, |v, round| v.wrapping_mul(3).wrapping_add(round));
    }
    model.verify(t, kernel, &[Slot::value(TOGETHER)])
}
