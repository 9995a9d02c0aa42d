//! Runs a case: chooses its threads, launches its script until they have raced, and asks the oracle.

use crate::{
    case::{Case, Place, Team},
    host,
    kernel::{HEAD, polls_per_round},
    oracle::{self, Verdicts},
    script::{Crowd, ELEMENTS, MOST_REGIONS, Script, Step},
};
use harness::{
    kits::{
        atomic::{ACROSS_GROUPS, MOST_LOOP_ROUNDS},
        rendezvous,
    },
    prelude::*,
};
use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

pub const NEVER_MET: &str = "the threads were never seen to run at the same time";

const THREADS: u32 = 1024;
const HOST_ROWS: usize = 256;
/// Longer scripts are split into launches, which bounds their memory and their time.
const MOST_CALLS: u32 = 16;
/// A host thread ticks the groups' counter by this much, so that theirs can be told apart.
const HOST_TICK: u32 = 1 << 24;

/// How hard a case tries to make its threads collide.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Calls per thread, unless `--iterations` says otherwise.
    pub calls: u32,
    /// Further launches, for those in which the threads did not meet.
    pub spare_launches: u32,
    /// The rounds in which the first group looks for company.
    pub patience: u32,
    /// The most groups that race each on an object of its own.
    pub most_groups: usize,
}

impl Effort {
    pub const USUAL: Self = Self { calls: 4, spare_launches: 1, patience: 6250, most_groups: 2 };
    pub const INSISTENT: Self = Self { calls: 4, spare_launches: 4, patience: 25_000, most_groups: 2 };
    pub const LONG: Self =
        Self { calls: 96, spare_launches: 40, patience: 62_500, most_groups: MOST_REGIONS };
}

// A thread's own loop has at most three steps for each errand.
const _: () = assert!(Effort::LONG.patience + 3 * ELEMENTS as u32 <= MOST_LOOP_ROUNDS);

/// Runs the case, and says whether the threads that could overlap were ever seen to.
pub fn run(t: &Ctx, case: Case, effort: Effort) -> Result<bool> {
    let (switches, mut rng) = (&t.settings().atomics, t.rng());
    let kernel = if switches.host { None } else { Some(t.kernel()?) };
    let scalar = case.ty.scalar(if switches.host { usize::BITS } else { t.caps().address_bits });
    let threads = switches.max_device_threads.unwrap_or(THREADS) as usize;
    let crowd = match &kernel {
        Some(kernel) => {
            // Unless the threads are limited, each compute unit gets a group.
            let least_groups = if switches.max_device_threads.is_some() { 1 } else { t.caps().compute_units };
            crowd(case, effort, threads, least_groups, t.max_group_size(kernel)?)
        }
        None => Crowd { groups: 0, group_size: 0, host_rows: threads, regions: 1 },
    };
    let can_meet = kernel.is_some()
        && case.team() == Team::Device
        && !case.special
        && (crowd.groups > 1 || case.has_host());
    let patience = if can_meet { effort.patience } else { 0 };
    let (mut calls, mut spare) = (switches.iterations.unwrap_or(effort.calls), effort.spare_launches);
    let (mut launches, mut meetings, mut interleaved) = (0, 0, false);
    while calls > 0 {
        let script = Arc::new(Script::new(case, scalar, crowd, calls.min(MOST_CALLS) as usize, &mut rng));
        let ((log, memory), met) = match &kernel {
            Some(kernel) => launch(t, kernel, &script, script.len as u32, patience)?,
            None => (host::alone(&script)?, true),
        };
        let verdicts = oracle::judge(&script, &log, &memory)?;
        interleaved |= verdicts.interleaved;
        report(t, &script, &log, verdicts)?;
        (launches, meetings) = (launches + 1, meetings + u32::from(met));
        if can_meet && !met && spare > 0 {
            spare -= 1;
        } else {
            calls = calls.saturating_sub(MOST_CALLS);
        }
        if launches % 8 == 0 {
            t.still_alive();
        }
    }
    if can_meet {
        let key = if case.has_host() { "host overlapped" } else { "groups overlapped" };
        t.note(key, format_args!("{meetings} of {launches} launches"));
        t.overlapped(meetings > 0);
    } else if case.can_show_overlap() {
        t.overlapped(interleaved);
    }
    Ok(meetings > 0 || !can_meet)
}

