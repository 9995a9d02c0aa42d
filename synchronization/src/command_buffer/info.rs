//! The queries of the device and of a command buffer, and the properties that one can be created with.

use super::rig::{self, Cells, Mode, Rig, claims, simultaneous_use};
use harness::{
    cl::{
        command_buffer::{BUFFER_ASSERTS, CommandBuffer, Revision},
        object::{Room, ask},
    },
    prelude::*,
};
use std::collections::BTreeSet;

axis! {
    enum Query {
        Queues = "queues",
        NumQueues = "num_queues",
        ReferenceCount = "reference_count",
        State = "state",
        Properties = "properties",
        Context = "context",
    }
}
axis! {
    enum Properties {
        Null = "null",
        Empty = "empty",
        NoFlags = "no_flags",
        Simultaneous = "simultaneous",
        Mutable = "mutable",
        Asserts = "asserts",
        /// All that the device can do of simultaneous use, mutability and device-side sync.
        AllFlags = "all_flags",
    }
}

params! { struct Asked { query: Query } }
params! { struct Created { properties: Properties } }

const FLAGS: u64 = CL_COMMAND_BUFFER_FLAGS_KHR;

pub fn register(suite: &mut Suite) {
    let about = "A command buffer answers each query, with the right size, and refuses too little room.";
    let needs =
        |p: Asked| Need::command_buffers_since(Revision::CONTEXT_QUERY).when(p.query == Query::Context);
    rig::bare_test(suite, "command_buffer_info", about, needs)
        .spec("OpenCL_API#clGetCommandBufferInfoKHR")
        .of_queries()
        .run(asked);
    let about = "A command buffer runs with each list of properties, and reports that list.";
    let needs = |p: Created| match p.properties {
        Properties::Simultaneous => simultaneous_use(),
        Properties::Mutable | Properties::Asserts => Need::mutable_dispatch(),
        _ => Need::nothing(),
    };
    rig::test(suite, "command_buffer_properties", about, needs)
        .spec("OpenCL_API#clCreateCommandBufferKHR")
        .run(created);
    let about =
        "The device and its platform answer the queries of the extensions that they claim, and agree.";
    rig::bare_test(suite, "command_buffer_device_info", about, |()| Need::nothing())
        .spec("OpenCL_API#clGetDeviceInfo")
        .of_queries()
        .run(device);
}

/// Checks an answer, its size, and that a byte less of room is refused.
pub fn answers(t: &Ctx, object: &impl Info, (name, query): (&str, u32), expected: &[u8]) -> Result<()> {
    t.expect_answer(
        &format!("the size of {name}"),
        ask(object, query, Room::Null(0), true),
        Some(expected.len()),
    )?;
    let mut room = t.poison(expected.len() + 8);
    let got = ask(object, query, Room::Bytes(&mut room), false).map(|_| room[..expected.len()].to_vec());
    let words = |bytes: &[u8]| format!("{:x?}", bytemuck::pod_collect_to_vec::<_, usize>(bytes));
    t.expect_answer(name, got.map(|got| words(&got)), words(expected))?;
    let Some(less) = expected.len().checked_sub(1) else { return Ok(()) };
    t.go_on(t.expect_error(
        "too little room",
        object.info_into(query, &mut room[..less]),
        &[CL_INVALID_VALUE],
    ))
}

