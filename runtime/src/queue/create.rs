//! Creating, retaining and asking queues on the host.

use harness::{
    cl::ClResult,
    device::{Query, Version},
    prelude::*,
};

const UNORDERED: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
/// A bit that neither the specification nor a registered extension uses.
const UNASSIGNED: u64 = 1 << 20;

const CALLS: [&str; 2] = ["OpenCL_API#clCreateCommandQueue", "OpenCL_API#clCreateCommandQueueWithProperties"];
const EXTENSION: &str = "cl_khr_create_command_queue";
const QUERIES: &str = "OpenCL_API#clGetCommandQueueInfo";

axis! {
    /// `Bits` is `clCreateCommandQueue`, and the last two are the call of `cl_khr_create_command_queue`.
    enum Given {
        Bits = "bits",
        List = "list",
        EmptyList = "empty_list",
        NullList = "null_list",
        Extension = "extension",
        NullExtension = "null_extension",
    }
}
axis! {
    enum Mistake {
        UnknownQuery = "unknown_query", ShortAnswer = "short_answer", UnknownBit = "unknown_bit",
        UnclaimedOrder = "unclaimed_order",
        // From here on they need OpenCL 2.0.
        SizeQuery = "size_query", OnDeviceBits = "on_device_bits", UnknownBitInList = "unknown_bit_in_list",
        UnknownName = "unknown_name", OnDeviceInOrder = "on_device_in_order", DefaultOnHost = "default_on_host",
        SizeOnHost = "size_on_host",
        UnclaimedOrderInList = "unclaimed_order_in_list", SizeTooLarge = "size_too_large",
        // This one needs `cl_khr_create_command_queue` instead.
        UnclaimedOrderInExtension = "unclaimed_order_in_extension",
    }
}

params! { struct P { given: Given, out_of_order: bool, profiling: bool } }
params! { struct Wrong { mistake: Mistake } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "queue_create",
            "A queue reports what it was created with, and times its commands only if asked to.",
        )
        .spec(QUERIES)
        .also_checks(&CALLS)
        .keep(|p| {
            matches!(p.given, Given::Bits | Given::List | Given::Extension)
                || !(p.out_of_order || p.profiling)
        })
        .needs(|p| {
            Need::opencl(2, 0).when((Given::List..Given::Extension).contains(&p.given))
                & Need::extension(EXTENSION).when(p.given >= Given::Extension)
                & Need::out_of_order_queues().when(p.out_of_order)
        })
        .cost(|_| 1)
        .also_wimpy(|_| true)
        .run(create);
    suite
        .test::<Wrong>("queue_errors", "Properties that no queue can have, and wrong queries, are refused.")
        .of_misuse()
        .spec(CALLS[1])
        .also_checks(&[CALLS[0], QUERIES])
        .needs(|p| {
            let in_order = Need::that("a device without out-of-order queues", |caps| {
                caps.queue_properties & UNORDERED == 0
            });
            let has_limit = Need::asking("a limit to the size of a queue", |device| {
                Some(device.number(Query::Device(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE))? < u32::MAX.into())
            });
            let version = Need::opencl(2, 0).when(p.mistake >= Mistake::SizeQuery);
            match p.mistake {
                Mistake::UnclaimedOrder | Mistake::UnclaimedOrderInList => version & in_order.condition(),
                Mistake::UnclaimedOrderInExtension => Need::extension(EXTENSION) & in_order.condition(),
                Mistake::SizeTooLarge => version & Need::device_enqueue() & has_limit.condition(),
                _ => version,
            }
        })
        .cost(|_| 1)
        .run(|t, p| {
            let (result, codes) = attempt(t, p.mistake);
            let verdict = t.expect_error(p.mistake.name(), result, codes);
            // Before OpenCL 3.0 no error was listed for asking a queue on the host.
            if p.mistake == Mistake::SizeQuery { t.since(3, 0, verdict) } else { verdict }
        });
    suite
        .test::<()>("queue_retain", "A queue lasts as long as any reference to it.")
        .spec("OpenCL_API#clRetainCommandQueue")
        .cost(|()| 1)
        .run(|t, ()| retain(t));
}

