//! Pipes, on the host and in kernels.

use crate::faults::prelude::*;

const HOST: Topic = Synchronization.topic("OpenCL_API#clCreatePipe", &["pipe*"]);
const KERNEL: Topic = Synchronization.topic("OpenCL_C#pipe-functions", &["pipe*"]);

pub fn faults() -> Vec<Fault> {
    vec![
        HOST.fault("pipe_one_packet_short", "A pipe holds one packet less than its capacity.")
            .alter(|c: &CreatePipe| c.packets > 1, |c| c.packets -= 1),
        HOST.fault("pipe_capacity_power_of_two", "A pipe's capacity is rounded up to a power of two.")
            .alter(|c: &CreatePipe| c.packets > 0 && !c.packets.is_power_of_two(), |c| {
                c.packets = c.packets.next_power_of_two();
            }),
        HOST.fault("pipe_accepts_properties", "A list of properties is ignored.")
            .alter(|c: &CreatePipe| c.properties != 0, |c| c.properties = 0),
        HOST.fault("pipe_refuses_largest_packets", "Packets of 1,024 bytes are refused.")
            .withhold(CL_INVALID_PIPE_SIZE, |c: &CreatePipe| c.code, |c| c.packet_size == 1024),
        KERNEL
            .fault("pipe_counts_one_less", "`get_pipe_num_packets` leaves out one packet of several.")
            .wrap(OPAQUE, "get_pipe_num_packets", "1", "$real - ($real > 1)"),
        KERNEL
            .fault("pipe_group_reserves_one_more", "A work-group reserves one packet too many for reading.")
            .define("#define work_group_reserve_read_pipe(p, n) work_group_reserve_read_pipe(p, ({ CLV_MARK(1); n; }) + 1)\n"),
    ]
}
