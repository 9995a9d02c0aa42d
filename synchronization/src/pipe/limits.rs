//! Pipes at the limits that the device reports.

use super::{
    needs_pipes_in_kernels,
    packet::Packet,
    rig::{Rig, with_ends},
};
use harness::{cl::Pipe, prelude::*};

const MOST_BYTES: usize = 64 << 10;
const MOST_PIPES: usize = 64;

axis! { enum Limit { PacketSize = "packet_size", Arguments = "arguments" } }

params! { struct P { limit: Limit } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "pipe_limits",
            "The largest packets and the most pipes that the device reports can be used.",
        )
        .spec("OpenCL_API#clCreatePipe")
        .needs(|_| needs_pipes_in_kernels())
        .cost(|_| 400)
        .run(|t, p| if p.limit == Limit::PacketSize { largest_packets(t) } else { most_pipes(t) });
}

/// The limit, which is at least `least`, but no more than `most`.
fn limit(t: &Ctx, query: u32, least: usize, most: usize) -> Result<usize> {
    let limit = t.device().info::<u32>(query)? as usize;
    let is_enough = t.expect(limit >= least, format_args!("the limit is too low: {limit} is under {least}"));
    t.go_on(is_enough.impact(Impact::Query))?;
    Ok(limit.clamp(1, most))
}

fn largest_packets(t: &Ctx) -> Result<()> {
    // `pipe_reservations` uses this limit.
    limit(t, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1, 1)?;
    let packet = Packet::Bytes(limit(t, CL_DEVICE_PIPE_MAX_PACKET_SIZE, 1024, MOST_BYTES)?);
    let (program, packets) = (t.build(&with_ends(packet, ""))?, packet.draw(&mut t.rng(), 33));
    let rig = Rig::with_kernels(t, packet, packets.len(), |name| Ok(program.kernel(name)?))?;
    rig.fill(&packets)?;
    rig.holds(&packets)
}

/// One kernel writes a packet to each pipe, and another reads them all.
fn most_pipes(t: &Ctx) -> Result<()> {
    // A pipe counts as a pointer, and one more is the buffer.
    let fitting = t.device().info::<usize>(CL_DEVICE_MAX_PARAMETER_SIZE)? / 8 - 1;
    let count = limit(t, CL_DEVICE_MAX_PIPE_ARGS, 16, MOST_PIPES.min(fitting))?;
    let kernel = |verb: &str| {
        let pipes = String::from_iter((0..count).map(|n| format!(", {verb}_only pipe uint p{n}")));
        let calls = String::from_iter((0..count).map(|n| format!("    {verb}_pipe(p{n}, packets + {n});\n")));
        format!("kernel void SYM({verb}_all)(global uint *packets{pipes}) {{\n{calls}}}\n")
    };
    let program = t.build(&Unit::new(kernel("write") + &kernel("read")))?;
    let pipes = (0..count).map(|_| Pipe::new(t.context(), 4, 1)).collect::<Result<Vec<_>, _>>()?;
    let values = t.rng().vec::<u32>(count);
    let (from, to) = (t.buffer(&values)?, t.poisoned_buffer::<u32>(count)?);
    for (name, packets) in [("write_all", &from), ("read_all", &to)] {
        let args = Vec::from_iter([packets as &dyn Arg].into_iter().chain(pipes.iter().map(|it| it as _)));
        t.launch(&program.kernel(name)?, &Range::groups(1, 1), &args)?;
    }
    t.expect_contents("the packet of each pipe", &to, &values)
}
