//! Memory and events that pass between two devices.

use super::pair::{Kind, Pair};
use crate::program::answer::{Variant, logged, variants};
use harness::{cl::Program, prelude::*};

const SOURCE: &str = "kernel void advance(global uint *all, uint by) { all[get_global_id(0)] = all[get_global_id(0)] * 3 + by; }\n";
const ROUNDS: u32 = 6;

// How the turn passes to the other device. With `halves` there are no turns: each has its own sub-buffer.
axis! {
    enum Handover {
        Finish = "finish", Event = "event", Barrier = "barrier", Migrate = "migrate", Copy = "copy", Map = "map",
        Halves = "halves",
    }
}
params! { struct P { devices: Kind, handover: Variant<Handover> = variants(Handover::ALL, Handover::name) } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "devices_memory",
            "Each device sees what the other wrote before the command that it waits for.",
        )
        .spec("OpenCL_API#_shared_opencl_objects")
        .needs(|p| Need::compiler() & p.devices.need())
        .also_wimpy(|p| p.devices == Kind::Siblings)
        .isolated()
        .timeout(20)
        .cost(|_| 300)
        .run(pass);
}

fn pass(t: &Ctx, p: P) -> Result<()> {
    let pair = Pair::new(t, p.devices)?;
    let queues = pair.queues()?;
    let context = queues[0].context();
    let program = Program::from_text(context, SOURCE)?;
    logged(t, &program, program.build(""))?;
    let kernel = program.kernel("advance")?;
    // A multiple of the alignment, in bits, so that the second half may be a sub-buffer on both devices.
    let [first, second] = pair.devices.map(|device| device.info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN));
    let half = first?.max(second?).max(1024) as usize;
    let mut values = t.rng().vec::<u32>(2 * half);
    let mut buffer = Buffer::from_slice(context, CL_MEM_READ_WRITE, &values)?;
    let halves =
        (p.handover.1 == Handover::Halves).then(|| [0, half].map(|origin| buffer.sub(0, origin, half)));
    let halves = halves.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
    let mut last = queues[1].enqueue().marker()?.event();
    queues[1].flush()?;
    for round in 0..ROUNDS {
        let side = round as usize % 2;
        let queue = &queues[side];
        let after = || queue.enqueue().after(&[&last]);
        let mut launch = queue.enqueue();
        match p.handover.1 {
            Handover::Finish => queues[1 - side].finish()?,
            Handover::Event => launch = after(),
            Handover::Barrier => drop(after().barrier()?),
            Handover::Migrate => drop(after().migrate(&[&buffer], 0)?),
            Handover::Copy => {
                let next = Buffer::new(context, CL_MEM_READ_WRITE, values.len())?;
                after().copy((&buffer, 0), (&next, 0), values.len())?;
                buffer = next;
            }
            Handover::Map => {
                let (mapping, _) =
                    after().blocking(true).map(&buffer, CL_MAP_READ | CL_MAP_WRITE, 0, values.len())?;
                t.go_on(t.expect_slice("the mapped values", &mapping.load(), &values))?;
                values.reverse();
                mapping.store(0, &values);
                queue.enqueue().unmap(mapping)?;
            }
            Handover::Halves => {}
        }
        let (target, origin) = halves.get(side).map_or((&buffer, 0), |part| (part, side * half));
        kernel.set_args(&[target, &round])?;
        last = launch.kernel(&kernel, &Range::new(&[target.len()]))?.event();
        queue.flush()?;
        for value in &mut values[origin..][..target.len()] {
            *value = value.wrapping_mul(3).wrapping_add(round);
        }
    }
    last.wait()?;
    queues[0].finish()?;
    t.expect_answer("CL_EVENT_COMMAND_QUEUE", last.info(CL_EVENT_COMMAND_QUEUE), queues[1].raw() as usize)?;
    t.expect_slice("the values", &buffer.read(&queues[0])?, &values)
}
