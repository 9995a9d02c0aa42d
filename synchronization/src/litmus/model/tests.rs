use super::*;
use crate::litmus::{
    shapes::{SHAPES, Shape},
    variant::{By, control, program},
};

fn shape(name: &str) -> &'static Shape {
    SHAPES.iter().find(|shape| shape.name == name).unwrap()
}

fn interleavings(threads: &[&[Op]], state: Outcome, outcomes: &mut BTreeSet<Outcome>) {
    if threads.iter().all(|ops| ops.is_empty()) {
        outcomes.insert(state);
    }
    for (index, ops) in threads.iter().enumerate().filter(|(_, ops)| !ops.is_empty()) {
        let mut rest = threads.to_vec();
        rest[index] = &ops[1..];
        interleavings(&rest, step(state, &ops[0]), outcomes);
    }
}

#[test]
fn seq_cst_is_interleaving_and_no_variant_forbids_an_interleaving() {
    for shape in SHAPES {
        let mut interleaved = BTreeSet::new();
        interleavings(shape.threads, Outcome::START, &mut interleaved);
        let strongest = program(shape, Order::SeqCst, By::Atomics);
        assert_eq!(allowed(&strongest).unwrap(), interleaved, "{}", shape.name);
        assert!(serial(&strongest).is_subset(&interleaved), "{}", shape.name);
        for (order, &by) in By::ALL.iter().flat_map(|by| [(Order::AcqRel, by), (Order::SeqCst, by)]) {
            let outcomes = allowed(&program(shape, order, by)).unwrap();
            assert!(outcomes.is_superset(&interleaved), "{} {order} {by}", shape.name);
        }
    }
}

/// The textbook verdicts of C11 on each shape's weak outcome: forbidden or not under acq_rel atomics,
/// acq_rel fences, seq_cst atomics and seq_cst fences.
#[test]
fn each_order_forbids_what_it_is_known_to() {
    const ALWAYS: [bool; 4] = [true; 4];
    const SEQ_CST: [bool; 4] = [false, false, true, true];
    const SEQ_CST_ATOMICS: [bool; 4] = [false, false, true, false];
    let verdicts: [(&str, &[u8], [u8; 3], _); 13] = [
        ("message_passing", &[1, 0], [1, 1, 0], ALWAYS),
        ("message_passing_plain", &[1, 0], [1, 1, 0], ALWAYS),
        ("message_passing_cached", &[0, 1, 0], [1, 1, 0], ALWAYS),
        ("store_buffering", &[0, 0], [1, 1, 0], SEQ_CST),
        ("load_buffering", &[1, 1], [1, 1, 0], ALWAYS),
        ("r", &[0], [1, 2, 0], SEQ_CST),
        ("s", &[1], [2, 1, 0], ALWAYS),
        ("2_plus_2w", &[], [1, 1, 0], SEQ_CST),
        ("write_to_read_causality", &[1, 1, 0], [1, 1, 0], ALWAYS),
        ("isa2", &[1, 1, 0], [1, 1, 1], ALWAYS),
        ("iriw", &[1, 0, 1, 0], [1, 1, 0], SEQ_CST_ATOMICS),
        ("release_sequence_store", &[2, 0], [1, 2, 0], ALWAYS),
        ("release_sequence_rmw", &[1, 3, 0], [1, 3, 0], ALWAYS),
    ];
    let variants =
        [Order::AcqRel, Order::SeqCst].map(|order| [(order, By::Atomics), (order, By::Fences)]).concat();
    for (name, registers, memory, forbidden) in verdicts {
        let mut weak = Outcome { memory, ..Outcome::START };
        weak.registers[..registers.len()].copy_from_slice(registers);
        assert!(allowed(&control(shape(name))).unwrap().contains(&weak), "{name}");
        for (&(order, by), forbidden) in variants.iter().zip(forbidden) {
            let outcomes = allowed(&program(shape(name), order, by)).unwrap();
            assert_eq!(!outcomes.contains(&weak), forbidden, "{name} {order} {by}");
        }
    }
}

#[test]
fn coherence_holds_even_when_relaxed() {
    for shape in SHAPES.iter().filter(|shape| shape.has_one_location()) {
        let [relaxed, seq_cst] = [Order::Relaxed, Order::SeqCst]
            .map(|order| allowed(&program(shape, order, By::Atomics)).unwrap());
        assert_eq!(relaxed, seq_cst, "{}", shape.name);
        assert!(!allowed(&control(shape)).unwrap().is_subset(&relaxed), "{}", shape.name);
    }
}

#[test]
fn ordinary_data_behind_a_relaxed_flag_is_a_race() {
    assert_eq!(allowed(&program(shape("message_passing_plain"), Order::Relaxed, By::Atomics)), None);
}

#[test]
fn a_store_by_another_thread_ends_a_release_sequence() {
    let mut broken = program(shape("release_sequence_rmw"), Order::AcqRel, By::Atomics);
    broken[1] = vec![Op::store(1, 3).with(Order::Relaxed)];
    let is_stale = |outcome: &Outcome| outcome.registers[1..3] == [3, 0] && outcome.memory[1] == 3;
    assert!(allowed(&broken).unwrap().iter().any(is_stale));
}
