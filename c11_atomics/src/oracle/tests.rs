//! The oracle accepts what real host atomics do, and rejects each way of getting them wrong.

use super::*;
use crate::{
    case::Case,
    host::{self, Object, Request},
    script::Crowd,
    types::Ty,
};
use harness::base::{Axis, Rng};
use std::sync::{Arc, Mutex};

const CROWD: Crowd = Crowd { groups: 0, group_size: 0, host_rows: 512, regions: 1 };

/// Changes the nth call on an object: the request before it is made, or the value that it finds.
type Fault = fn(nth: u32, request: &mut Request, value: &mut u64, earlier: u64);

#[derive(Default)]
struct Faulty {
    fault: Option<Fault>,
    /// The value, the different value before it, and the number of calls.
    state: Mutex<(u64, u64, u32)>,
}

impl Object for Faulty {
    fn holding(value: u64) -> Self {
        Self { fault: None, state: Mutex::new((value, value, 0)) }
    }

    fn get(&self) -> u64 {
        self.state.lock().unwrap().0
    }

    fn call(&self, mut request: Request) -> (u64, bool) {
        let (value, earlier, nth) = &mut *self.state.lock().unwrap();
        *nth += 1;
        self.fault.inspect(|fault| fault(*nth, &mut request, value, *earlier));
        let (old, swapped) = (*value, request.op.compares() && *value == request.expected);
        if swapped || !request.op.compares() {
            *value = request.op.apply(request.scalar, old, request.operand);
        }
        if *value != old {
            *earlier = old;
        }
        (old, swapped)
    }
}

/// Any fault at all.
fn judge(script: &Script, log: &[Step], memory: &[u64]) -> Result<()> {
    let Verdicts { uncontended, shared, neighbours, .. } = super::judge(script, log, memory)?;
    uncontended.and(shared).and(neighbours)
}

fn script(case: Case) -> Script {
    Script::new(case, case.ty.scalar(64), CROWD, 4, &mut Rng::for_case(0, &format!("{case:?}")))
}

fn run(script: &Script, fault: Fault) -> (Vec<Step>, Vec<u64>) {
    let memory =
        Vec::from_iter(script.memory.iter().map(|&v| Faulty { fault: Some(fault), ..Faulty::holding(v) }));
    (host::follow(script, 0..CROWD.rows(), &memory), memory.iter().map(Faulty::get).collect())
}

fn is_caught(case: Case, fault: Fault) -> bool {
    let script = script(case);
    let (log, memory) = run(&script, fault);
    judge(&script, &log, &memory).is_err()
}

fn cases(ops: &[Op]) -> Vec<Case> {
    let typed = |&op: &Op| Ty::values().into_iter().map(move |ty| Case { ty, ..Case::of(op) });
    ops.iter().flat_map(typed).filter(|case| case.exists()).collect()
}

fn every_case() -> Vec<Case> {
    let mut cases = cases(Op::ALL);
    cases.retain(|case| case.op != Op::Clear && (case.op != Op::TestAndSet || case.ty == Ty::UINT));
    cases
}

#[test]
fn real_threads_and_a_faultless_model_pass() {
    let special =
        cases(&[Op::Add, Op::Sub, Op::Min, Op::Max]).into_iter().map(|case| Case { special: true, ..case });
    for case in every_case().into_iter().chain(special.filter(|case| case.exists())) {
        let script = Arc::new(script(case));
        let (log, memory) = host::alone(&script).unwrap();
        judge(&script, &log, &memory).unwrap_or_else(|error| panic!("{case:?}: {error:#}"));
        assert!(!is_caught(case, |_, _, _, _| {}), "{case:?}");
    }
}

#[test]
fn one_lost_update_is_caught() {
    use Op::*;
    // Errands are shorter than this, so only the races can show it.
    for case in cases(&[Exchange, Strong, Weak, Add, Sub, Or, And, Xor, Xor2, OrAnd, Min, Max, Inc, Dec]) {
        let lose: Fault = |nth, _, value, earlier| *value = if nth == 12 { earlier } else { *value };
        assert!(is_caught(case, lose), "{case:?}");
    }
}

#[test]
fn a_lost_update_hides_no_other_fault_and_is_blamed_on_the_race_alone() {
    let script = script(Case::of(Op::Add));
    let (log, mut memory) =
        run(&script, |nth, _, value, earlier| *value = if nth == 12 { earlier } else { *value });
    let faults = |memory: &[u64]| {
        let Verdicts { uncontended, shared, neighbours, .. } = super::judge(&script, &log, memory).unwrap();
        [uncontended, shared, neighbours].map(|verdict| verdict.is_err())
    };
    assert_eq!(faults(&memory), [false, true, false]);
    memory[ELEMENTS / 2..].iter_mut().for_each(|element| *element ^= 1);
    assert_eq!(faults(&memory), [true; 3]);
}

