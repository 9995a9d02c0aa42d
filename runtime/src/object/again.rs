//! The second use of calls that generated host programs do not make: it must not take after the first.

use crate::program::answer::{answering, logged, once_free};
use harness::{
    cl::{Build, ClResult, Image, Program},
    kits::rendezvous::eventually,
    prelude::*,
};
use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(5);

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("queue_successor", "A queue has its own properties, whatever was released before it.")
        .of_queries()
        .spec("OpenCL_API#clGetCommandQueueInfo")
        // A driver that mishandles the release of an out-of-order queue can hang long afterwards.
        .isolated()
        .run(|t, ()| queues(t));
    suite
        .test::<()>(
            "image_formats_again",
            "The list of formats for an access is the same in any order of asking.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetSupportedImageFormats")
        .needs(|()| Need::images())
        .run(|t, ()| formats(t));
    suite
        .test::<()>("program_callback_again", "A build does not call the callback of an earlier one.")
        .spec("OpenCL_API#clBuildProgram")
        .needs(|()| Need::compiler())
        .cost(|()| 150)
        .run(|t, ()| callbacks(t));
    suite
        .test::<()>(
            "device_partition_again",
            "A partition has its own number of parts, whatever came before it.",
        )
        .spec("OpenCL_API#clCreateSubDevices")
        .needs(|()| crate::partition::lists(CL_DEVICE_PARTITION_BY_COUNTS))
        .isolated()
        .run(|t, ()| {
            [1, 2, 1].into_iter().try_for_each(|parts| {
                let counts = [
                    &[CL_DEVICE_PARTITION_BY_COUNTS],
                    &[1, 1][..parts],
                    &[CL_DEVICE_PARTITION_BY_COUNTS_LIST_END],
                ];
                t.expect_eq("the number of parts", t.device().partition(&counts.concat())?.len(), parts)
            })
        });
}

fn queues(t: &Ctx) -> Result<()> {
    let claimed =
        t.caps().queue_properties & (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    let kinds = || (0..=claimed).filter(|bits| bits & !claimed == 0);
    for bits in kinds().flat_map(|old| kinds().flat_map(move |new| [old, new])) {
        let queue = Queue::new(t.context(), bits)?;
        t.expect_answer("CL_QUEUE_PROPERTIES", queue.info(CL_QUEUE_PROPERTIES), bits)?;
    }
    Ok(())
}

fn formats(t: &Ctx) -> Result<()> {
    let mut questions = vec![CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE];
    questions.extend((t.caps().version.0 >= 2).then_some(CL_MEM_KERNEL_READ_AND_WRITE));
    let lists_in = |order: &[u64]| -> ClResult<Vec<_>> {
        let context = t.new_context()?;
        let list = |&flags| Image::formats(&context, flags, CL_MEM_OBJECT_IMAGE2D).map(BTreeSet::from_iter);
        order.iter().map(list).collect()
    };
    let forwards = lists_in(&questions)?;
    questions.reverse();
    let backwards = lists_in(&questions)?;
    t.expect(forwards.iter().eq(backwards.iter().rev()), "a list of formats depends on what was asked before")
}

fn callbacks(t: &Ctx) -> Result<()> {
    let (program, calls) =
        (Program::from_text(t.context(), &answering("VALUE"))?, Arc::new(AtomicUsize::new(0)));
    let counter = calls.clone();
    let first = Build::with("-D VALUE=1").notify(t.context(), move |_| _ = counter.fetch_add(1, SeqCst));
    logged(t, &program, first.build(&program))?;
    let has_ended = || {
        let status = program.build_info(t.device()).info::<i32>(CL_PROGRAM_BUILD_STATUS);
        calls.load(SeqCst) > 0 && status.is_ok_and(|status| status == CL_BUILD_SUCCESS)
    };
    if !eventually(PATIENCE, has_ended) {
        return Err(t.inconclusive("the first build has not told of its end"));
    }
    // The first build may count as running until its callback has returned.
    let second = || program.build("-D VALUE=2");
    logged(t, &program, once_free(PATIENCE, second).unwrap_or_else(second))?;
    t.expect_eq("the calls of the first build's callback", calls.load(SeqCst), 1)
}
