//! Calls with a handle that is not valid, or with a list that is missing or that the device cannot take.

use crate::{partition::lists, queue::timers::has_timers, table::Row};
use harness::{
    cl::{
        Context,
        object::{FlawedCall, HandleCall, HandleCall::*, Stray},
    },
    device::Query,
    kits::misuse::Misuse,
    prelude::*,
};

const WAYS: [Row<[isize; 2]>; 3] = [
    Row("equally", [CL_DEVICE_PARTITION_EQUALLY, 1]),
    Row("counts", [CL_DEVICE_PARTITION_BY_COUNTS, 1]),
    Row(
        "domain",
        [CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE as isize],
    ),
];

axis! { enum Handle { Null = "null", OtherKind = "other_kind", Foreign = "foreign" } }
params! { struct P { call: HandleCall, handle: Handle } }
params! { struct Flawed { mistake: FlawedCall } }
params! { struct Unlisted { way: Row<[isize; 2]> = WAYS } }
params! { struct Marker { mistake: Misuse } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "object_handle_errors",
            "A handle that is not valid is refused with the error of its kind.",
        )
        .of_misuse()
        .spec("OpenCL_API#clGetDeviceInfo")
        .keep(|p| match p.handle {
            // What these two make of NULL is up to the implementation.
            Handle::Null => p.call > PlatformDevices,
            Handle::OtherKind => p.call <= HostTimer,
            Handle::Foreign => (QueueOfDevice..=DefaultOfDevice).contains(&p.call),
        })
        .needs(|p| {
            let version = match p.call {
                ListedQueueOfDevice | ListedQueueOfContext => Need::opencl(2, 0),
                Timers | HostTimer | DefaultOfContext | DefaultOfDevice | DefaultOfQueue => {
                    Need::opencl(2, 1)
                }
                ContextDestructor => Need::opencl(3, 0),
                _ => Need::nothing(),
            };
            version
                & Need::wrong_objects().when(p.handle == Handle::OtherKind)
                & Need::halves().when(p.handle == Handle::Foreign)
        })
        // A loader refuses NULL as a first handle by itself.
        .company(|p| {
            let is_later = (QueueOfDevice..=DefaultOfDevice).contains(&p.call) || p.call == DefaultOfQueue;
            if is_later || p.handle != Handle::Null { Company::Isolated } else { Company::Any }
        })
        .cost(|_| 2)
        .run(stray);
    suite
        .test::<Flawed>(
            "object_list_errors",
            "A call without a list, a count or a function that it needs is refused.",
        )
        .of_misuse()
        .spec("OpenCL_API#clCreateContext")
        .also_checks(&["OpenCL_API#clGetPlatformIDs"])
        .needs(|p| match p.mistake {
            FlawedCall::DestructorWithoutFunction => Need::opencl(3, 0),
            // Any other device must refuse every partition, and may give the error of that.
            FlawedCall::PartitionWithoutProperties | FlawedCall::PartitionWithoutRoom => {
                lists(CL_DEVICE_PARTITION_EQUALLY)
            }
            _ => Need::nothing(),
        })
        .company(|p| {
            if p.mistake < FlawedCall::DestructorWithoutFunction { Company::Any } else { Company::Isolated }
        })
        .cost(|_| 2)
        .run(|t, p| t.expect_error(p.mistake.name(), p.mistake.make(t.context()), &[CL_INVALID_VALUE]));
    suite
        .test::<Unlisted>(
            "device_unlisted_partition",
            "A way to partition that the device does not list is refused.",
        )
        .of_misuse()
        .spec("OpenCL_API#clCreateSubDevices")
        .needs(|p| {
            let lacks = Need::asking("a device that lacks this way to partition", move |device| {
                Some(
                    !device
                        .list::<isize>(Query::Device(CL_DEVICE_PARTITION_PROPERTIES))?
                        .contains(&p.way.1[0]),
                )
            });
            lacks.condition()
        })
        .isolated()
        .cost(|_| 2)
        .run(|t, p| {
            let result = t.device().partition_into(&p.way.1, t.caps().compute_units + 1);
            t.expect_error("an unlisted way", result, &[CL_INVALID_VALUE])
        });
    suite
        .test::<Marker>("queue_marker_errors", "A marker that is refused gives no event.")
        .of_misuse()
        .spec("OpenCL_API#clEnqueueMarkerWithWaitList")
        .isolated()
        .cost(|_| 2)
        .run(|t, p| p.mistake.expect_refused(t, t.queue().enqueue(), |it| it.marker_or_no_event().map(drop)));
}

fn stray(t: &Ctx, p: P) -> Result<()> {
    let mut codes = vec![match p.call {
        call if call < DeviceQuery => CL_INVALID_PLATFORM,
        call if call < ContextQuery => CL_INVALID_DEVICE,
        call if call < QueueQuery => CL_INVALID_CONTEXT,
        call if call < MemoryQuery => CL_INVALID_COMMAND_QUEUE,
        call if call < KernelQuery => CL_INVALID_MEM_OBJECT,
        _ => CL_INVALID_KERNEL,
    }];
    if matches!(p.call, DefaultOfContext | DefaultOfDevice | DefaultOfQueue) {
        // The queue is on the host, and the device may have no default that can be replaced.
        codes.extend((p.call != DefaultOfQueue).then_some(CL_INVALID_COMMAND_QUEUE));
        codes.push(CL_INVALID_OPERATION);
    }
    if matches!(p.call, Timers | HostTimer) && t.probe(has_timers) == Some(false) {
        codes.push(CL_INVALID_OPERATION);
    }
    let refuse = |stray, queue: &Queue| {
        t.expect_error("a handle that is not valid", p.call.make(stray, queue), &codes)
    };
    match p.handle {
        Handle::Null => refuse(Stray::Null, t.queue()),
        Handle::OtherKind => refuse(Stray::OtherKind, t.queue()),
        Handle::Foreign => {
            let [own, other] = t.halves()?;
            refuse(Stray::Foreign(other.device()), &Queue::new(&Context::new(&[own.device()])?, 0)?)
        }
    }
}
