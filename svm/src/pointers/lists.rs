//! Linked lists that one side builds and the other follows.

use super::stored_pointers;
use crate::{
    place::Place,
    probe::ITEMS,
    rig::{Devices, Rig},
};
use harness::{
    base::trace::{Check, failed},
    prelude::*,
};

/// A node: the address of the next, and a value.
type Node = [usize; 2];

/// How the two pools of nodes are laid out and reached.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Halves of one allocation, as pointers.
    Pointers,
    /// One buffer over one allocation.
    Buffer,
    /// Two sub-buffers of such a buffer.
    SubBuffers,
    /// Two allocations, as pointers.
    Allocations,
}

axis! { enum Builder { Host = "host", Device = "device" } }
params! { struct P { builder: Builder, len: usize = [2, 33, 500], devices: Devices } }
params! { struct InUsm { memory: Place = Place::for_kernels(), builder: Builder, len: usize = [2, 33, 500], devices: Devices } }

const TESTS: [(&str, &str, Storage, Layout); 6] = [
    (
        "svm_shared_address_space_coarse_grain_old_api",
        "a buffer over coarse-grain memory",
        Storage::Coarse,
        Layout::Buffer,
    ),
    (
        "svm_shared_address_space_coarse_grain_new_api",
        "coarse-grain memory",
        Storage::Coarse,
        Layout::Pointers,
    ),
    ("svm_shared_address_space_fine_grain_buffers", "fine-grain memory", Storage::Fine, Layout::Pointers),
    ("svm_shared_address_space_fine_grain", "system memory", Storage::System, Layout::Pointers),
    (
        "svm_cross_buffer_pointers_coarse_grain",
        "two coarse-grain allocations",
        Storage::Coarse,
        Layout::Allocations,
    ),
    (
        "svm_shared_sub_buffers",
        "two sub-buffers over coarse-grain memory",
        Storage::Coarse,
        Layout::SubBuffers,
    ),
];

fn unit() -> Unit {
    Unit::new(include_str!("lists.cl"))
}

pub fn register(suite: &mut Suite) {
    for (name, place, memory, layout) in TESTS {
        let needs = move || memory.needs() & stored_pointers();
        suite
            .test::<P>(
                name,
                format!("Linked lists in {place} have the same pointers on the host and the device."),
            )
            .spec(crate::SVM_MODEL)
            .keep(|p| p.devices == Devices::One || p.len == 33)
            .needs(move |_| needs())
            .kernel(|_| unit())
            .family("svm_lists")
            .cost(|p| p.devices.cost(5))
            .also_wimpy(|p| p.devices == Devices::One)
            .run(move |t, p| lists(t, &Rig::new(t, p.devices, &needs(), &unit())?, memory.into(), layout, p));
    }
}

pub fn register_usm(suite: &mut Suite) {
    let needs = |p: InUsm| p.memory.needs() & stored_pointers();
    suite
        .test::<InUsm>(
            "usm_linked_lists",
            "Linked lists in two allocations have the same pointers on the host and the device.",
        )
        .spec(crate::usm::KINDS)
        .keep(|p| p.memory.usm().is_some())
        .keep(|p| {
            p.devices == Devices::One
                || p.len == 33 && p.builder == Builder::Device && !p.memory.is_of_one_device()
        })
        .needs(needs)
        .kernel(|_| unit())
        .family("svm_lists")
        .cost(|p| p.devices.cost(5))
        .also_wimpy(|p| p.devices == Devices::One && p.len == 33)
        .run(move |t, p| {
            let InUsm { memory, builder, len, devices } = p;
            lists(
                t,
                &Rig::new(t, devices, &needs(p), &unit())?,
                memory,
                Layout::Allocations,
                P { builder, len, devices },
            )
        });
}

/// A run of nodes, and the buffer through which it is reached, if any.
struct Pool {
    memory: Memory<Node>,
    buffer: Option<Buffer<Node>>,
}

impl Pool {
    fn arg(&self) -> Box<dyn Arg> {
        self.buffer.clone().map_or(Box::new(self.memory.arg()), |buffer| Box::new(buffer))
    }

    /// Reads the nodes, having first written `nodes` if there are any.
    fn exchange(&self, t: &Ctx, queue: &Queue, nodes: Option<&[Node]>) -> Result<Vec<Node>> {
        let Some(buffer) = &self.buffer else {
            nodes.map(|nodes| self.memory.write(queue, nodes)).transpose()?;
            return Ok(self.memory.read(queue)?);
        };
        let flags = if nodes.is_some() { CL_MAP_READ | CL_MAP_WRITE } else { CL_MAP_READ };
        let (mapping, _) = queue.enqueue().blocking(true).map(buffer, flags, 0, buffer.len())?;
        let (got, right) = (mapping.address(), self.memory.ptr().address());
        mapping.store(0, nodes.unwrap_or_default());
        let seen = mapping.load();
        queue.enqueue().unmap(mapping)?.wait()?;
        let moved =
            || failed(Check::Mapped { got, right }, "a buffer over SVM was mapped at another address");
        t.check(if got == right { Ok(()) } else { Err(moved()) })?;
        Ok(seen)
    }
}

