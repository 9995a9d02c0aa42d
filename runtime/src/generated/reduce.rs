//! Shrinks a program while it stays legal and keeps failing.

use super::{
    model::{Illegal, Model},
    program::*,
};
use anyhow::Result;
use std::collections::HashSet;

/// `still_fails` is asked only about legal programs, and never twice about the same one.
pub fn reduce(
    mut program: Program,
    mut still_fails: impl FnMut(&Program) -> Result<bool>,
) -> Result<Program> {
    let mut tried = HashSet::from([program.calls.clone()]);
    let mut attempt = |program: &mut Program, calls: Vec<Call>| -> Result<bool> {
        let Some(calls) = mended(calls).filter(|calls| calls.len() <= program.calls.len()) else {
            return Ok(false);
        };
        let candidate = Program { calls, features: program.features.clone() };
        let is_kept = tried.insert(candidate.calls.clone()) && still_fails(&candidate)?;
        if is_kept {
            *program = candidate;
        }
        Ok(is_kept)
    };
    loop {
        let before = program.calls.clone();
        for run in [16, 4, 1] {
            let mut end = program.calls.len();
            while end >= run {
                let calls = [&program.calls[..end - run], &program.calls[end..]].concat();
                attempt(&mut program, calls)?;
                end = program.calls.len().min(end - run);
            }
        }
        let mut index = 0;
        while index < program.calls.len() {
            for simpler in simpler(&program.calls, index) {
                if attempt(&mut program, simpler)? {
                    break;
                }
            }
            index += 1;
        }
        if program.calls == before {
            return Ok(program);
        }
    }
}

/// Leaves out the calls and the waits that have lost what they name, and ends the program as it must end.
fn mended(calls: Vec<Call>) -> Option<Vec<Call>> {
    let (mut model, mut kept) = (Model::new(), Vec::new());
    let mut keep = |model: &mut Model, call: Call| {
        let mut after = model.clone();
        after.apply(&call).ok().map(|_| {
            *model = after;
            kept.push(call);
        })
    };
    for mut call in calls {
        if let Call::Enqueue(Command { after: events, .. }) | Call::Wait(events) = &mut call {
            events.retain(|&event| model.object(event).is_ok());
        }
        keep(&mut model, call);
    }
    while let Err(lack) = model.may_end() {
        let call = match lack {
            Illegal::Shut(gate) if model.order.gates().len() > 1 => Call::Complete(gate),
            Illegal::Shut(gate) => Call::Open(gate),
            Illegal::Pending(read) => Call::Finish(model.order.queue_of(read)?),
            _ => return None,
        };
        keep(&mut model, call)?;
    }
    Some(kept)
}

/// The programs in which the call at `index` is plainer.
fn simpler(calls: &[Call], index: usize) -> Vec<Vec<Call>> {
    let mut all = Vec::new();
    let mut with = |call: Call| {
        if call != calls[index] {
            all.push([&calls[..index], &[call], &calls[index + 1..]].concat());
        }
    };
    match calls[index].clone() {
        Call::Make(id, mut thing) => {
            match &mut thing {
                Thing::Queue { kind, .. } => *kind = QueueKind::InOrder,
                Thing::Program { linked, .. } => *linked = false,
                Thing::Buffer { backing, access, host, .. } => {
                    (*backing, (*access, *host)) = (copied(*backing), Default::default())
                }
                Thing::Image { backing, .. } => *backing = copied(*backing),
                _ => {}
            }
            with(Call::Make(id, thing));
        }
        Call::Enqueue(command) => {
            // The first queue, and a read that blocks, each make other calls needless.
            let is_queue =
                |call: &Call| if let Call::Make(id, Thing::Queue { .. }) = call { Some(*id) } else { None };
            let queue = calls.iter().find_map(is_queue).unwrap_or(command.queue);
            let blocking = command.blocking || matches!(command.op, Op::Read { .. } | Op::Map { .. });
            let op = match command.op {
                Op::Read { from, .. } => Op::Read { from, padded: false },
                Op::Write { to, seed, .. } => Op::Write { to, seed, padded: false },
                ref other => other.clone(),
            };
            with(Call::Enqueue(Command { queue, ..command.clone() }));
            with(Call::Enqueue(Command { blocking, ..command.clone() }));
            with(Call::Enqueue(Command { after: vec![], ..command.clone() }));
            with(Call::Enqueue(Command { event: false, ..command.clone() }));
            with(Call::Enqueue(Command { op, ..command }));
        }
        _ => {}
    }
    all
}

fn copied(backing: Backing) -> Backing {
    Backing::Copied(backing.seed().unwrap_or(0))
}