#[test]
fn another_operation_is_caught() {
    let faults: [(Op, Fault); 4] = [
        (Op::Add, |_, request, _, _| request.op = Op::Add),
        (Op::Or, |_, request, _, _| request.op = Op::Or),
        (Op::Max, |_, request, _, _| request.op = Op::Max),
        (Op::Load, |_, request, _, _| request.op = Op::Load),
    ];
    for (instead, fault) in faults {
        // A weak compare-exchange may amount to a load.
        for case in every_case()
            .into_iter()
            .filter(|case| case.op != instead && (case.op, instead) != (Op::Weak, Op::Load))
        {
            assert!(is_caught(case, fault), "{instead} for {case:?}");
        }
    }
}

#[test]
fn another_signedness_or_width_is_caught() {
    for case in cases(&[Op::Min, Op::Max]) {
        let flip: Fault = |_, Request { scalar, .. }, _, _| {
            *scalar = if *scalar == scalar.signed() { scalar.unsigned() } else { scalar.signed() };
        };
        assert!(is_caught(case, flip), "{case:?}");
    }
    for case in cases(&[Op::Init, Op::Store, Op::Strong, Op::Add, Op::Or, Op::And, Op::Min]) {
        assert!(
            is_caught(case, |_, r, _, _| r.operand &= r.scalar.mask() >> (r.scalar.bits() / 2)),
            "{case:?}"
        );
    }
}

#[test]
fn a_torn_or_stale_load_is_caught() {
    for case in cases(&[Op::Load, Op::Store]) {
        assert!(is_caught(case, |nth, _, value, _| *value ^= u64::from(nth > 9) << 8), "{case:?}");
        assert!(is_caught(case, |nth, _, value, earlier| *value = if nth > 9 { earlier } else { *value }));
    }
}

#[test]
fn only_a_weak_compare_exchange_may_fail_spuriously() {
    for (op, allowed) in [(Op::Strong, false), (Op::Weak, true)] {
        let script = script(Case::of(op));
        let (log, memory) = run(&script, |_, request, _, _| request.op = Op::Load);
        assert_eq!(judge(&script, &log, &memory).is_ok(), allowed);
        assert!(never_swapped(&script, &log));
    }
}

#[test]
fn a_changed_neighbour_a_wrong_count_and_a_missing_call_are_caught() {
    for case in [Case::of(Op::Add), Case::of(Op::TestAndSet)] {
        let script = script(case);
        let (mut log, mut memory) = run(&script, |_, _, _, _| {});
        let shared = script.steps.iter().find(|step| step.has(SHARED)).unwrap().element as usize;
        memory[shared % 2 + 1] ^= 1;
        assert!(judge(&script, &log, &memory).is_err());
        memory[shared % 2 + 1] ^= 1;
        log[7] = script.steps[7];
        assert!(judge(&script, &log, &memory).is_err());
    }
}

#[test]
fn a_wrong_total_is_caught_without_results() {
    let case = Case { uniform: Some(Uniform::Unused), ..Case::of(Op::Add) };
    assert!(!is_caught(case, |_, _, _, _| {}));
    assert!(is_caught(case, |nth, request, _, _| request.operand += u64::from(nth == 99)));
}

#[test]
fn a_serial_order_is_connected_and_keeps_program_order() {
    let verdict = |calls: &[(u32, u64, u64)], end| {
        let call = |&(row, returned, operand)| Call { row, op: Op::Exchange, flags: 0, operand, returned };
        let calls = Vec::from_iter(calls.iter().map(call));
        serial::judge(&History { scalar: ScalarTy::Uint, start: 0, calls: &calls, end }).is_ok()
    };
    assert!(verdict(&[(0, 1, 2), (1, 0, 1)], 2));
    assert!(!verdict(&[(0, 1, 2), (0, 0, 1)], 2));
    assert!(!verdict(&[(0, 0, 1), (1, 5, 6), (2, 6, 5)], 1));
}

#[test]
fn threads_that_run_one_after_another_have_not_interleaved() {
    for op in [Op::Exchange, Op::Add, Op::Store, Op::Strong, Op::TestAndSet] {
        let script = script(Case::of(op));
        let (log, memory) = run(&script, |_, _, _, _| {});
        assert!(!super::judge(&script, &log, &memory).unwrap().interleaved, "{op}");
    }
    let script = script(Case::of(Op::Exchange));
    let (log, memory) = run(&script, |nth, _, value, _| *value ^= u64::from(nth % 7 == 0));
    assert!(super::judge(&script, &log, &memory).unwrap().interleaved);
}