/// Makes each verdict a finding of its own.
pub fn report(t: &Ctx, script: &Script, log: &[Step], verdicts: Verdicts) -> Result<()> {
    if oracle::never_swapped(script, log) {
        t.warn("every compare-exchange failed, so a loop around one would never end");
    }
    t.go_on(t.check(verdicts.uncontended).named("uncontended object"))?;
    if script.case.may_race() {
        t.advise(ACROSS_GROUPS, verdicts.shared)?;
    } else {
        t.go_on(verdicts.shared.named("shared object"))?;
    }
    t.go_on(verdicts.neighbours)
}

fn crowd(case: Case, effort: Effort, threads: usize, least_groups: usize, most_per_group: usize) -> Crowd {
    let size = |wanted: usize| wanted.min(threads).min(most_per_group);
    let (groups, group_size) = match case.team() {
        Team::SubGroup => (MOST_REGIONS, size(64)),
        // The second group shows whether objects leak between groups.
        Team::Group => (least_groups.clamp(2, effort.most_groups), size(threads)),
        Team::Device => ((threads / size(32)).max(least_groups), size(32)),
    };
    let regions = if case.team() == Team::Device { 1 } else { groups };
    Crowd { groups, group_size, regions, host_rows: if case.has_host() { HOST_ROWS } else { 0 } }
}

/// The log, the memory, and whether the threads met.
pub type Ran = ((Vec<Step>, Vec<u64>), bool);

/// Each work-item makes `calls` calls.
pub fn launch(t: &Ctx, kernel: &Kernel, script: &Arc<Script>, calls: u32, patience: u32) -> Result<Ran> {
    let Script { case, scalar, crowd, len, .. } = **script;
    let objects = scalar.pack(&script.memory);
    let memory = t.store_in(case.storage(t), &[&[0; HEAD], &objects[..]].concat())?;
    let steps = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &script.steps[..crowd.items() * len])?;
    let copier = if case.place == Place::ProgramScope { Some(t.kernel_named("copy")?) } else { None };
    let copy = |inward: u32| {
        copier.iter().try_for_each(|copier| {
            let range = Range::groups(1, t.max_group_size(copier)?.min(64));
            t.launch(copier, &range, &[&memory, &(objects.len() as u32), &inward])
        })
    };

    copy(1)?;
    let hosts = case.has_host().then(|| start_hosts(script, memory.memory(), patience > 0));
    let patience = patience * polls_per_round(case);
    let local = Local(ELEMENTS * scalar.size());
    let args: [&dyn Arg; 6] = [&memory, &steps, &calls, &(scalar.size() as u32), &patience, &local];
    let range = Range::groups(crowd.groups, crowd.group_size);
    t.launch(kernel, &range, &args[..if case.place == Place::Local { 6 } else { 5 }])?;
    copy(0)?;

    // A driver may lend the waiting thread to the kernel, which would take a core from the host's threads.
    let hosts = hosts.map(|hosts| t.queue().flush().map_err(Into::into).and(hosts.join())).transpose()?;
    let mut log = steps.read(t.queue())?;
    let bytes = t.read(&memory)?;
    // A first group that merely lost its core wakes to find that most others have come and gone.
    let ticks = bytemuck::pod_read_unaligned::<u32>(&bytes[4..8]) as usize;
    let met =
        hosts.as_ref().map_or((2..=crowd.groups).contains(&ticks), |hosts| hosts.iter().any(|host| host.1));
    log.extend(hosts.into_iter().flatten().flat_map(|host| host.0));
    Ok(((log, scalar.unpack(&bytes[HEAD..])), met))
}

/// Each thread gives its log, and whether groups started or ended while it ran.
fn start_hosts(script: &Arc<Script>, memory: &Memory<u8>, wait: bool) -> HostThreads<(Vec<Step>, bool)> {
    let (script, memory) = (script.clone(), memory.clone());
    HostThreads::start(host::THREADS, move |thread| {
        let (crowd, head) = (script.crowd, memory.slice(0..HEAD));
        let counter = &head.atomics_u32()[0];
        let ticks = || counter.load(Ordering::Relaxed) % HOST_TICK;
        if wait {
            rendezvous::poll(Duration::from_millis(3), || ticks() != 0);
        }
        let before = counter.fetch_add(HOST_TICK, Ordering::Relaxed) % HOST_TICK;
        let log = host::follow_shared(&script, host::share(crowd.items()..crowd.rows(), thread), &memory);
        (log, ticks() != before)
    })
}
