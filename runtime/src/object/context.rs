//! The ways to create a context, and to change a queue.

use super::{
    exercise, exercise_context,
    platform::{TYPES, devices_of},
    platform_property, random_buffer,
};
use crate::table::Row;
use harness::{
    cl::object::{Devices, Notify, create_context, set_queue_property},
    prelude::*,
};
use std::mem::ManuallyDrop;

axis! { enum Call { List = "list", Type = "type" } }
axis! {
    enum Mistake {
        UnknownProperty = "unknown_property", RepeatedProperty = "repeated_property", DataAlone = "data_alone",
        NoDevices = "no_devices",
        WrongValue = "wrong_value",
    }
}
params! { struct OfType { kind: Row<u64> = TYPES, notify: bool } }
params! { struct Wrong { call: Call, mistake: Mistake } }

const CALLS: [&str; 2] = ["OpenCL_API#clCreateContext", "OpenCL_API#clCreateContextFromType"];

pub fn register(suite: &mut Suite) {
    suite
        .test::<OfType>(
            "context_from_type",
            "A context of a type holds devices of that type, if there are any.",
        )
        .spec(CALLS[1])
        .run(of_type);
    suite
        .test::<Wrong>("context_errors", "A context with wrong properties, data or devices is refused.")
        .of_misuse()
        .spec(CALLS[0])
        .also_checks(&CALLS[1..])
        .cost(|_| 2)
        .wimpy_pairs()
        .run(refuse);
    suite
        .test::<()>(
            "queue_set_property",
            "The call of OpenCL 1.0 that changes a queue is refused, or changes it.",
        )
        .spec("OpenCL_API#clSetCommandQueueProperty")
        // The versions in between do not describe the call.
        .needs(|()| Need::opencl(3, 0))
        .isolated()
        .run(|t, ()| set_property(t));
}

fn of_type(t: &Ctx, p: OfType) -> Result<()> {
    let (listed, notify) =
        (devices_of(t, p.kind.1)?, if p.notify { Notify::Function } else { Notify::Nothing });
    let context = match create_context(Some(&platform_property(t)?), Devices::OfType(p.kind.1), notify) {
        result if listed.is_empty() => {
            return t.expect_error("a type without devices", result, &[CL_DEVICE_NOT_FOUND]);
        }
        Err(error)
            if error.code == CL_DEVICE_NOT_AVAILABLE && !listed.contains(&(t.device().raw() as usize)) =>
        {
            return Err(t.inconclusive("the devices of this type are not available"));
        }
        result => result?,
    };
    let held = Vec::from_iter(context.devices().iter().map(|device| device.raw() as usize));
    t.expect(
        !held.is_empty() && held.iter().all(|id| listed.contains(id)),
        format_args!("the context's devices: {held:x?}, but clGetDeviceIDs lists {listed:x?}"),
    )?;
    // Only the tested device is given work.
    if context.devices()[0] == t.device() { exercise_context(t, &context) } else { Ok(()) }
}

fn refuse(t: &Ctx, p: Wrong) -> Result<()> {
    let (mut properties, device) = (platform_property(t)?.to_vec(), [t.device()]);
    let (mut list, mut kind, mut notify) = (&device[..], CL_DEVICE_TYPE_ALL, Notify::Nothing);
    let code = match p.mistake {
        Mistake::UnknownProperty => {
            properties.extend([CL_DEVICE_TYPE as isize, 1]);
            CL_INVALID_PROPERTY
        }
        Mistake::RepeatedProperty => {
            properties.extend_from_within(..);
            CL_INVALID_PROPERTY
        }
        Mistake::WrongValue => {
            properties.extend([CL_CONTEXT_INTEROP_USER_SYNC, -1]);
            CL_INVALID_PROPERTY
        }
        Mistake::DataAlone => {
            notify = Notify::DataAlone;
            CL_INVALID_VALUE
        }
        Mistake::NoDevices => {
            (list, kind) = (&[], 0);
            if p.call == Call::List { CL_INVALID_VALUE } else { CL_INVALID_DEVICE_TYPE }
        }
    };
    let devices = if p.call == Call::List { Devices::Listed(list) } else { Devices::OfType(kind) };
    let verdict =
        t.expect_error(p.mistake.name(), create_context(Some(&properties), devices, notify), &[code]);
    if p.mistake == Mistake::WrongValue {
        t.advise("any number but 0 may be taken as true", verdict)
    } else {
        verdict
    }
}

fn set_property(t: &Ctx) -> Result<()> {
    let known =
        t.caps().queue_properties & (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    let sets = || (0..=known).filter(|bits| bits & !known == 0);
    for mut bits in sets() {
        // Never released; see `Ctx::idle_queue`.
        let queue = ManuallyDrop::new(Queue::new(t.context(), bits)?);
        for (changed, enable) in sets().skip(1).flat_map(|changed| [(changed, true), (changed, false)]) {
            let wants_old = enable || changed != known;
            // Any error will do.
            if let Ok(old) = set_queue_property(&queue, changed, enable, wants_old) {
                t.go_on(t.expect_eq("the earlier properties", old, wants_old.then_some(bits)))?;
                bits = if enable { bits | changed } else { bits & !changed };
            }
            t.expect_answer("CL_QUEUE_PROPERTIES", queue.info(CL_QUEUE_PROPERTIES), bits)?;
        }
        // The last change has left the queue in order, if any was accepted.
        if bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
            exercise(t, &queue, &random_buffer(t, t.context())?.0)?;
        }
    }
    Ok(())
}