/// One or two pools with `count` nodes in all, at least.
fn pools(rig: &Rig, memory: Place, layout: Layout, count: usize) -> Result<Vec<Pool>> {
    let mut align = 1;
    for device in rig.context().devices() {
        align =
            align.max(device.info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8 / size_of::<Node>());
    }
    let half = (count / 2).next_multiple_of(align);
    let allocate = |len| memory.storage().allocate::<Node>(rig.context(), len);
    let plain = |memory| Pool { memory, buffer: None };
    if layout == Layout::Allocations {
        return Ok(vec![plain(allocate(half)?), plain(allocate(half)?)]);
    }
    let whole = allocate(2 * half)?;
    let halves = [0, half].map(|first| (first, whole.slice(first..first + half)));
    if layout == Layout::Pointers {
        return Ok(halves.map(|(_, memory)| plain(memory)).into());
    }
    let buffer = Buffer::over(rig.context(), CL_MEM_READ_WRITE, &whole)?;
    if layout == Layout::Buffer {
        return Ok(vec![Pool { memory: whole, buffer: Some(buffer) }]);
    }
    let sub = |(first, memory)| Ok(Pool { memory, buffer: Some(buffer.sub(0, first, half)?) });
    halves.into_iter().map(sub).collect()
}

fn lists(t: &Ctx, rig: &Rig, memory: Place, layout: Layout, p: P) -> Result<()> {
    let pools = pools(rig, memory, layout, ITEMS * p.len)?;
    let split = pools[0].memory.len();
    let address = |number: usize| pools[number / split].memory.at(number % split).address();
    let mut model = t.poison::<Node>(split * pools.len());
    let mut order = Vec::from_iter(0..model.len() as u32);
    t.rng().shuffle(&mut order);
    order.truncate(ITEMS * p.len);
    let numbers = Buffer::from_slice(rig.context(), CL_MEM_READ_ONLY, &order)?;

    let write = |model: &[Node]| {
        let mut parts = pools.iter().zip(model.chunks(split));
        parts.try_for_each(|(pool, nodes)| pool.exchange(t, rig.queue(0), Some(nodes)).map(drop))
    };
    let expect = |what, device, model: &[Node]| {
        let mut parts = pools.iter().zip(model.chunks(split));
        parts.try_for_each(|(pool, nodes)| {
            t.expect_slice(what, &pool.exchange(t, rig.queue(device), None)?, nodes)
        })
    };
    let launch = |name, device| -> Result<()> {
        let (kernel, high) = (rig.kernel(name)?, pools[pools.len() - 1].arg());
        kernel.set_args(&[&*pools[0].arg(), &*high, &(split as u32), &numbers, &(p.len as u32)])?;
        Ok(rig.queue(device).enqueue().kernel(&kernel, &Range::new(&[ITEMS]))?.wait()?)
    };

    write(&model)?;
    link(&mut model, &order, p.len, address);
    match p.builder {
        Builder::Host => write(&model)?,
        Builder::Device => launch("link", 0)?,
    }
    // Checked before any kernel follows them, since a wrong pointer would crash it.
    expect("the linked nodes", 0, &model)?;
    for device in [1, 0] {
        launch("walk", device)?;
        walk(&mut model, &order, p.len);
    }
    expect("the nodes after two walks", 1, &model)
}

/// The host's version of the kernel `link`.
fn link(nodes: &mut [Node], order: &[u32], len: usize, address: impl Fn(usize) -> usize) {
    for (position, &number) in order.iter().enumerate() {
        let is_last = (position + 1).is_multiple_of(len);
        nodes[number as usize] = [if is_last { 0 } else { address(order[position + 1] as usize) }, position];
    }
}

/// The host's version of the kernel `walk`.
fn walk(nodes: &mut [Node], order: &[u32], len: usize) {
    for list in order.chunks(len) {
        let mut sum = 1_usize;
        for &number in list {
            let [_, value] = &mut nodes[number as usize];
            sum = sum.wrapping_add(*value);
            *value = sum;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_links_each_list_and_a_walk_changes_every_node_of_it() {
        let (mut nodes, order) = ([[9, 9]; 5], [3, 0, 1, 4]);
        link(&mut nodes, &order, 2, |number| 100 + number);
        assert_eq!(nodes, [[0, 1], [104, 2], [9, 9], [100, 0], [0, 3]]);
        walk(&mut nodes, &order, 2);
        assert_eq!(nodes.map(|node| node[1]), [2, 3, 9, 1, 6]);
    }
}
