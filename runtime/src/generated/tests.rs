use super::{
    features::{self, FIRST_WITH_STORIES, Feature},
    generate,
    model::{Byte, Illegal, Model, check},
    program::*,
    reduce::reduce,
    text,
};
use harness::base::{Rng, digest};
use std::collections::BTreeMap;

/// The first programs of each kind.
fn numbers(count: u64) -> impl Iterator<Item = u64> {
    (0..count).chain((0..count).map(|index| u64::from(FIRST_WITH_STORIES) + index))
}

fn parsed(calls: &str) -> Vec<Call> {
    ron::from_str(&format!("[{calls}]")).unwrap()
}

/// Two in-order queues 2 and 3, an out-of-order queue 4, a buffer 5 and its sub-buffer 6.
const SCENE: &str = "
    Make(2, Queue(context: 0, device: 0, kind: InOrder)), Make(3, Queue(context: 0, device: 0, kind: InOrder)),
    Make(4, Queue(context: 0, device: 0, kind: OutOfOrder)),
    Make(5, Buffer(context: 0, len: 1024, backing: Copied(0), access: ReadWrite)),
    Make(6, SubBuffer(of: 5, origin: 512, len: 16)),";

fn command(id: Id, queue: Id, op: Op, after: &[Id]) -> Call {
    Call::Enqueue(Command { id, queue, op, after: after.into(), blocking: false, event: true })
}

fn write(id: Id, queue: Id, after: &[Id]) -> Call {
    command(id, queue, Op::Write { to: Region::run(5, 512, 2), padded: false, seed: 7 }, after)
}

fn read(id: Id, queue: Id, after: &[Id]) -> Call {
    command(id, queue, Op::Read { from: Region::run(6, 1, 2), padded: false }, after)
}

/// What the last call reads, or why the model refuses a call.
fn follow(calls: &[Call]) -> Result<Vec<Byte>, Illegal> {
    let mut model = Model::new();
    parsed(SCENE).iter().chain(calls).try_fold(vec![], |_, call| Ok(model.apply(call)?.bytes))
}

#[test]
fn a_sub_buffer_shows_what_was_written_to_its_parent() {
    let expected = vec![Some(contents(7, 2)[1]), Some(contents(0, 1024)[514])];
    assert_eq!(follow(&[write(7, 2, &[]), read(8, 2, &[])]), Ok(expected.clone()));
    assert_eq!(follow(&[write(7, 2, &[]), Call::Flush(2), read(8, 3, &[7])]), Ok(expected.clone()));
    assert_eq!(follow(&[write(7, 4, &[]), command(8, 4, Op::Barrier, &[]), read(9, 4, &[])]), Ok(expected));
}

#[test]
fn the_model_refuses_races_deadlocks_and_what_is_undefined() {
    let gate = Call::Make(7, Thing::Gate { context: CONTEXT });
    let map = command(7, 2, Op::Map { region: Region::run(5, 0, 4), purpose: Purpose::Read }, &[]);
    let marker = command(8, 4, Op::Marker, &[]);
    for (calls, why) in [
        (vec![write(7, 2, &[]), read(8, 3, &[])], Illegal::Race(7)),
        (vec![read(7, 4, &[]), write(8, 4, &[])], Illegal::Race(7)),
        (vec![write(7, 4, &[]), marker, read(9, 4, &[])], Illegal::Race(7)),
        (vec![write(7, 2, &[]), read(8, 3, &[7])], Illegal::Unflushed(2)),
        (vec![gate.clone(), write(8, 3, &[7]), read(9, 2, &[8])], Illegal::Unflushed(3)),
        (vec![gate.clone(), write(8, 2, &[7]), Call::Finish(2)], Illegal::Shut(7)),
        (
            vec![gate.clone(), write(8, 2, &[7]), read(9, 3, &[8]), Call::Complete(7)],
            Illegal::Other("a queue would never be flushed"),
        ),
        (vec![gate.clone(), write(8, 2, &[7]), Call::Fail(7)], Illegal::Other("it is awaited")),
        (vec![gate, Call::Release(6)], Illegal::Shut(7)),
        (vec![map.clone(), write(8, 2, &[])], Illegal::Mapped(7)),
        (vec![map, command(8, 2, Op::Unmap { map: 7, seed: 0 }, &[])], Illegal::Pending(7)),
        (vec![Call::Release(6), read(7, 2, &[])], Illegal::Other("an object that is not alive")),
    ] {
        assert_eq!(follow(&calls), Err(why), "{calls:?}");
    }
}

