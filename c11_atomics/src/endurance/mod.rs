//! Long races of read-modify-writes in every scope and place, with as many groups as the device has compute units.

mod balance;
pub mod race;

use crate::{
    case::{Case, Place, Prefix, Team, Via},
    launch::{self, Effort, NEVER_MET},
    matrix::on_device,
    op::Op::{self, *},
    script::{Crowd, MOST_REGIONS},
    types::Ty,
};
use harness::{
    kits::atomic::MOST_LOOP_ROUNDS,
    prelude::*,
    suite::{Params, Test},
};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

/// The calls of each thread, unless `--iterations` says otherwise.
const CALLS: u32 = 256;
/// Launches grow from the fewest calls to the most for as long as they are quick, which keeps each far below a
/// watchdog's limit. All are even, since every second call may undo the first.
const FEWEST: u32 = 4;
const MOST: u32 = 1024;
const QUICK: Duration = Duration::from_millis(50);
/// After so many slow launches of the fewest calls, the device is taken for a simulator.
const MOST_SLOW: u32 = 5;
const _: () = assert!(Effort::LONG.patience + MOST <= MOST_LOOP_ROUNDS);

params! {
    struct P {
        op: Op = [Exchange, Strong, Weak, Add, Sub, OrAnd, Xor, Min, Max],
        ty: Ty = Ty::FIXED,
        order: Order = [Order::Relaxed, Order::SeqCst],
        scope: Scope,
        place: Place,
        via: Via,
    }
}

params! {
    struct Legacy {
        op: Op = [Exchange, Strong, Add, Sub, Inc, Dec, OrAnd, Xor, Min, Max],
        ty: Ty = Ty::FIXED,
        prefix: Prefix,
        among: Scope = [Scope::WorkGroup, Scope::Device],
        place: Place = [Place::Global, Place::Local, Place::KernelScope],
        via: Via = [Via::Inline, Via::Function],
    }
}

fn case(P { op, ty, order, scope, place, via }: P) -> Case {
    Case { ty, order: Some(order), scope: Some(scope), place, via, endures: true, ..Case::of(op) }
        .with_failure()
}

fn legacy(Legacy { op, ty, prefix, among, place, via }: Legacy) -> Case {
    Case { legacy: Some(prefix), ..case(P { op, ty, order: Order::Relaxed, scope: among, place, via }) }
}

pub fn register(suite: &mut Suite) {
    let description = "The calls of a long race act one at a time, in every scope and place.";
    test(suite, "atomic_endurance", description, case)
        .spec("OpenCL_API#memory-ordering-rules")
        // The host's races are those of `svm_atomic_contention`.
        .keep(|p| case(p).exists() && !case(p).has_host())
        .keep(|p| {
            p.ty == Ty::UINT || p.via == Via::Inline && (p.order == Order::Relaxed || p.ty == Ty::ULONG)
        })
        .keep(|p| p.ty == Ty::UINT || p.scope != Scope::AllDevices)
        .also_wimpy(|p| {
            let is_basic = (p.ty, p.order, p.scope) == (Ty::UINT, Order::Relaxed, Scope::WorkGroup);
            is_basic && p.via == Via::Inline && matches!(p.place, Place::Global | Place::Local)
        })
        .run(|t, p| run(t, case(p)));
    let description = "The calls of a long race with an OpenCL 1.x function act one at a time.";
    test(suite, "atomic_endurance_1x", description, legacy)
        .spec("OpenCL_C#atomic-legacy")
        .keep(|p| legacy(p).is_listed_in_1x())
        .run(|t, p| run(t, legacy(p)));
}

fn test<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: fn(P) -> Case,
) -> Test<'s, P> {
    // Some drivers miscompile a switch of about 80 arms, and such a kernel may then never end.
    on_device(suite, name, description, case)
        .batch(64)
        .company(move |p| case(p).company_in_a_race())
        .cost(|_| 25)
}

fn run(t: &Ctx, case: Case) -> Result<()> {
    let (switches, kernel, mut rng) = (&t.settings().atomics, t.kernel()?, t.rng());
    let case = case.switched(switches);
    let crowd = crowd(t, case, t.max_group_size(&kernel)?);
    let can_meet = case.team() == Team::Device && crowd.groups > 1;
    let Effort { patience, spare_launches: mut spare, .. } = Effort::LONG;
    let wanted = switches.iterations.unwrap_or(CALLS);
    let (mut size, mut made, mut slow, mut overlapped) = (FEWEST, 0_u32, 0, false);
    while slow < MOST_SLOW && (made < wanted || can_meet && !overlapped && spare > 0) {
        spare -= u32::from(made >= wanted);
        let calls = size.min(if made < wanted { wanted - made } else { CALLS }).next_multiple_of(2);
        let (script, start) = (Arc::new(race::script(case, crowd, &mut rng)), Instant::now());
        let ((log, memory), met) =
            launch::launch(t, &kernel, &script, calls, if can_meet { patience } else { 0 })?;
        if start.elapsed() < QUICK {
            size = MOST.min(4 * size);
        }
        let verdicts = balance::judge(&script, &log, &memory)?;
        overlapped |= verdicts.interleaved && (met || !can_meet);
        launch::report(t, &script, &log, verdicts)?;
        (made, slow) = (made.saturating_add(calls), slow + u32::from(size == FEWEST));
        t.still_alive();
    }
    t.note("calls", crowd.items() as u64 * u64::from(made));
    t.overlapped(overlapped);
    if made < wanted {
        t.warn("the device is too slow for a long race");
    } else if can_meet && !overlapped {
        t.warn(NEVER_MET);
    }
    Ok(())
}

fn crowd(t: &Ctx, case: Case, most_per_group: usize) -> Crowd {
    let threads = t.settings().atomics.max_device_threads.map_or(usize::MAX, |most| most as usize);
    let wanted = match case.team() {
        Team::SubGroup => 64,
        Team::Group => 1024,
        // Such a call is often a loop of compare-exchanges, whose time grows with the square of its rivals.
        Team::Device if case.ty.is_float() => 32,
        Team::Device => 256,
    };
    let group_size = most_per_group.min(threads).min(wanted);
    let groups = t.caps().compute_units.max(4);
    let groups = match case.team() {
        Team::Device => groups.min(threads / group_size),
        _ if case.place == Place::ProgramScope => groups.min(MOST_REGIONS),
        _ => groups,
    };
    Crowd { groups, group_size, regions: if case.team() == Team::Device { 1 } else { groups }, host_rows: 0 }
}
