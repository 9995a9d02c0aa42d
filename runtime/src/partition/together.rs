//! Many queues or devices that take turns on one buffer.

use super::create::{WAYS, Way};
use crate::{program::answer::logged, table::Row};
use harness::{
    cl::{Build, Context, Device, Program, SubDevice},
    prelude::*,
};

const SOURCE: &str = "kernel void triple(global uint *all) { all[get_global_id(0)] *= 3; }
kernel void count(global uint *all) { all[get_global_id(0)] += 1; }\n";
const ROUNDS: usize = 2;

axis! { enum Members { One = "one", All = "all" } }
params! { struct Roots { devices: Members } }
params! { struct Parts { way: Row<Way> = WAYS, with_parent: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Roots>(
            "devices_take_turns",
            "A hundred queues of a device, or all devices of a platform, share a buffer.",
        )
        .spec("OpenCL_API#_shared_opencl_objects")
        .needs(|_| Need::compiler())
        .isolated()
        .cost(|_| 500)
        .run(|t, p| {
            let mut devices = vec![t.device()];
            if p.devices == Members::All {
                devices.extend(super::pair::peers(t)?);
            }
            take_turns(t, &devices, None, if p.devices == Members::One { 100 } else { 2 * devices.len() })
        });
    suite
        .test::<Parts>(
            "sub_device_take_turns",
            "All parts of a partition, and the parts of one, share a buffer.",
        )
        .spec("OpenCL_API#clCreateSubDevices")
        .keep(|p| gives_several(p.way))
        .needs(|p| p.way.1.need())
        .isolated()
        .timeout(20)
        .cost(|_| 400)
        .run(|t, p| {
            let share = |parent: Device, parts: &[SubDevice]| {
                let devices = Vec::from_iter(parts.iter().map(SubDevice::device));
                take_turns(t, &devices, p.with_parent.then_some(parent), devices.len())
            };
            let parts =
                p.way.1.split(t.device())?.ok_or_else(|| t.skip("this does not divide the device"))?;
            share(t.device(), &parts)?;
            for Row(_, way) in WAYS.into_iter().filter(|&way| gives_several(way)) {
                if let Some(inner) = way.split(parts[0].device())? {
                    share(parts[0].device(), &inner)?;
                }
            }
            Ok(())
        });
}

fn gives_several(Row(name, way): Row<Way>) -> bool {
    matches!(way, Way::Domain(_)) || ["equally_smallest", "counts_uneven"].contains(&name)
}

/// A `parent` joins the context and gets no queue, but the program is built for it alone.
fn take_turns(t: &Ctx, devices: &[Device], parent: Option<Device>, queue_count: usize) -> Result<()> {
    let context = Context::new(&[devices, parent.as_slice()].concat())?;
    let program = Program::from_text(&context, SOURCE)?;
    logged(t, &program, Build::default().on(parent.as_slice()).build(&program))?;
    let (kernels, mut rng) = ([program.kernel("triple")?, program.kernel("count")?], t.rng());
    let mut values = rng.vec::<u32>(512);
    let buffer = Buffer::from_slice(&context, CL_MEM_READ_WRITE, &values)?;
    kernels.iter().try_for_each(|kernel| kernel.set_args(&[&buffer]))?;
    let mut queues = Vec::new();
    for &device in devices.iter().cycle().take(queue_count) {
        match Queue::on(&context, device, 0) {
            Err(error) if queues.len() >= devices.len() && crate::limit::LACKS.contains(&error.code) => {
                t.warn(format_args!("the driver has resources for only {} queues", queues.len()));
                break;
            }
            queue => queues.push(queue?),
        }
    }
    for queue in queues.iter().cycle().take(ROUNDS * queues.len()) {
        let chosen = rng.below(kernels.len());
        queue.enqueue().kernel(&kernels[chosen], &Range::new(&[values.len()]))?;
        queue.finish()?;
        t.still_alive();
        for value in &mut values {
            *value = [value.wrapping_mul(3), value.wrapping_add(1)][chosen];
        }
    }
    queues.iter().try_for_each(|queue| t.expect_slice("the values", &buffer.read(queue)?, &values))
}
