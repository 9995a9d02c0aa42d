//! The one runner of all litmus cases: launches until the threads have met often enough, then judges.

use super::{
    case::{Case, Dialect, Place},
    host,
    layout::{self, Launch, SCRATCH_ROWS, Stage},
    program::{Outcome, REGISTERS},
    shapes::Shape,
    stress::{Rate, Stress, Tuner},
    tally::{Tally, decode},
    variant,
};
use harness::{cl::Local, kits::atomic::ACROSS_GROUPS, prelude::*};
use std::array;

const MAX_LAUNCHES: usize = 24;
/// The meetings after which a case has done enough.
const ENOUGH: u64 = 5000;
/// Threads that take turns on one core meet once per time slice, so a few meetings prove nothing.
const OVERLAP: u64 = 100;

pub fn run(t: &Ctx, shape: &Shape, case: Case, dialect: Dialect) -> Result<()> {
    let (kernel, mut rng, threads) = (t.kernel()?, t.rng(), shape.threads.len());
    let max_group = t.max_group_size(&kernel)?;
    if max_group < threads && !case.scope().spans_groups() {
        return Err(t.skip(format!("needs groups of {threads} work-items")));
    }
    let mut tallies = [case.program(shape), variant::control(shape)].map(Tally::new);
    // An outcome is weak if the tested program forbids it. The 1.x functions have no order, so seq_cst stands in.
    let seq_cst =
        (dialect == Dialect::Legacy).then(|| Tally::new(variant::program(shape, Order::SeqCst, case.by)));
    let (stage, mut tuner) = (Stage { case, dialect, threads, caps: t.caps(), max_group }, Tuner::default());
    // The control of a coherence shape has its accesses swapped in the source, which shows nothing of the device.
    let can_reorder = !shape.has_one_location();
    // With the 1.x functions, the tested program of any other shape is as relaxed as its control.
    let relaxed = if dialect == Dialect::Legacy && can_reorder { 0..2 } else { 1..2 };
    let mut so_far = Rate::default();
    for _ in 0..MAX_LAUNCHES {
        let stress = tuner.best().unwrap_or_else(|| Stress::draw(case, &mut rng));
        launch(t, case, &kernel, &stage.launch(stress, &mut rng), &mut tallies)?;
        t.still_alive();
        let (strict, relaxed) = (seq_cst.as_ref().unwrap_or(&tallies[0]), &tallies[relaxed.clone()]);
        let now = Rate {
            weak: relaxed.iter().map(|tally| tally.forbidden_to(strict)).sum(),
            instances: relaxed.iter().map(Tally::total).sum(),
        };
        let weak = if can_reorder { now.weak - so_far.weak } else { 0 };
        tuner.record(stress, Rate { weak, instances: now.instances - so_far.instances });
        so_far = now;
        let met = tallies[0].met;
        let is_hopeless = met < OVERLAP && !layout::expects_overlap(case, threads, t.caps());
        if is_hopeless || (tuner.is_done() && met >= ENOUGH) {
            break;
        }
    }
    match so_far.weak {
        0 => t.note("control", format!("no weak outcome in {} instances", so_far.instances)),
        _ if can_reorder => t.note("control", format!("a weak outcome in {so_far} instances")),
        _ => t.note("control", format!("its swapped accesses showed in {so_far} instances")),
    }
    if let Some([before, after]) = tuner.gain() {
        t.note(
            "tuning",
            format!("the control was weak in {before} instances before it, and in {after} after"),
        );
    }
    if can_reorder && dialect == Dialect::C11 {
        t.control_was_live(so_far.weak > 0);
    }
    report(t, &tallies, dialect)
}

fn launch(
    t: &Ctx,
    case: Case,
    kernel: &Kernel,
    Launch { layout, range, places }: &Launch,
    tallies: &mut [Tally; 2],
) -> Result<()> {
    let (size, pitch, threads) = (case.ty.size(), layout.instances(), layout.threads as usize);
    let cells = t.store(case.storage(), &vec![0_u8; layout.cells() * size])?;
    // A row per register, and then one per thread that says whether it met the others.
    let seen = t.store(case.storage(), &t.poison::<u8>((REGISTERS + threads) * pitch * size))?;
    let scratch = t.buffer(&vec![0_u32; SCRATCH_ROWS * layout.scratch_pitch as usize])?;
    let local = Local(size * if case.memory == Place::Local { layout.cells_per_set as usize } else { 1 });
    let (description, places) = (t.buffer(&[*layout])?, t.buffer(places)?);
    t.launch(kernel, range, &[&description, &places, &cells, &seen, &scratch, &local])?;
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

fn report(t: &Ctx, [tested, control]: &[Tally; 2], dialect: Dialect) -> Result<()> {
    t.histogram("outcomes", tested.bars(control));
    t.histogram("control", control.bars(tested));
    t.note("overlap", format!("the threads met in {} of {} instances", tested.met, tested.total()));
    t.note("interleaved", tested.interleaved());
    t.overlapped(tested.met >= OVERLAP);
    let (of_program, of_control) =
        (t.check(tested.verdict("the program")), t.check(control.verdict("the relaxed control")));
    if dialect == Dialect::Legacy {
        t.advise(ACROSS_GROUPS, of_program.and(of_control))?;
    } else {
        t.go_on(of_program.named("forbidden outcome"))?;
        of_control.named("forbidden outcome of the control")?;
    }
    if tested.met < OVERLAP {
        t.warn("the threads did not overlap, so no reordering could have shown");
    }
    Ok(())
}
