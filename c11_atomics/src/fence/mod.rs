//! `atomic_work_item_fence`: a release fence before a relaxed store synchronizes with an acquire fence after
//! the relaxed load that reads it, and seq_cst fences between stores and loads put them in one order.

mod host;
mod oracle;

use crate::case::{svm_needs, svm_storage};
use harness::{
    kits::{atomic::MOST_LOOP_ROUNDS, rendezvous},
    prelude::*,
};
use oracle::Sight;
use std::{sync::atomic::Ordering, time::Duration};

axis! { enum Orders { Paired = "release_acquire", AcqRel = "acq_rel", SeqCst = "seq_cst" } }
axis! {
    /// Which side has a fence. The other has the order on its atomic operation.
    enum Fenced { Both = "both", Writer = "writer", Reader = "reader" }
}
axis! {
    /// Where messages and counters are. `Mixed` announces global messages with local counters, and
    /// `BothFlags` is `Global` with fences that name local memory too.
    enum Space { Global = "global", Local = "local", Mixed = "mixed", Svm = "svm", BothFlags = "global_both_flags" }
}

params! { struct P { orders: Orders, fenced: Fenced, scope: Scope, place: Space } }

/// The items of a group, where peers are in different groups or in one sub-group.
const FEW_ITEMS: usize = 32;
/// The items of a group that holds both peers. Neighbours may run in lock-step, which hides any reordering.
const MANY_ITEMS: usize = 512;
/// Global counters are this many elements apart, to have a cache line each.
const LINE: usize = 16;
/// A case that needs its peers to overlap goes on until they have for so many rounds, or for so many launches.
const ENOUGH: usize = 8000;
const MOST_LAUNCHES: usize = 32;
const PATIENCE: u32 = 20_000;
const _: () = assert!(2 * PATIENCE <= MOST_LOOP_ROUNDS);

impl P {
    fn spans_groups(self) -> bool {
        self.scope.spans_groups() && matches!(self.place, Space::Global | Space::Svm | Space::BothFlags)
    }

    fn has_host(self) -> bool {
        self.place == Space::Svm && self.scope.spans_host()
    }

    fn spans_one_group(self) -> bool {
        !self.spans_groups() && self.scope != Scope::SubGroup
    }

    fn has_local_counters(self) -> bool {
        matches!(self.place, Space::Local | Space::Mixed)
    }

    /// The words of local memory that a seat takes: for its counter, and for its messages.
    fn local_words(self) -> [usize; 2] {
        [self.has_local_counters().into(), if self.place == Space::Local { self.rounds() } else { 0 }]
    }

    fn rounds(self) -> usize {
        if self.place == Space::Local { 16 } else { 64 }
    }

    /// The writer's order and the reader's, as a fence has them or else as an operation does.
    fn orders(self, on_fences: bool) -> [Order; 2] {
        match self.orders {
            Orders::SeqCst => [Order::SeqCst; 2],
            Orders::AcqRel if on_fences => [Order::AcqRel; 2],
            _ => [Order::Release, Order::Acquire],
        }
    }

    fn has_total_order(self) -> bool {
        (self.orders, self.fenced) == (Orders::SeqCst, Fenced::Both)
    }

    /// A store can be seen to pass a later load only while the peers run at once.
    fn needs_overlap(self) -> bool {
        self.has_total_order() && self.spans_groups()
    }
}

pub fn register(suite: &mut Suite) {
    for (name, with_whom) in [("atomic_fence", ""), ("svm_atomic_fence", ", in SVM and with the host")] {
        let switches = suite.settings().atomics.clone();
        suite
            .test::<P>(
                name,
                format!("Fences pass messages, and seq_cst ones order stores before loads{with_whom}."),
            )
            .spec("OpenCL_API#memory-ordering-fence")
            .also_checks(&["OpenCL_C#fences", "OpenCL_C#memory-scope"])
            .keep(move |p| (p.place == Space::Svm) != with_whom.is_empty())
            // Only two fences with both flags bridge the two address spaces.
            .keep(|p| p.place != Space::Mixed || p.fenced == Fenced::Both)
            .needs(move |p| {
                let on_operation = if p.fenced == Fenced::Both { Order::Relaxed } else { p.orders(false)[0] };
                Need::fence(p.orders(true)[0], p.scope)
                    & Need::atomic(on_operation, p.scope)
                    & svm_needs(p.has_host(), &switches).when(p.place == Space::Svm)
            })
            .kernel(unit)
            .family("fence")
            .cost(|_| 60)
            .company(|p| if p.needs_overlap() { Company::Exclusive } else { Company::Any })
            .also_wimpy(|p| p.needs_overlap() && p.scope != Scope::AllDevices)
            .run(run);
    }
}

