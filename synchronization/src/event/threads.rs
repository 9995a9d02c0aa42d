//! Events and queues shared by host threads.

use super::{
    job::Job,
    mode::{Mode, Single},
    rig::{self, Rig},
};
use harness::{kits::command::Command, prelude::*};
use std::sync::Arc;

axis! {
    enum Sharing { OneQueue = "one_queue", QueueEach = "queue_each" }
}

params! { struct P { queue: Mode, sharing: Sharing, threads: usize = [2, 8] } }
params! { struct Waiters { queue: Mode, threads: usize = [2, 8] } }

const ROUNDS: usize = 12;
const CHAIN: [Command; 4] = [Command::Write, Command::Kernel, Command::Copy, Command::Read];

pub fn register(suite: &mut Suite) {
    rig::test::<Single>(
        suite,
        "userevents_multithreaded",
        "A user event set by one thread wakes another's wait.",
    )
    .also_checks(&["OpenCL_API#_multiple_host_threads", "OpenCL_API#clWaitForEvents"])
    .keep(|p| Command::COMMON.contains(&p.command))
    .needs(Single::needs)
    .run(set_by_another_thread);
    rig::test::<Waiters>(
        suite,
        "event_many_waiters",
        "All threads that wait for an event or a queue are woken.",
    )
    .also_checks(&["OpenCL_API#_multiple_host_threads", "OpenCL_API#clWaitForEvents", "OpenCL_API#clFinish"])
    .needs(|p| p.queue.needs())
    .run(many_waiters);
    rig::test::<P>(
        suite,
        "queue_threads",
        "Threads that enqueue and wait at the same time each get their results.",
    )
    .spec("OpenCL_API#_multiple_host_threads")
    .also_checks(&["OpenCL_API#shared-opencl-objects"])
    .needs(|p| p.queue.needs())
    .cost(|p| 5 * p.threads as u32)
    .run(chains);
}

fn set_by_another_thread(t: &Ctx, p: Single) -> Result<()> {
    let rig = Rig::new(t)?;
    let (queue, job) = (rig.queue(p.queue)?, rig.job(p.command)?);
    let (bare, gate) = (rig.gate()?, rig.gate()?);
    t.expect(
        rig.hold(&[]).briefly().blocks(&bare, || Ok(bare.wait()?))?,
        "the wait for a user event returned early",
    )?;
    job.send(queue.enqueue().after(&[&gate]))?;
    let waited = rig.hold(&[]).briefly().blocks(&gate, || Ok(job.event().wait()?))?;
    t.expect(waited, "the wait for a command returned early")?;
    job.verify(&rig)
}

fn many_waiters(t: &Ctx, p: Waiters) -> Result<()> {
    let rig = Rig::new(t)?;
    let shared = Arc::new((rig.queue(p.queue)?, rig.job(Command::Read)?));
    let ((queue, job), gate, inner) = (&*shared, rig.gate()?, shared.clone());
    job.send(queue.enqueue().after(&[&gate]))?;
    let waiters = HostThreads::start(p.threads, move |index| -> Result<()> {
        let (queue, job) = &*inner;
        if index % 2 == 0 { job.event().wait() } else { queue.finish() }?;
        job.check_host_data()
    });
    rig.hold(&[]).release(&gate, &[job])?;
    waiters.join()?.into_iter().try_for_each(|result| t.check(result))?;
    job.verify(&rig)
}

fn chains(t: &Ctx, p: P) -> Result<()> {
    let rig = Rig::new(t)?;
    let count = if p.sharing == Sharing::OneQueue { 1 } else { p.threads };
    let queues = (0..count).map(|_| rig.queue(p.queue)).collect::<Result<Vec<_>, _>>()?;
    let mut jobs: Vec<Job> = Vec::new();
    for command in CHAIN.repeat(ROUNDS * p.threads) {
        let job = Job::new(&rig, command, jobs.last())?;
        jobs.push(job);
    }
    let shared = Arc::new((queues, jobs));
    let inner = shared.clone();
    let threads = HostThreads::start(p.threads, move |index| {
        let (queues, jobs) = &*inner;
        let mut own = jobs.chunks(CHAIN.len()).skip(index).step_by(p.threads).enumerate();
        own.try_for_each(|(round, chain)| follow(&queues[index % count], p.queue, chain, round))
    });
    threads.join()?.into_iter().try_for_each(|result| t.check(result))?;
    shared.1.iter().try_for_each(|job| job.verify(&rig))
}

/// Sends a chain and waits for its end, in another way each round.
fn follow(queue: &Queue, mode: Mode, chain: &[Job], round: usize) -> Result<()> {
    let mut before = None;
    for job in chain {
        let blocking = round.is_multiple_of(3) && job.command() == Command::Read;
        job.send(queue.enqueue().after(before.as_slice()).blocking(blocking))?;
        before = (mode == Mode::OutOfOrder).then(|| job.event());
    }
    let last = &chain[chain.len() - 1];
    match round % 3 {
        1 => last.event().wait()?,
        2 => queue.finish()?,
        _ => {}
    }
    last.check_host_data()
}
