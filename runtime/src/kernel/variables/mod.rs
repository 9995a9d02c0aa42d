//! Variables at program scope.

mod storage;
mod typed;

use harness::{cl::Program, prelude::*};

axis! { enum Shape { Scalar = "scalar", Array = "array", Large = "large", Struct = "struct", Pointer = "pointer", Static = "static" } }
params! { struct P { shape: Shape, initialised: bool } }

impl Shape {
    /// `limit` is the device's largest variable.
    fn count(self, limit: usize) -> usize {
        match self {
            Self::Scalar => 1,
            // The least that a device may allow is "64 KB".
            Self::Large => limit.clamp(64_000, 64 << 10) / 4,
            _ => 67,
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_scope_variables",
            "A variable starts as declared, lasts between kernels, and is its program's own.",
        )
        .spec("OpenCL_C#global-or-global")
        .needs(|_| Need::program_scope_variables())
        .cost(|_| 300)
        .run(persist);
    typed::register(suite);
    storage::register(suite);
}

fn persist(t: &Ctx, p: P) -> Result<()> {
    let count = p.shape.count(t.device().info(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)?);
    let range = Range::groups(count, 1);
    let unit = Unit::new(include_str!("variables.cl"))
        .define("SHAPE", p.shape.name().to_uppercase())
        .define("COUNT", count)
        .flag("INITIALISED", p.initialised);
    let expect = |what, program: &Program, values: &[u32]| {
        t.verify(&program.kernel("show")?, &range, &[Slot::output(what, values)])
    };
    // A program of its own, since a batch would keep its values from one run of the case to the next.
    let program = t.build(&unit)?;
    let mut initial = vec![0; count];
    initial[0] = 41 * u32::from(p.initialised);
    expect("the initial values", &program, &initial)?;
    let (mut values, second) = (initial.clone(), Queue::new(t.context(), 0)?);
    for queue in [t.queue(), &second, t.queue()] {
        let (kernel, steps) = (program.kernel("test")?, t.rng().vec::<u32>(count));
        let given = t.buffer(&steps)?;
        kernel.set_args(&[&given])?;
        queue.enqueue().kernel(&kernel, &range)?.wait()?;
        values
            .iter_mut()
            .zip(steps)
            .for_each(|(value, step)| *value = value.wrapping_mul(3).wrapping_add(step));
    }
    expect("the values after three kernels", &program, &values)?;
    if p.shape == Shape::Array {
        expect("the values of a second program from the same source", &t.build(&unit)?, &initial)?;
        expect("the values of the first program after that", &program, &values)?;
    }
    Ok(())
}
