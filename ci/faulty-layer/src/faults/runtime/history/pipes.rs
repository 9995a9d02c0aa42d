//! Pipes that take after earlier ones.

use super::prelude::*;

pub fn faults() -> Vec<Fault> {
    vec![
        fault(
            "OpenCL_API#clCreatePipe",
            "history_recycled_pipe_keeps_capacity",
            "A pipe with the packet size of a smaller one that was just released gets its capacity.",
        )
        .recall(
            |now| predecessor(now).filter(|old| old.key[0] == now.key[0] && old.key[1] < now.key[1]),
            |c: &mut CreatePipe, old| c.packets = old.key[1] as u32,
        ),
        fault(
            "OpenCL_API#clCreatePipe",
            "history_second_writer_loses_packets",
            "If two different kernels write a pipe before any reads it, the second one's packets are lost.",
        )
        .hook(|c: Launch| {
            let follows_writer = |own: &Past| {
                let pipe = origin(own.value()).filter(|_| writes_pipe(c.kernel, own))?;
                let (kernel, setting) =
                    steps(|step| step.is::<Launch>() && step.serial > pipe.serial).iter().find_map(|it| {
                        Some((it.object, it.arguments.iter().find(|old| old.value() == pipe.object)?.clone()))
                    })?;
                (kernel != c.kernel && writes_pipe(kernel, &setting)).then(|| (own.clone(), pipe))
            };
            let Some((own, pipe)) = arguments(c.kernel).iter().find_map(follows_writer) else {
                return c.forward();
            };
            let (context, packet_size, packets) = (pipe.owner, pipe.key[0] as u32, pipe.key[1] as u32);
            let memory =
                CreatePipe { context, flags: 0, packet_size, packets, properties: 0, code: Out::NULL }
                    .forward();
            if !fires(memory != 0) {
                return c.forward();
            }
            let code = launch_with(c, &[Step::clone(&own).with(memory.to_ne_bytes().into()).into()]);
            ReleaseMemory { memory }.forward();
            code
        }),
    ]
}

fn writes_pipe(kernel: Handle, setting: &Step) -> bool {
    setting.gives::<CreatePipe>()
        && origin(kernel).is_some()
        && ArgInfo::ask(kernel, setting.key[0] as u32, CL_KERNEL_ARG_ACCESS_QUALIFIER)
            == Some(CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
}
