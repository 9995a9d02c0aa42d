//! What a parent learns about a child: its group sizes, its sub-groups and its times.

use super::device_queue;
use harness::{base::Label, prelude::*};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Query {
    GroupSize,
    Times,
    NullEvent,
    SubGroups,
}

/// No axis, so that wimpy mode can leave out `SubGroups`: a compiler that hangs on it takes a minute to give up on.
impl Label for Query {
    const IS_AXIS: bool = false;

    fn label(&self) -> Cow<'static, str> {
        ["group_size", "times", "null_event", "sub_groups"][*self as usize].into()
    }
}

params! { struct P { query: Query = [Query::GroupSize, Query::Times, Query::NullEvent, Query::SubGroups] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_enqueue_query",
            "What a parent is told about a block agrees with the child that runs it.",
        )
        .spec("OpenCL_C#built-in-functions-kernel-query-functions")
        .also_checks(&[
            "OpenCL_C#table-kernel-query-functions",
            "OpenCL_C#built-in-functions-event-functions",
        ])
        .needs(|p| {
            Need::device_enqueue() & Need::int64() & Need::sub_groups().when(p.query == Query::SubGroups)
        })
        .kernel(|p| {
            let unit = Unit::new(include_str!("queries.cl")).extension("cl_khr_subgroups");
            unit.flag("SUB_GROUPS", p.query == Query::SubGroups)
                .flag("TIMED", p.query == Query::Times)
                .flag("NULL_EVENT", p.query == Query::NullEvent)
        })
        .batch(1)
        .also_wimpy(|p| p.query != Query::SubGroups)
        .cost(|_| 100)
        .run(ask);
}

fn ask(t: &Ctx, p: P) -> Result<()> {
    let _queue = device_queue(t.context(), CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE)?;
    let (told, found) = (t.poisoned_buffer::<u32>(5)?, t.poisoned_buffer::<u32>(3)?);
    let (times, status) = (t.buffer(&[u64::MAX; 2])?, t.poisoned_buffer::<i32>(1)?);
    let longest = t.caps().max_item_sizes[0] as u32;
    let most = if p.query == Query::GroupSize { longest } else { longest.min(67) };
    t.launch(&t.kernel()?, &Range::groups(1, 1), &[&told, &found, &times, &status, &most])?;
    t.expect_contents("what enqueue_kernel returned", &status, &[0])?;
    let (told, found, times) = (t.read(&told)?, t.read(&found)?, t.read(&times)?);
    t.go_on(t.expect_eq("the group size of the child", found[0], told[0].min(most)))?;
    match p.query {
        Query::GroupSize => {
            let (size, limit) = (told[0] as usize, t.caps().max_group_size);
            t.expect(
                size <= limit,
                format_args!("the group size of the block: {size}, but the device takes {limit}"),
            )?;
            t.expect(told[3] > 0, "the preferred multiple of the group size is 0")
        }
        Query::SubGroups => {
            t.expect_eq("the count and the largest size of the sub-groups", &told[1..3], &found[1..])
        }
        Query::NullEvent => t.expect_eq("is_valid_event(CLK_NULL_EVENT)", told[4], 0),
        Query::Times => {
            t.expect(!times.contains(&u64::MAX), format_args!("not both times were written: {times:?}"))?;
            t.expect(times[0] <= times[1], format_args!("the child was complete before it ended: {times:?}"))
        }
    }
}
