//! The one runner of all litmus cases: launches until the threads have met often enough, then judges.

use super::{
    case::{Case, Place},
    host,
    layout::{self, Layout, SCRATCH_ROWS},
    program::{Outcome, REGISTERS},
    shapes::Shape,
    tally::{Tally, decode},
    variant,
};
use harness::{cl::Local, prelude::*};
use std::array;

/// Each launch draws another layout and stress.
const MIN_LAUNCHES: usize = 8;
const MAX_LAUNCHES: usize = 24;
/// The meetings after which a case has done enough.
const ENOUGH: u64 = 5000;
/// Threads that take turns on one core meet once per time slice, so a few meetings prove nothing.
const OVERLAP: u64 = 100;

pub fn run(t: &Ctx, shape: &Shape, case: Case) -> Result<()> {
    let (kernel, mut rng, threads) = (t.kernel()?, t.rng(), shape.threads.len());
    let max_group = t.max_group_size(&kernel)?;
    if max_group < threads && !case.scope().spans_groups() {
        return Err(t.skip(format!("needs groups of {threads} work-items")));
    }
    let mut tallies = [case.program(shape), variant::control(shape)].map(Tally::new);
    for launches in 1..=MAX_LAUNCHES {
        let (layout, range) = Layout::draw(case, threads, t.caps(), max_group, &mut rng);
        launch(t, case, &kernel, (&layout, &range), &mut tallies)?;
        t.still_alive();
        let met = tallies[0].met;
        let is_hopeless = met < OVERLAP && !layout::expects_overlap(case, threads, t.caps());
        if is_hopeless || (launches >= MIN_LAUNCHES && met >= ENOUGH) {
            break;
        }
    }
    report(t, &tallies)
}

fn launch(
    t: &Ctx,
    case: Case,
    kernel: &Kernel,
    (layout, range): (&Layout, &Range),
    tallies: &mut [Tally; 2],
) -> Result<()> {
    let (size, pitch, threads) = (case.ty.size(), layout.instances(), layout.threads as usize);
    let cells = t.store(case.storage(), &vec![0_u8; layout.cells() * size])?;
    // A row per register, and then one per thread that says whether it met the others.
    let seen = t.store(case.storage(), &t.poison::<u8>((REGISTERS + threads) * pitch * size))?;
    let scratch = t.buffer(&vec![0_u32; SCRATCH_ROWS * layout.scratch_pitch as usize])?;
    let local = Local(size * if case.memory == Place::Local { layout.cells_per_set as usize } else { 1 });
    let description = t.buffer(&[*layout])?;
    t.launch(kernel, range, &[&description, &cells, &seen, &scratch, &local])?;
    if let Some(thread) = case.host_thread(threads) {
        t.queue().flush()?;
        let parts = tallies.each_ref().map(|tally| &tally.program[thread][..]);
        host::play(layout, thread, parts, cells.memory().atomics_u32(), seen.memory().atomics_u32());
    }
    let (cells, seen) = (t.read(&cells)?, t.read(&seen)?);
    for instance in 0..pitch {
        let row = |row: usize| decode(&seen[(row * pitch + instance) * size..][..size]);
        let memory =
            array::from_fn(|location| decode(&cells[layout.cell(instance, location) * size..][..size]));
        let met = (0..threads).all(|thread| row(REGISTERS + thread) == 1);
        let outcome = Outcome { registers: array::from_fn(row), memory };
        tallies[usize::from(layout.is_control(instance))].add(outcome, met);
    }
    Ok(())
}

fn report(t: &Ctx, [tested, control]: &[Tally; 2]) -> Result<()> {
    t.histogram("outcomes", tested.bars(control));
    t.histogram("control", control.bars(tested));
    t.note("overlap", format!("the threads met in {} of {} instances", tested.met, tested.total()));
    t.note("interleaved", tested.interleaved());
    match control.forbidden_to(tested) {
        0 => t.note("control", format!("no weak outcome in {} instances", control.total())),
        weak => t.note("control", format!("a weak outcome in {weak} of {} instances", control.total())),
    }
    t.go_on(t.check(tested.verdict("the program")).named("forbidden outcome"))?;
    t.check(control.verdict("the relaxed control")).named("forbidden outcome of the control")?;
    if tested.met < OVERLAP {
        t.warn("the threads did not overlap, so no reordering could have shown");
    }
    Ok(())
}