#[test]
fn programs_are_legal_read_something_and_survive_printing() {
    for number in numbers(300) {
        let program = generate(number);
        let expected = check(&program.calls).unwrap();
        assert!(
            expected.iter().any(|it| it.bytes.iter().any(Option::is_some)),
            "program {number} reads nothing"
        );
        assert_eq!(ron::from_str::<Program>(&text::print(&program)).unwrap(), program);
    }
}

#[test]
fn a_program_uses_only_what_it_declares_and_every_word_occurs() {
    use Feature::*;
    let mut unseen = text::WORDS.to_vec();
    for number in numbers(1000) {
        let (shape, declared) = (text::shape(&generate(number)), features::draw(number));
        unseen.retain(|word| !shape.contains(word));
        for (word, any_of) in [
            ("halves", &[Halves][..]),
            ("out_of_order", &[OutOfOrder]),
            ("sub_buffer", &[SubBuffers]),
            ("image", &[Images]),
            ("sampler", &[Images]),
            ("svm", &[Coarse, Fine]),
            ("usm", &[Unified]),
            ("pipe", &[Pipes]),
            ("build", &[Builds, Rebuilds]),
            ("variable", &[Variables]),
            ("sub_device", &[Parts]),
            ("clone", &[Clones]),
            ("command_buffer", &[Lists]),
            ("update", &[Updates]),
            ("native", &[NativeKernels]),
        ] {
            assert!(
                !shape.contains(&word) || any_of.iter().any(|it| declared.contains(it)),
                "{number}: {word}"
            );
        }
    }
    assert_eq!(unseen, [""; 0]);
}

/// The commands that the specification makes each wait for directly, found without the model.
fn direct_waits(calls: &[Call]) -> BTreeMap<Id, Vec<Id>> {
    let (mut waits, mut known) = (BTreeMap::new(), Vec::new());
    let mut queues = BTreeMap::<Id, (bool, Vec<Id>, Vec<Id>)>::new();
    for call in calls {
        match call {
            Call::Make(id, Thing::Queue { kind, .. }) => {
                queues.insert(*id, (*kind != QueueKind::OutOfOrder, vec![], vec![]));
            }
            Call::Finish(queue) => known.extend(&queues[queue].1),
            Call::Wait(events) => known.extend(events),
            Call::Enqueue(Command { id, queue, op, after, blocking, .. }) => {
                let (is_in_order, all, barriers) = queues.get_mut(queue).unwrap();
                let takes_all = *is_in_order || matches!(op, Op::Marker | Op::Barrier) && after.is_empty();
                waits.insert(*id, [&known[..], after, if takes_all { all } else { barriers }].concat());
                all.push(*id);
                barriers.extend((*op == Op::Barrier).then_some(*id));
                known.extend((*blocking && !matches!(op, Op::Write { .. })).then_some(*id));
            }
            _ => {}
        }
    }
    waits
}