fn asked(t: &Ctx, p: Asked) -> Result<()> {
    let queue = Mode::InOrder.queue(t)?;
    let buffer = CommandBuffer::with_properties(&[&queue], Some(&[FLAGS, 0]))?;
    let (handle, number) =
        (|raw| (raw as usize).to_ne_bytes().to_vec(), |value: u32| value.to_ne_bytes().to_vec());
    let (name, query, expected) = match p.query {
        Query::Queues => ("QUEUES", CL_COMMAND_BUFFER_QUEUES_KHR, handle(queue.raw())),
        Query::NumQueues => ("NUM_QUEUES", CL_COMMAND_BUFFER_NUM_QUEUES_KHR, number(1)),
        Query::ReferenceCount => ("REFERENCE_COUNT", CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, number(1)),
        Query::State => ("STATE", CL_COMMAND_BUFFER_STATE_KHR, number(CL_COMMAND_BUFFER_STATE_RECORDING_KHR)),
        Query::Properties => (
            "PROPERTIES_ARRAY",
            CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR,
            bytemuck::bytes_of(&[FLAGS, 0, 0]).into(),
        ),
        Query::Context => ("CONTEXT", CL_COMMAND_BUFFER_CONTEXT_KHR, handle(t.context().raw())),
    };
    let name = format!("CL_COMMAND_BUFFER_{name}_KHR");
    answers(t, &buffer, (&name, query), &expected)?;
    if p.query == Query::ReferenceCount {
        t.expect_answer(&name, buffer.while_retained(|| buffer.info(query))?, 2_u32)?;
    }
    if p.query != Query::State {
        buffer.finalize()?;
        answers(t, &buffer, (&name, query), &expected)?;
    }
    Ok(())
}

fn created(t: &Ctx, p: Created) -> Result<()> {
    let (claims, queue, cells) = (claims(t), Mode::InOrder.queue(t)?, Cells::new(t)?);
    let (simultaneous, mutable) = (CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR);
    let syncs =
        || t.device().info_vec::<usize>(CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR).unwrap_or_default();
    let possible = [
        (simultaneous, claims.capabilities & CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR != 0),
        (mutable, claims.updatable.is_some()),
        (
            CL_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR,
            claims.multi_device.is_some() && syncs().contains(&(t.device().raw() as usize)),
        ),
    ];
    let list = match p.properties {
        Properties::Null => None,
        Properties::Empty => Some(vec![]),
        Properties::NoFlags => Some(vec![FLAGS, 0]),
        Properties::Simultaneous => Some(vec![FLAGS, simultaneous]),
        Properties::Mutable => Some(vec![FLAGS, mutable]),
        Properties::Asserts => Some(vec![
            BUFFER_ASSERTS,
            CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR,
            FLAGS,
            mutable,
        ]),
        Properties::AllFlags => {
            Some(vec![FLAGS, possible.iter().filter(|flag| flag.1).map(|flag| flag.0).sum()])
        }
    };
    let rig = Rig { buffer: CommandBuffer::with_properties(&[&queue], list.as_deref())?, queue };
    // Without properties, the answer is empty or a lone 0. The order of the pairs is not laid down.
    let pairs = |list: &[u64]| BTreeSet::from_iter(list.chunks(2).map(Vec::from));
    let got = rig.buffer.info_vec::<u64>(CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR);
    let got = got.map(|got| pairs(if got.is_empty() && list.is_none() { &[0] } else { &got }));
    let expected = pairs(&[list.unwrap_or_default(), vec![0]].concat());
    t.expect_answer("CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR", got, expected)?;
    rig.end_with(&cells.step(t, 1, 0)?)?;
    rig.run()?;
    cells.went_through(t, "the cells after a replay", &[1])
}

fn device(t: &Ctx, (): ()) -> Result<()> {
    let (claims, device) = (claims(t), t.device());
    t.note("cl_khr_command_buffer", claims.revision);
    device.info::<u64>(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR)?;
    let required = device.info::<u64>(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)?;
    let fault =
        format!("a required queue property is not supported: {required:#x} of {:#x}", claims.supported);
    t.go_on(t.expect(required & !claims.supported == 0, fault))?;
    if claims.revision >= Revision::QUEUE_QUERY {
        let supported = device.info::<u64>(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR)?;
        t.go_on(
            t.expect(supported & CL_QUEUE_PROFILING_ENABLE != 0, "profiling is no supported queue property"),
        )?;
    }
    if claims.updatable.is_some() {
        let fields = device.info::<u64>(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR)?;
        t.advise("no least capability is laid down", t.expect(fields != 0, "nothing can be updated"))?;
    }
    if claims.multi_device.is_some() {
        device.platform()?.info::<u64>(CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR)?;
        let listed = device.info_vec::<usize>(CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR)?;
        let count = device.info(CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR);
        t.expect_answer("CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR", count, listed.len() as u32)?;
    }
    Ok(())
}