fn unit(p: P) -> Unit {
    let flags = match p.place {
        Space::Global | Space::Svm => "CLK_GLOBAL_MEM_FENCE",
        Space::Local => "CLK_LOCAL_MEM_FENCE",
        Space::Mixed | Space::BothFlags => "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE",
    };
    let fence = |order: Order, wanted: bool| {
        if wanted { format!("atomic_work_item_fence({flags}, {}, SCOPE)", order.cl()) } else { String::new() }
    };
    let order_unless = |fenced: bool, order: Order| if fenced { Order::Relaxed } else { order }.cl();
    let (writer, reader) = (p.fenced != Fenced::Reader, p.fenced != Fenced::Writer);
    let seat = match p.scope {
        Scope::SubGroup => {
            "get_sub_group_id() * ((get_max_sub_group_size() + 1) & ~1u) + get_sub_group_local_id()"
        }
        _ => "get_local_id(0)",
    };
    Unit::new(include_str!("pair.cl"))
        .extension("cl_khr_subgroups")
        .define("SEAT", format_args!("({seat})"))
        .define("LINE", LINE)
        .define("ROUNDS", p.rounds())
        .define("SCOPE", p.scope.cl())
        .flag("LOCAL_COUNTERS", p.has_local_counters())
        .flag("LOCAL_MESSAGES", p.place == Space::Local)
        .define("WRITER_FENCE", fence(p.orders(true)[0], writer))
        .define("MIDDLE_FENCE", fence(Order::SeqCst, p.has_total_order()))
        .define("READER_FENCE", fence(p.orders(true)[1], reader))
        .define("STORE_ORDER", order_unless(writer, p.orders(false)[0]))
        .define("LOAD_ORDER", order_unless(reader, p.orders(false)[1]))
}

/// Who plays with whom in one launch.
#[derive(Clone, Copy)]
struct Table {
    /// The items of a group.
    size: usize,
    /// The seats of a group: a power of two. A sub-group takes an even number, so some may stay empty.
    seats: usize,
    /// The bits in which the seats of two peers differ.
    peer_bits: usize,
}

/// Within a group, the peers are half of it apart, mirrored, far apart at random, and last neighbours.
fn tables(p: P, most_items: usize, local_bytes: usize, rng: &mut Rng) -> [Table; 4] {
    let room = local_bytes / 2 / (4 * p.local_words().iter().sum::<usize>()).max(1);
    let fitting = |wanted: usize| 1 << wanted.min(most_items).max(1).ilog2();
    if p.spans_one_group() {
        let size = fitting(MANY_ITEMS.min(room));
        let seats = size.max(2);
        [seats / 2, seats - 1, seats / 2 + rng.below(seats / 2), 1].map(|peer_bits| Table {
            size,
            seats,
            peer_bits,
        })
    } else {
        let size = fitting(FEW_ITEMS.min(room / 2));
        [Table { size, seats: 2 * size, peer_bits: if p.spans_groups() { 2 * size } else { 1 } }; 4]
    }
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let (rounds, mut close_rounds) = (p.rounds(), 0);
    let tables = tables(p, t.max_group_size(&kernel)?, t.caps().local_mem_size, &mut rng);
    let is_apart = |table: &Table| p.spans_groups() || table.peer_bits >= FEW_ITEMS;
    for (launches, &table) in tables.iter().cycle().take(MOST_LAUNCHES).enumerate() {
        if launches >= tables.len() && (!p.needs_overlap() || close_rounds >= ENOUGH) {
            break;
        }
        let salt = rng.u32() | 1;
        let log = launch(t, p, &kernel, table, salt)?;
        let logs =
            Vec::from_iter(log.chunks(rounds).map(|log| (log != t.poison::<Sight>(rounds)).then_some(log)));
        t.expect_eq("the seats with a log", logs.iter().flatten().count(), 2 * table.size)?;
        let played = || {
            logs.iter().enumerate().filter_map(|(seat, log)| Some((seat, (*log)?, seat ^ table.peer_bits)))
        };
        for (seat, log, peer) in played() {
            let verdict = oracle::messages(log, peer, salt).with_context(|| format!("seat {seat}"));
            t.go_on(t.check(verdict).named("the messages"))?;
            if is_apart(&table) {
                close_rounds +=
                    log.iter().filter(|[seen, _]| (1..rounds).contains(&(*seen as usize))).count();
            }
        }
        for (seat, log, peer) in played().filter(|_| p.has_total_order()) {
            let verdict = oracle::total_order(log, logs[peer].unwrap_or(&[]));
            t.go_on(t.check(verdict.with_context(|| format!("seat {seat}"))).named("the total order"))?;
        }
    }
    if tables.iter().any(is_apart) {
        t.note("rounds that overlapped the peer's", close_rounds);
        t.overlapped(close_rounds > 0);
    }
    if p.needs_overlap() && close_rounds == 0 {
        t.warn("the peers were never seen to run at the same time");
    }
    Ok(())
}