/// Runs the transfers of programs in random orders that the specification allows, each on one in-order queue. The
/// model's rules for races play no part in that, so equal reads show that it lets no race through.
#[test]
fn every_allowed_order_reads_the_same_bytes() {
    let is_transfer =
        |op: &Op| matches!(op, Op::Read { .. } | Op::Write { .. } | Op::Copy { .. } | Op::Fill { .. });
    let (mut rng, mut reordered) = (Rng::for_case(0, "orders"), 0);
    let is_plain = |number: &u64| {
        use Feature::*;
        let special = [Contexts, Halves, Parts, Coarse, Fine, Unified];
        !features::draw(*number).iter().any(|feature| special.contains(feature))
    };
    for calls in numbers(200).filter(is_plain).map(|number| generate(number).calls) {
        let reads_in = |order: &[Id]| {
            let mut model = Model::new();
            for call in &calls {
                if let Call::Make(_, Thing::Buffer { .. } | Thing::SubBuffer { .. } | Thing::Image { .. }) =
                    call
                {
                    model.apply(call).unwrap();
                }
            }
            let queue = model.next_id();
            model
                .apply(&Call::Make(
                    queue,
                    Thing::Queue { context: CONTEXT, device: 0, kind: QueueKind::InOrder },
                ))
                .unwrap();
            let op_of = |id| {
                calls.iter().find_map(|it| {
                    if let Call::Enqueue(it) = it { (it.id == id).then(|| it.op.clone()) } else { None }
                })
            };
            let transfers = order.iter().filter_map(|&id| Some((id, op_of(id).filter(is_transfer)?)));
            BTreeMap::from_iter(
                transfers.map(|(id, op)| {
                    (id, model.apply(&command(model.next_id(), queue, op, &[])).unwrap().bytes)
                }),
            )
        };
        let (mut waiting, mut order) = (direct_waits(&calls), Vec::new());
        let as_called = Vec::from_iter(waiting.keys().copied());
        while !waiting.is_empty() {
            let ready = waiting.iter().filter(|(_, waits)| !waits.iter().any(|id| waiting.contains_key(id)));
            order.push(rng.pick(&Vec::from_iter(ready.map(|entry| *entry.0))));
            waiting.remove(&order[order.len() - 1]);
        }
        reordered += usize::from(order != as_called);
        assert_eq!(reads_in(&order), reads_in(&as_called));
    }
    assert!(reordered > 30, "only {reordered} programs had another order");
}

#[test]
fn a_planted_fault_reduces_to_a_few_calls() {
    // A driver that loses a fill if a copy follows it.
    let fails = |program: &Program| {
        let place = |is: fn(&Op) -> bool| {
            program.calls.iter().rposition(|it| matches!(it, Call::Enqueue(it) if is(&it.op)))
        };
        let Some(fill) = place(|op| matches!(op, Op::Fill { .. })) else { return false };
        let mut without = program.calls.clone();
        let Call::Enqueue(lost) = &mut without[fill] else { unreachable!() };
        lost.op = Op::Marker;
        let reads =
            |calls: &[Call]| check(calls).map(|all| Vec::from_iter(all.into_iter().map(|it| it.bytes)));
        let right = reads(&program.calls).expect("only legal programs reach a driver");
        place(|op| matches!(op, Op::Copy { .. })) > Some(fill)
            && reads(&without).is_ok_and(|wrong| wrong != right)
    };
    let failing = Vec::from_iter((0..).map(generate).filter(fails).take(5));
    for program in failing {
        let reduced = reduce(program, |candidate| Ok(fails(candidate))).unwrap();
        assert!(fails(&reduced) && reduced.calls.len() <= 12, "{}", text::print(&reduced));
    }
}

#[test]
fn a_file_as_people_save_it_is_read_and_a_wrong_one_is_refused_with_its_cause() {
    let (program, file) = (generate(3), tempfile::NamedTempFile::new().unwrap());
    let read = |contents: String| std::fs::write(&file, contents).map(|()| text::read(file.path())).unwrap();
    let untidy = format!("\u{feff}// A note.\n\n {}\n", text::print(&program)).replace('\n', " \r\n");
    assert_eq!(read(untidy).unwrap(), program);
    for (contents, cause) in [
        ("(features: [], calls: [Ask(9)])".into(), "not alive"),
        ("(features: [], calls: [Guess(9)])".into(), "Guess"),
        (" ".repeat(2 << 20), "more than"),
    ] {
        assert!(format!("{:#}", read(contents).unwrap_err()).contains(cause), "{cause}");
    }
}

/// Baselines name programs by number.
#[test]
fn the_fixed_programs_stay_as_they_are() {
    let of = |first| digest(String::from_iter((first..first + 200).map(|it| text::print(&generate(it)))));
    assert_eq!([of(0), of(FIRST_WITH_STORIES.into())], [2577414643421229638, 11527783416723268296]);
}
