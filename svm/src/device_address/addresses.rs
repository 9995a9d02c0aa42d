//! A buffer's address: it never changes, it is what kernels see, and it leads to the buffer's bytes.

use super::Backing;
use crate::{
    pointers::{stored_pointers, values},
    probe::{self, Probe},
    rig::{Devices, Rig},
};
use harness::{cl::device_address::DeviceAddress, prelude::*};

const SIZE: usize = 9000;

params! { struct Fixed { memory: Backing } }
params! { struct Coherent { memory: Backing, devices: Devices } }
axis! { enum Value { Null = "null", PastEnd = "past_end", Dangling = "dangling" } }
params! { struct Any { pointer: Value } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Fixed>(
            "device_address_fixed",
            "A buffer keeps one address, which is what a kernel sees of it.",
        )
        .spec(super::PROPERTY)
        .also_checks(&[super::QUERY])
        .needs(|p| p.memory.needs() & stored_pointers())
        .kernel(|_| values::unit())
        .family("svm_values")
        .run(fixed);
    suite
        .test::<Any>(
            "device_address_any_pointer",
            "A kernel may be given any address that it does not follow.",
        )
        .spec(super::ARGUMENTS)
        .needs(|_| Need::device_addresses() & stored_pointers())
        .kernel(|_| values::unit())
        .family("svm_values")
        .run(any);
    probe::test::<Coherent>(
        suite,
        "device_address_coherence",
        "Commands on a buffer, and kernels that use its address on any device, see each other's writes.",
    )
    .spec(super::PROPERTY)
    .needs(|p| p.memory.needs())
    .cost(|p| p.devices.cost(10))
    .also_wimpy(|p| p.devices == Devices::One)
    .run(coherent);
}

fn fixed(t: &Ctx, p: Fixed) -> Result<()> {
    let (kernel, queue, origin) = (t.kernel()?, t.queue(), t.caps().base_align);
    let bytes = t.rng().vec::<u8>(origin + SIZE);
    let made = p.memory.create(queue, &bytes)?;
    let (buffer, start) = (&made.buffer, made.addresses[0].value() as usize);
    let properties = vec![CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE.into(), 0];
    t.expect_answer("CL_MEM_PROPERTIES", buffer.info_vec(CL_MEM_PROPERTIES), properties)?;
    if p.memory == Backing::UseSvm {
        t.go_on(t.expect_eq("the address of a buffer over SVM", start, made.host.address()))?;
    }
    let expect_same = |when: &str| -> Result<()> {
        t.expect_answer("CL_MEM_DEVICE_ADDRESS_EXT", buffer.info(CL_MEM_DEVICE_ADDRESS_EXT), start as u64)?;
        t.go_on(t.expect_eq(
            &format!("the address that a kernel sees: {when}"),
            values::seen(t, queue, &kernel, buffer)?,
            start,
        ))
    };
    expect_same("at first")?;
    let (mapping, _) =
        queue.enqueue().blocking(true).map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, buffer.len())?;
    mapping.store(0, &bytes);
    queue.enqueue().unmap(mapping)?;
    expect_same("after a map that discards")?;
    queue.enqueue().migrate(&[buffer], CL_MIGRATE_MEM_OBJECT_HOST)?.wait()?;
    // It would take the place that the migration may have left.
    let other = p.memory.create(queue, &bytes)?;
    expect_same("after a migration to the host")?;
    let distance = start.abs_diff(other.addresses[0].value() as usize);
    t.go_on(t.expect(distance >= bytes.len(), "two buffers have overlapping addresses"))?;
    let seen = values::seen(t, queue, &kernel, &buffer.sub(0, origin, SIZE)?)?;
    t.expect_eq("the address that a kernel sees of a sub-buffer", seen, start + origin)
}

fn any(t: &Ctx, p: Any) -> Result<()> {
    let address = match p.pointer {
        Value::Null => DeviceAddress::dangling(0),
        Value::PastEnd => Backing::Plain.create(t.queue(), &[0_u8; 256])?.addresses[0].add_bytes(256),
        Value::Dangling => DeviceAddress::dangling(0x1230),
    };
    let seen = values::seen(t, t.queue(), &t.kernel()?, &address)?;
    t.expect_eq("the pointer that the kernel sees", seen as u64, address.value())
}

/// Each round changes the buffer with a command on one device, and then by its address with a kernel on the next.
fn coherent(t: &Ctx, p: Coherent) -> Result<()> {
    let (rig, mut rng) = (Rig::new(t, p.devices, &p.memory.needs(), &probe::unit())?, t.rng());
    let mut model = rng.vec::<u8>(SIZE);
    let made = p.memory.create(rig.queue(0), &model)?;
    let (buffer, probe) = (&made.buffer, Probe::on(t, rig.queue(0), || rig.kernel("test")));
    for round in 0..10 {
        let (command, key) = (rig.queue(round).enqueue(), rng.u32() as u8 | 1);
        let [first, len] = [rng.below(SIZE / 2), rng.range(1..=SIZE / 2)];
        model[first..][..len].fill(key);
        let bytes = &model[first..][..len];
        match round / 2 {
            0 => command.write(buffer, first, &Memory::host(rig.context(), bytes))?.wait()?,
            1 => command.fill(buffer, &[key], first, len)?.wait()?,
            2 => command
                .copy((&Buffer::from_slice(rig.context(), 0, bytes)?, 0), (buffer, first), len)?
                .wait()?,
            3 => {
                let whole = Buffer::from_slice(rig.context(), CL_MEM_READ_ONLY, &model)?;
                probe.flip(command, [buffer, &whole], first + len, 0)?.wait()?;
            }
            _ => {
                let (mapping, _) = command.blocking(true).map(buffer, CL_MAP_WRITE, first, len)?;
                mapping.store(0, bytes);
                rig.queue(round).enqueue().unmap(mapping)?.wait()?;
            }
        }
        let (first, device) = (rng.below(first + 1), (round + 1) % rig.queues.len());
        let at = made.addresses[device].add_bytes(first);
        probe.flip(rig.queue(device).enqueue(), [&at, &at], SIZE - first, key)?.wait()?;
        model[first..].iter_mut().for_each(|byte| *byte ^= key);
        t.expect_slice(
            "the buffer after a kernel used its address",
            &buffer.read(rig.queue(round))?,
            &model,
        )?;
    }
    Ok(())
}
