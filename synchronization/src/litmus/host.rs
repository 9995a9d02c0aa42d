//! The host as one thread of a litmus program: the counterpart of `play` in `frame.cl`.

use super::{
    layout::{COUNTER, Layout},
    program::{Action, Op, Outcome, REGISTERS},
};
use harness::{kits::rendezvous, prelude::*};
use std::{
    hint::black_box,
    sync::atomic::{AtomicU32, Ordering::Relaxed, fence},
    time::{Duration, Instant},
};

/// How long the kernel may take to start.
const START: Duration = Duration::from_millis(100);
/// How long all rendezvous of a launch may take.
const PATIENCE: Duration = Duration::from_millis(20);

fn spread(byte: u8) -> u32 {
    u32::from_ne_bytes([byte; 4])
}

/// Runs `thread` in every instance. `parts` are its accesses in the tested program and in the control.
pub fn play(layout: &Layout, thread: usize, parts: [&[Op]; 2], cells: &[AtomicU32], seen: &[AtomicU32]) {
    let pitch = layout.instances();
    rendezvous::poll(START, || cells[layout.cell(0, COUNTER)].load(Relaxed) > 0);
    let (deadline, mut rng) = (Instant::now() + PATIENCE, Rng::for_case(layout.seed.into(), "host"));
    for instance in 0..pitch {
        let [x, y, z, arrived] = [0, 1, 2, COUNTER].map(|location| &cells[layout.cell(instance, location)]);
        let (ops, delay) = (parts[usize::from(layout.is_control(instance))], rng.below(64));
        let mut registers = Outcome::START.registers.map(spread);
        let mut met = arrived.fetch_add(1, Relaxed) + 1 == layout.threads;
        while !met && Instant::now() < deadline {
            met = (0..1024).any(|_| arrived.load(Relaxed) == layout.threads);
        }
        (0..delay).for_each(|turn| _ = black_box(turn));
        for op in ops {
            if op.guard.is_none_or(|(register, value)| registers[register] == spread(value)) {
                let value = perform(*op, [x, y, z][op.location]);
                op.register.into_iter().for_each(|register| registers[register] = value);
            }
        }
        for register in ops.iter().filter_map(|op| op.register) {
            seen[register * pitch + instance].store(registers[register], Relaxed);
        }
        seen[(REGISTERS + thread) * pitch + instance].store(spread(met.into()), Relaxed);
    }
}

/// Gives the value read, if any. A relaxed access stands in for an ordinary one.
fn perform(op: Op, cell: &AtomicU32) -> u32 {
    let order = op.order.map_or(Relaxed, Order::host);
    match op.action {
        Action::Load => return cell.load(order),
        Action::Exchange(value) => return cell.swap(spread(value), order),
        Action::Add(value) => return cell.fetch_add(spread(value), order),
        Action::Store(value) => cell.store(spread(value), order),
        Action::Fence => fence(order),
    }
    0
}