/// Gives the log of every seat; that of an empty seat is poison. The host takes the second group's seats.
fn launch(t: &Ctx, p: P, kernel: &Kernel, table: Table, salt: u32) -> Result<Vec<Sight>> {
    let Table { size, seats, peer_bits } = table;
    let (rounds, storage) =
        (p.rounds(), if p.place == Space::Svm { svm_storage(t) } else { Storage::Buffer });
    let counters = t.store(storage, &vec![0_u32; 2 * seats * LINE])?;
    let messages = t.store(storage, &t.poison::<u32>(2 * seats * rounds))?;
    let log = t.poisoned_buffer::<Sight>(2 * seats * rounds)?;
    let host = p.has_host().then(|| {
        let (counters, messages) = (counters.memory().clone(), messages.memory().clone());
        HostThreads::start(1, move |_| {
            rendezvous::poll(Duration::from_millis(3), || {
                counters.atomics_u32()[0].load(Ordering::Relaxed) != 0
            });
            let mut patience = 50 * PATIENCE;
            let play =
                |peer| host::play(&counters, &messages, [seats + peer, peer], (rounds, salt), &mut patience);
            Vec::from_iter((0..size).flat_map(play))
        })
    });
    // On a CPU each item of a group spends all of its patience, since its peer runs before or after it.
    let patience = match (p.spans_groups(), p.spans_one_group()) {
        (true, _) => PATIENCE,
        (_, true) => PATIENCE / 100,
        _ => 0,
    };
    let [own_counters, own_messages] = p.local_words().map(|words| Local(4 * (words * seats).max(1)));
    let (seats_arg, peer_bits) = (seats as u32, peer_bits as u32);
    let range = Range::groups(if p.has_host() { 1 } else { 2 }, size);
    t.launch(
        kernel,
        &range,
        &[&counters, &messages, &own_counters, &own_messages, &log, &seats_arg, &peer_bits, &salt, &patience],
    )?;
    t.queue().flush()?;
    let host_log = host.map(HostThreads::join).transpose()?.unwrap_or_default().concat();
    let mut log = t.read(&log)?;
    log[seats * rounds..][..host_log.len()].copy_from_slice(&host_log);
    // Reading checks the guards.
    t.read(&counters).and(t.read(&messages))?;
    Ok(log)
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::suite::Params;

    #[test]
    fn peers_in_one_group_are_far_apart_and_fit_any_device() {
        let mut rng = Rng::for_case(0, "tables");
        for p in P::product() {
            for (most_items, local_bytes) in [(1, 1024), (100, 1024), (1024, 65536)] {
                for Table { size, seats, peer_bits } in tables(p, most_items, local_bytes, &mut rng) {
                    assert!(
                        size <= most_items
                            && 4 * seats * p.local_words().iter().sum::<usize>() <= local_bytes
                    );
                    assert!(peer_bits > 0 && (peer_bits >= seats) == p.spans_groups(), "{p:?}");
                }
            }
            let tables = tables(p, 1024, 32768, &mut rng);
            assert!(!p.spans_one_group() || tables[..3].iter().all(|table| table.peer_bits >= 64), "{p:?}");
        }
    }
}
