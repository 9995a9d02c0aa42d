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
    prelude::*,
    suite::{Params, Test},
};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

/// The calls of each thread in the successive launches. They are even, since every second call may undo the first.
const CALLS: [u32; 3] = [2, 6, 248];
/// A device that takes longer over the second launch is a simulator, and is spared the third.
const SLOW: Duration = Duration::from_millis(100);

params! {
    struct P {
        op: Op = [Exchange, Strong, Weak, Add, Sub, OrAnd, Xor, Min, Max],
        ty: Ty = Ty::FIXED,
        order: Order = [Order::Relaxed, Order::SeqCst],
        scope: Scope = [Scope::SubGroup, Scope::WorkGroup, Scope::Device, Scope::AllSvmDevices],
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
    let description = "Millions of racing calls act one at a time, in every scope and place.";
    test(suite, "atomic_endurance", description, case)
        .spec("OpenCL_API#memory-ordering-rules")
        // The host's races are those of `svm_atomic_contention`.
        .keep(|p| case(p).exists() && !case(p).has_host())
        .keep(|p| {
            p.ty == Ty::UINT || p.via == Via::Inline && (p.order == Order::Relaxed || p.ty == Ty::ULONG)
        })
        .also_wimpy(|p| {
            let is_basic = (p.ty, p.order, p.scope) == (Ty::UINT, Order::Relaxed, Scope::WorkGroup);
            is_basic && p.via == Via::Inline && matches!(p.place, Place::Global | Place::Local)
        })
        .run(|t, p| run(t, case(p)));
    let description = "Millions of racing calls of an OpenCL 1.x function act one at a time.";
    test(suite, "atomic_endurance_1x", description, legacy)
        .spec("OpenCL_C#atomic-legacy")
        .keep(|p| legacy(p).exists_in_1x(p.prefix) && (p.among == Scope::WorkGroup || !p.place.is_local()))
        .run(|t, p| run(t, legacy(p)));
}

fn test<'s, P: Params>(
    suite: &'s mut Suite,
    name: &str,
    description: &str,
    case: fn(P) -> Case,
) -> Test<'s, P> {
    on_device(suite, name, description, case).company(move |p| case(p).company_in_a_race()).cost(|_| 25)
}

fn run(t: &Ctx, case: Case) -> Result<()> {
    let (case, kernel, mut rng) = (case.switched(&t.settings().atomics), t.kernel()?, t.rng());
    let crowd = crowd(t, case, t.max_group_size(&kernel)?);
    let spans_groups = case.team() == Team::Device;
    let patience = if spans_groups { Effort::INSISTENT.patience } else { 0 };
    let (mut made, mut overlapped) = (0, false);
    let spare = [CALLS[2]; Effort::INSISTENT.spare_launches as usize];
    for (index, calls) in CALLS.into_iter().chain(spare).enumerate() {
        let (script, start) = (Arc::new(race::script(case, crowd, &mut rng)), Instant::now());
        // Only the long launches are worth a wait for company.
        let ((log, memory), met) =
            launch::launch(t, &kernel, &script, calls, if index < 2 { 0 } else { patience })?;
        let is_slow = index == 1 && start.elapsed() > SLOW;
        launch::report(t, case, balance::judge(&script, &log, &memory)?)?;
        made += crowd.items() * calls as usize;
        overlapped = balance::interleaved(&log) && (met || !spans_groups);
        t.still_alive();
        if is_slow || index >= 2 && (overlapped || !spans_groups) {
            break;
        }
    }
    t.note("calls", made);
    t.overlapped(overlapped);
    if spans_groups && !overlapped {
        t.warn(NEVER_MET);
    }
    Ok(())
}

fn crowd(t: &Ctx, case: Case, most_per_group: usize) -> Crowd {
    let mut groups = t.caps().compute_units.max(4);
    let size = match case.team() {
        Team::SubGroup => 64,
        Team::Group => 1024,
        Team::Device => 256,
    };
    if case.place == Place::ProgramScope && case.team() != Team::Device {
        groups = groups.min(MOST_REGIONS);
    }
    let regions = if case.team() == Team::Device { 1 } else { groups };
    Crowd { groups, group_size: most_per_group.min(size), regions, host_rows: 0 }
}