/// Gives the event of a command whose result is right.
fn exercise(t: &Ctx, queue: &Queue) -> Result<Event> {
    let (buffer, word) = (t.poisoned_buffer::<u32>(67)?, t.rng().u32());
    let filled = queue.enqueue().fill(buffer.buffer(), &[word], 0, 67)?.event();
    filled.wait()?;
    t.expect_contents("a buffer that the queue filled", &buffer, &[word; 67])?;
    Ok(filled)
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let bits = UNORDERED * u64::from(p.out_of_order) + CL_QUEUE_PROFILING_ENABLE * u64::from(p.profiling);
    let (context, device) = (t.context(), t.device());
    let (queue, list) = match p.given {
        Given::Bits => (Queue::new(context, bits), vec![]),
        Given::List => (
            Queue::with_properties(context, device, &[(CL_QUEUE_PROPERTIES, bits)]),
            vec![CL_QUEUE_PROPERTIES.into(), bits, 0],
        ),
        Given::EmptyList => (Queue::with_properties(context, device, &[]), vec![0]),
        Given::Extension => (Queue::by_extension(context, Some(bits)), vec![]),
        Given::NullExtension => (Queue::by_extension(context, None), vec![]),
        Given::NullList => (Queue::without_properties(context, device), vec![]),
    };
    let queue = std::sync::Arc::new(queue?);
    if p.out_of_order {
        // Never released; see `Ctx::idle_queue`.
        std::mem::forget(queue.clone());
    }
    t.expect_answer("CL_QUEUE_CONTEXT", queue.info(CL_QUEUE_CONTEXT), context.raw() as usize)?;
    t.expect_answer("CL_QUEUE_DEVICE", queue.info(CL_QUEUE_DEVICE), device.raw() as usize)?;
    t.expect_answer("CL_QUEUE_PROPERTIES", queue.info(CL_QUEUE_PROPERTIES), bits)?;
    let is_held = queue.info::<u32>(CL_QUEUE_REFERENCE_COUNT).map(|count| count > 0);
    t.expect_answer("CL_QUEUE_REFERENCE_COUNT is positive", is_held, true)?;
    // The query is not defined for a queue from the extension's call.
    if t.caps().version >= Version(3, 0) && p.given < Given::Extension {
        t.expect_answer("CL_QUEUE_PROPERTIES_ARRAY", queue.info_vec::<u64>(CL_QUEUE_PROPERTIES_ARRAY), list)?;
    }
    let end = exercise(t, &queue)?.time(CL_PROFILING_COMMAND_END);
    if p.profiling {
        return t.check(end.map(drop));
    }
    t.expect_error("a time on a queue without profiling", end, &[CL_PROFILING_INFO_NOT_AVAILABLE])
}

/// Makes the wrong call, and gives its result and the errors that may answer it.
fn attempt(t: &Ctx, mistake: Mistake) -> (ClResult<()>, &'static [i32]) {
    let with_bits = |bits| Queue::new(t.context(), bits).map(drop);
    let with_list = |name, value| Queue::with_properties(t.context(), t.device(), &[(name, value)]).map(drop);
    let ask = |name, bytes: usize| t.queue().info_into(name, &mut [0; 8][..bytes]).map(drop);
    let invalid: &[i32] = &[CL_INVALID_VALUE];
    // What concerns queues on the device is also unsupported where there are none.
    let either =
        if t.caps().device_enqueue { invalid } else { &[CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES] };
    match mistake {
        Mistake::UnknownQuery => (ask(CL_DEVICE_TYPE, 8), invalid),
        Mistake::ShortAnswer => (ask(CL_QUEUE_PROPERTIES, 4), invalid),
        Mistake::SizeQuery => (ask(CL_QUEUE_SIZE, 4), &[CL_INVALID_COMMAND_QUEUE]),
        Mistake::UnknownBit => (with_bits(UNASSIGNED), invalid),
        Mistake::UnclaimedOrder => (with_bits(UNORDERED), &[CL_INVALID_QUEUE_PROPERTIES]),
        Mistake::OnDeviceBits => (with_bits(CL_QUEUE_ON_DEVICE | UNORDERED), either),
        Mistake::UnknownBitInList => (with_list(CL_QUEUE_PROPERTIES, UNASSIGNED), invalid),
        Mistake::UnclaimedOrderInList => {
            (with_list(CL_QUEUE_PROPERTIES, UNORDERED), &[CL_INVALID_QUEUE_PROPERTIES])
        }
        Mistake::UnclaimedOrderInExtension => {
            (Queue::by_extension(t.context(), Some(UNORDERED)).map(drop), &[CL_INVALID_QUEUE_PROPERTIES])
        }
        Mistake::SizeTooLarge => {
            let result = t.device().info::<u32>(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE).and_then(|most| {
                let list = [
                    (CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | UNORDERED),
                    (CL_QUEUE_SIZE, u64::from(most) + 1),
                ];
                Queue::with_properties(t.context(), t.device(), &list).map(drop)
            });
            (result, &[CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES])
        }
        Mistake::UnknownName => (with_list(CL_DEVICE_TYPE, 0), invalid),
        Mistake::OnDeviceInOrder => (with_list(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE), either),
        Mistake::DefaultOnHost => (with_list(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT), either),
        Mistake::SizeOnHost => (with_list(CL_QUEUE_SIZE, 16 << 10), either),
    }
}

fn retain(t: &Ctx) -> Result<()> {
    let queue = Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?;
    let count = || queue.info::<u32>(CL_QUEUE_REFERENCE_COUNT);
    let counts = [count()?, queue.while_retained(count)??, count()?];
    // The count is for finding leaks, and may include the driver's own references.
    if counts != [counts[0], counts[0].wrapping_add(1), counts[0]] {
        t.warn(format_args!("an idle queue's count went {counts:?} over a retain and a release"));
    }
    for _ in 0..4 {
        queue.while_retained(|| exercise(t, &queue))??;
        // If the queue was freed, this one is likely to take its place.
        let successor = Queue::new(t.context(), 0)?;
        t.expect(successor.raw() != queue.raw(), "a new queue has the handle of one that is still retained")?;
        t.expect_answer("CL_QUEUE_PROPERTIES", queue.info(CL_QUEUE_PROPERTIES), CL_QUEUE_PROFILING_ENABLE)?;
    }
    exercise(t, &queue).map(drop)
}
