//! Every query of platforms, contexts, queues, buffers and events, in every form.

use super::{
    LEN, WORD,
    forms::{
        Answer::{self, *},
        Form, check, queries,
    },
    platform_property,
};
use harness::{
    base::lock,
    cl::{
        Context,
        object::{self, Devices, Notify},
    },
    device::Version,
    prelude::*,
};
use std::{
    collections::btree_map::{BTreeMap, Entry},
    sync::Mutex,
};

axis! {
    enum Object {
        Platform = "platform", Device = "device", Context = "context", ContextNullList = "context_null_list",
        ContextEmptyList = "context_empty_list", ContextOfType = "context_of_type", Queue = "queue",
        QueueWithList = "queue_with_list", Buffer = "buffer", BufferWithList = "buffer_with_list",
        HostBuffer = "host_buffer", SubBuffer = "sub_buffer", Event = "event", UserEvent = "user_event",
        Profile = "profile",
    }
}
params! { struct P { object: Object, form: Form } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("object_query", "An object answers each query alike, whichever of the pointers are NULL.")
        .impact(|p| p.form.impact())
        .spec("OpenCL_API#clGetContextInfo")
        .also_checks(&[
            "OpenCL_API#clGetPlatformInfo",
            "OpenCL_API#clGetDeviceInfo",
            "OpenCL_API#clGetCommandQueueInfo",
            "OpenCL_API#clGetMemObjectInfo",
            "OpenCL_API#clGetEventInfo",
            "OpenCL_API#clGetEventProfilingInfo",
        ])
        .needs(|p| {
            Need::opencl(2, 0).when(p.object == Object::QueueWithList)
                & Need::opencl(3, 0).when(p.object == Object::BufferWithList)
        })
        .cost(|_| 2)
        .also_wimpy(|p| p.object != Object::ContextOfType)
        .run(|t, p| match p.object {
            Object::Platform | Object::Device => of_platform(t, p),
            Object::Context | Object::ContextNullList | Object::ContextEmptyList | Object::ContextOfType => {
                of_context(t, p)
            }
            Object::Queue | Object::QueueWithList => of_queue(t, p),
            Object::Event | Object::UserEvent | Object::Profile => of_event(t, p),
            _ => of_buffer(t, p),
        });
}

/// The queries that came with a version, if `has` is at least that.
fn from<T>(has: Version, major: u32, minor: u32, queries: Vec<T>) -> Vec<T> {
    if has >= Version(major, minor) { queries } else { Vec::new() }
}

fn of_platform(t: &Ctx, p: P) -> Result<()> {
    if p.object == Object::Device {
        // One of each type of answer. `device_query` has them all.
        let all = queries![
            CL_DEVICE_NAME => Text, CL_DEVICE_EXTENSIONS => Text, CL_DEVICE_BUILT_IN_KERNELS => Any,
            CL_DEVICE_TYPE => Sized(8), CL_DEVICE_ADDRESS_BITS => Sized(4), CL_DEVICE_MAX_WORK_ITEM_SIZES => Any,
            CL_DEVICE_PARTITION_PROPERTIES => Any, CL_DEVICE_PARTITION_TYPE => Any,
            CL_DEVICE_PARENT_DEVICE => Answer::of(0_usize), CL_DEVICE_REFERENCE_COUNT => Answer::of(1_u32),
        ];
        return check(t, p.form, &t.device(), all);
    }
    let version = t.caps().platform_version;
    let mut all = queries![
        CL_PLATFORM_PROFILE => Text, CL_PLATFORM_VERSION => Text, CL_PLATFORM_NAME => Text, CL_PLATFORM_VENDOR => Text,
        CL_PLATFORM_EXTENSIONS => Text,
    ];
    all.extend(from(version, 2, 1, queries![CL_PLATFORM_HOST_TIMER_RESOLUTION => Sized(8)]));
    let numeric =
        queries![CL_PLATFORM_NUMERIC_VERSION => Sized(4), CL_PLATFORM_EXTENSIONS_WITH_VERSION => Any];
    all.extend(from(version, 3, 0, numeric));
    check(t, p.form, &t.device().platform()?, all)
}

fn of_context(t: &Ctx, p: P) -> Result<()> {
    let (platform, device) = (platform_property(t)?, [t.device()]);
    let (given, devices) = match p.object {
        Object::ContextNullList => (None, Devices::Listed(&device)),
        Object::ContextEmptyList => (Some(&[][..]), Devices::Listed(&device)),
        Object::ContextOfType => {
            (Some(&platform[..]), Devices::OfType(t.caps().kind & !CL_DEVICE_TYPE_DEFAULT))
        }
        _ => (Some(&platform[..]), Devices::Listed(&device)),
    };
    // All forms of the queries ask one context, since some drivers make only five a second.
    static KEPT: Mutex<BTreeMap<Object, Context>> = Mutex::new(BTreeMap::new());
    let context = match lock(&KEPT).entry(p.object) {
        Entry::Occupied(kept) => kept.get().clone(),
        Entry::Vacant(place) => {
            place.insert(object::create_context(given, devices, Notify::Nothing)?).clone()
        }
    };
    let properties = match given {
        // Until then, an empty answer and a lone 0 both stood for no properties.
        None | Some([]) if t.caps().version < Version(3, 0) => Any,
        None => Is(Vec::new()),
        Some(given) => Answer::list(&[given, &[0]].concat()),
    };
    let ids = Vec::from_iter(context.devices().iter().map(|device| device.raw() as usize));
    let all = queries![
        CL_CONTEXT_REFERENCE_COUNT => Sized(4), CL_CONTEXT_NUM_DEVICES => Answer::of(ids.len() as u32),
        CL_CONTEXT_DEVICES => Answer::list(&ids), CL_CONTEXT_PROPERTIES => properties,
    ];
    check(t, p.form, &context, all)
}

