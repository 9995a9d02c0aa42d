//! Arguments: their values, when they are captured, and which are refused.

use crate::buffer::{BYTES_FAMILY, bytes_range, bytes_unit, stirred};
use harness::prelude::*;

params! {
    struct Value {
        ty: ScalarTy = [ScalarTy::Uchar, ScalarTy::Ushort, ScalarTy::Uint, ScalarTy::Ulong], width: usize = [1, 2, 4, 8, 16],
    }
}

axis! { enum Change { Value = "value", Buffer = "buffer", Both = "both" } }
axis! { enum Object { Same = "same", Second = "second", Clone = "clone" } }
params! { struct Rebind { change: Change, kernel: Object } }

axis! { enum Mistake { Index = "index", ShortHandle = "short_handle", LongValue = "long_value", NullValue = "null_value" } }
params! { struct Wrong { mistake: Mistake } }

const SPEC: &str = "OpenCL_API#setting-kernel-arguments";
const LEN: usize = 67;

pub fn register(suite: &mut Suite) {
    suite
        .test::<Value>("kernel_argument_values", "A scalar or vector argument arrives whole.")
        .spec(SPEC)
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| Unit::new(include_str!("arguments.cl")).define("T", p.ty.vector(p.width)))
        .batch(20)
        .cost(|_| 15)
        .wimpy_pairs()
        .run(|t, p| {
            let (bytes, [before, after]) =
                (t.rng().vec::<u8>(p.ty.vector(p.width).size()), t.rng().vec::<[u8; 2]>(1)[0]);
            let (out, value) = (Slot::output("the value's bytes", &bytes), Slot::Value { ty: p.ty, bytes });
            let slots = [
                out,
                Slot::value(before),
                value,
                Slot::value(after),
                Slot::output("its neighbours", &[before, after]),
            ];
            t.verify(&t.kernel()?, &Range::groups(1, 1), &slots)
        });
    suite
        .test::<Rebind>(
            "kernel_argument_capture",
            "A launch keeps the arguments that its kernel object had when enqueued.",
        )
        .spec(SPEC)
        .also_checks(&["OpenCL_API#clCloneKernel"])
        .needs(|p| Need::opencl(2, 1).when(p.kernel == Object::Clone))
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .wimpy_pairs()
        .run(capture);
    suite
        .test::<Wrong>("kernel_argument_errors", "An argument of the wrong index or size is refused.")
        .of_misuse()
        .spec(SPEC)
        .kernel(|_| bytes_unit())
        .family(BYTES_FAMILY)
        .cost(|_| 1)
        .run(|t, p| {
            let kernel = t.kernel()?;
            let (result, code) = match p.mistake {
                Mistake::Index => (kernel.set_arg(3, &0_u8), CL_INVALID_ARG_INDEX),
                Mistake::ShortHandle => (kernel.set_arg(0, &0_u16), CL_INVALID_ARG_SIZE),
                Mistake::LongValue => (kernel.set_arg(2, &0_u32), CL_INVALID_ARG_SIZE),
                Mistake::NullValue => (kernel.set_arg(2, &Local(1)), CL_INVALID_ARG_VALUE),
            };
            t.expect_error(p.mistake.name(), result, &[code])
        });
}

fn capture(t: &Ctx, p: Rebind) -> Result<()> {
    let inputs = [t.rng().vec::<u8>(LEN), t.rng().vec(LEN)];
    let from = [t.buffer(&inputs[0])?, t.buffer(&inputs[1])?];
    let to = [t.poisoned_buffer(LEN)?, t.poisoned_buffer(LEN)?, t.poisoned_buffer(LEN)?];
    let first = t.kernel()?;
    first.set_args(&[&to[0], &from[0], &1_u8])?;
    let other = match p.kernel {
        Object::Same => None,
        Object::Second => Some(t.kernel()?),
        Object::Clone => Some(first.try_clone()?),
    };
    let second = other.as_ref().unwrap_or(&first);
    if p.kernel == Object::Second {
        second.set_args(&[&to[1], &from[0], &1_u8])?;
    }
    let gate = UserEvent::new(t.context())?;
    let launch = |kernel| t.queue().enqueue().after(&[&gate]).kernel(kernel, &bytes_range(LEN)).map(drop);
    launch(&first)?;
    second.set_arg(0, &to[1])?;
    let (mut source, mut salt) = (0, 1);
    if p.change != Change::Value {
        source = 1;
        second.set_arg(1, &from[source])?;
    }
    if p.change != Change::Buffer {
        salt = 2_u8;
        second.set_arg(2, &salt)?;
    }
    launch(second)?;
    first.set_arg(0, &to[2])?;
    launch(&first)?;
    gate.complete()?;
    let (old, new) = (stirred(&inputs[0], 1), stirred(&inputs[source], salt));
    t.go_on(t.expect_contents("the launch before the change", &to[0], &old))?;
    t.go_on(t.expect_contents("the launch after the change", &to[1], &new))?;
    t.expect_contents("the first kernel's next launch", &to[2], if other.is_some() { &old } else { &new })
}