fn of_queue(t: &Ctx, p: P) -> Result<()> {
    let (bits, version) = (CL_QUEUE_PROFILING_ENABLE, t.caps().version);
    let (queue, list) = match p.object {
        Object::Queue => (Queue::new(t.context(), bits)?, vec![]),
        _ => (
            Queue::with_properties(t.context(), t.device(), &[(CL_QUEUE_PROPERTIES, bits)])?,
            vec![CL_QUEUE_PROPERTIES.into(), bits, 0],
        ),
    };
    let mut all = queries![
        CL_QUEUE_CONTEXT => Answer::of(t.context().raw() as usize), CL_QUEUE_DEVICE => Answer::of(t.device().raw() as usize),
        CL_QUEUE_REFERENCE_COUNT => Sized(4), CL_QUEUE_PROPERTIES => Answer::of(bits),
    ];
    // Nothing says what a device answers that could have a default queue, but has none.
    if !t.caps().device_enqueue {
        all.extend(from(version, 3, 0, queries![CL_QUEUE_DEVICE_DEFAULT => Sized(WORD)]));
    }
    all.extend(from(version, 3, 0, queries![CL_QUEUE_PROPERTIES_ARRAY => Answer::list(&list)]));
    check(t, p.form, &queue, all)
}

fn of_buffer(t: &Ctx, p: P) -> Result<()> {
    let (context, version, origin) = (t.context(), t.caps().version, t.caps().base_align);
    let (host, mut flags) = (Memory::host(context, &[0_u8; LEN]), CL_MEM_READ_ONLY);
    let parent = Buffer::<u8>::new(context, flags, origin + LEN)?;
    let buffer = match p.object {
        Object::BufferWithList => Buffer::with_properties(context, &[0], flags, LEN)?,
        Object::SubBuffer => parent.sub(flags, origin, LEN)?,
        Object::HostBuffer => {
            flags |= CL_MEM_USE_HOST_PTR;
            Buffer::over(context, flags, &host)?
        }
        _ => Buffer::new(context, flags, LEN)?,
    };
    let only = |object, value: usize| Answer::of(if p.object == object { value } else { 0 });
    let mut all = queries![
        CL_MEM_TYPE => Answer::of(CL_MEM_OBJECT_BUFFER), CL_MEM_FLAGS => Answer::of(flags), CL_MEM_SIZE => Answer::of(LEN),
        CL_MEM_HOST_PTR => only(Object::HostBuffer, host.ptr().raw() as usize), CL_MEM_MAP_COUNT => Sized(4),
        CL_MEM_REFERENCE_COUNT => Sized(4), CL_MEM_CONTEXT => Answer::of(context.raw() as usize),
        CL_MEM_ASSOCIATED_MEMOBJECT => only(Object::SubBuffer, parent.raw() as usize),
        CL_MEM_OFFSET => only(Object::SubBuffer, origin),
    ];
    // With system SVM, any memory of the host may count as SVM.
    let uses_svm = if p.object == Object::HostBuffer { Sized(4) } else { Answer::of(CL_FALSE) };
    all.extend(from(version, 2, 0, queries![CL_MEM_USES_SVM_POINTER => uses_svm]));
    let list: &[u64] = if p.object == Object::BufferWithList { &[0] } else { &[] };
    all.extend(from(version, 3, 0, queries![CL_MEM_PROPERTIES => Answer::list(list)]));
    check(t, p.form, &object::memory_info(&buffer), all)
}

fn of_event(t: &Ctx, p: P) -> Result<()> {
    let queue = Queue::new(t.context(), CL_QUEUE_PROFILING_ENABLE)?;
    let buffer = Buffer::<u8>::new(t.context(), CL_MEM_READ_WRITE, LEN)?;
    let written = queue.enqueue().write(&buffer, 0, &Memory::host(t.context(), &[0; LEN]))?.event();
    written.wait()?;
    if p.object == Object::Profile {
        let mut all = queries![
            CL_PROFILING_COMMAND_QUEUED => Sized(8), CL_PROFILING_COMMAND_SUBMIT => Sized(8),
            CL_PROFILING_COMMAND_START => Sized(8), CL_PROFILING_COMMAND_END => Sized(8),
        ];
        all.extend(from(t.caps().version, 2, 0, queries![CL_PROFILING_COMMAND_COMPLETE => Sized(8)]));
        return check(t, p.form, &object::profile_info(&written), all);
    }
    let user = UserEvent::new(t.context())?;
    let (event, queue, kind, status) = match p.object {
        Object::UserEvent => (&*user, 0, CL_COMMAND_USER, CL_SUBMITTED),
        _ => (&written, queue.raw() as usize, CL_COMMAND_WRITE_BUFFER, CL_COMPLETE),
    };
    let all = queries![
        CL_EVENT_COMMAND_QUEUE => Answer::of(queue), CL_EVENT_CONTEXT => Answer::of(t.context().raw() as usize),
        CL_EVENT_COMMAND_TYPE => Answer::of(kind), CL_EVENT_COMMAND_EXECUTION_STATUS => Answer::of(status),
        CL_EVENT_REFERENCE_COUNT => Sized(4),
    ];
    check(t, p.form, event, all)
}
