//! Enqueues, records and updates commands.

use super::{
    Object, Run,
    host::{Layout, Map, Mapped},
};
use crate::generated::{model::Byte, program::*};
use harness::{
    cl::{Enqueue, Enqueued, Image, Pitched, command_buffer::Update},
    kits::usm::Api,
    prelude::*,
};

pub(super) fn api(memory: &Memory<u8>) -> Api {
    if memory.usm().is_some() { Api::Usm } else { Api::Svm }
}

pub(super) fn part(memory: &Memory<u8>, region: Region) -> Memory<u8> {
    memory.slice(region.origin[0]..region.origin[0] + region.size[0])
}

fn rectangle(region: Region) -> Pitched {
    Pitched { origin: region.origin, pitches: region.pitches.unwrap_or_default() }
}

/// The size of a region in bytes.
fn size(object: &Object, Region { size: [x, y, z], .. }: Region) -> [usize; 3] {
    [x * if let Object::Image(image) = object { image.desc().pixel_bytes() } else { 1 }, y, z]
}

fn colour(image: &Image, seed: u8) -> [u32; 4] {
    let (pixel, mut colour) = (plain(seed, image.desc().pixel_bytes()), [0; 4]);
    for (channel, bytes) in colour.iter_mut().zip(pixel.chunks(pixel.len() / 4)) {
        *channel = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
    }
    colour
}

fn range(t: &Ctx, kernel: &Kernel, grid: Grid) -> Result<Range> {
    let (mut range, dims) = (Range::new(&grid.global[..grid.dims]), grid.dims);
    if let Some(offset) = grid.offset {
        range = range.offset(&offset[..dims]);
    }
    let Some(local @ [x, y]) = grid.local else { return Ok(range) };
    if x * y > 1
        && (x * y > kernel.max_group_size()?
            || x > t.caps().max_item_sizes[0]
            || y > t.caps().max_item_sizes[1])
    {
        return Err(t.skip(format_args!("needs work-groups of {local:?} items")));
    }
    Ok(range.local(&local[..dims]))
}

/// Makes a copy or a fill of memory objects with `$on`, whose methods are those of an enqueue or of a recording.
/// What is left are the commands on pointers.
macro_rules! copy_or_fill {
    ($on:ident, $objects:expr, $op:expr, $pointers:ident => $copy:expr, $fill:expr) => {
        match *$op {
            Op::Copy { from, to } => {
                let (first, last, size) = (from.origin, to.origin, from.size);
                match (&$objects.0[&from.of], &$objects.0[&to.of]) {
                    (Object::Buffer(a), Object::Buffer(b)) if from.pitches.is_some() => {
                        $on.copy_rect((a, rectangle(from)), (b, rectangle(to)), size)
                    }
                    (Object::Buffer(a), Object::Buffer(b)) => $on.copy((a, first[0]), (b, last[0]), size[0]),
                    (Object::Image(a), Object::Image(b)) => $on.copy_image((a, first), (b, last), size),
                    (Object::Image(a), Object::Buffer(b)) => {
                        $on.copy_image_to_buffer((a, first), (b, last[0]), size)
                    }
                    (Object::Buffer(a), Object::Image(b)) => {
                        $on.copy_buffer_to_image((a, first[0]), (b, last), to.size)
                    }
                    _ => {
                        let $pointers =
                            (part($objects.pointer(to.of), to), part($objects.pointer(from.of), from).ptr());
                        $copy
                    }
                }
            }
            Op::Fill { to, pattern, seed } => match &$objects.0[&to.of] {
                Object::Buffer(buffer) => $on.fill(buffer, &plain(seed, pattern), to.origin[0], to.size[0]),
                Object::Image(image) => $on.fill_image((image, to.origin), colour(image, seed), to.size),
                _ => {
                    let $pointers = (part($objects.pointer(to.of), to), plain(seed, pattern));
                    $fill
                }
            },
            _ => unreachable!("it is a copy or a fill"),
        }
    };
}

impl Run<'_> {
    /// `bytes` are what the command must read.
    pub(super) fn enqueue(&mut self, command: &Command, bytes: &[Byte]) -> Result<()> {
        let (t, objects, host, id) = (self.t, &self.objects, &mut self.host, command.id);
        let (queue, after) =
            (objects.queue(command.queue), Vec::from_iter(command.after.iter().map(|&it| objects.event(it))));
        let on = queue.enqueue().after(&after).blocking(command.blocking).with_event(command.event);
        let enqueued = match command.op {
            Op::Read { from: region, padded } | Op::Write { to: region, padded, .. } => {
                let (object, context) = (&objects.0[&region.of], queue.context());
                let has_rows = region.pitches.is_some() || matches!(object, Object::Image(_));
                let layout = Layout::new(size(object, region), padded && has_rows);
                let memory = match (&command.op, object) {
                    (&Op::Write { seed, .. }, _) => host.for_write(context, id, &layout, seed),
                    (_, Object::Buffer(_)) => host.for_read(context, id, &layout, ("a buffer", bytes)),
                    (_, Object::Image(_)) => host.for_read(context, id, &layout, ("an image", bytes)),
                    _ => host.for_read(context, id, &layout, ("shared memory", bytes)),
                };
                transfer(on, matches!(command.op, Op::Read { .. }), object, region, (&memory, &layout))?
            }
            Op::Copy { .. } | Op::Fill { .. } => copy_or_fill!(on, objects, &command.op, it =>
                api(&it.0).copy(on, &it.0.ptr(), &it.1, it.0.len()),
                api(&it.0).fill(on, &it.0.ptr(), &it.1, it.0.len()))?,
            Op::Map { region, purpose } | Op::MapBeside { region, purpose } => {
                let (mapped, pitches, enqueued) = map(on, &objects.0[&region.of], region, purpose)?;
                if let (Mapped::Object(mapping), Object::Buffer(_), Some(start)) =
                    (&mapped, &objects.0[&region.of], self.hosts.get(&region.of))
                {
                    t.expect_eq("the address of a mapping", mapping.address(), start + region.origin[0])?;
                }
                let layout = Layout { pitches, size: size(&objects.0[&region.of], region) };
                host.maps.insert(id, Map { mapped, layout, purpose, expected: bytes.into() });
                enqueued
            }
            Op::Unmap { map, seed } => {
                let map = host.maps.remove(&map).expect("the model knows the mapping");
                map.store(seed);
                match map.mapped {
                    Mapped::Object(mapping) => on.unmap(mapping)?,
                    Mapped::Svm(memory) => on.svm_unmap(&memory.ptr())?,
                }
            }
            Op::Migrate { objects: ref listed, to_host, discards } => {
                let flags = if to_host { CL_MIGRATE_MEM_OBJECT_HOST } else { 0 }
                    | if discards { CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED } else { 0 };
                on.migrate(&Vec::from_iter(listed.iter().map(|&it| objects.memory_object(it))), flags)?
            }
            Op::MigrateSvm { pointer, to_host } => {
                let flags = if to_host { CL_MIGRATE_MEM_OBJECT_HOST } else { 0 };
                on.svm_migrate(1, &[objects.pointer(pointer).ptr()], &[], flags)?
            }
            Op::Launch { kernel, grid } => {
                on.kernel(objects.kernel(kernel), &range(t, objects.kernel(kernel), grid)?)?
            }
            Op::Task { kernel } => on.task(objects.kernel(kernel))?,
            Op::NativeCopy { from, to } => {
                on.native_copy(objects.memory_object(from), objects.memory_object(to))?
            }
            Op::Marker => on.marker()?,
            Op::Barrier => on.barrier()?,
            Op::Free(pointer) => on.svm_free(1, &[objects.pointer(pointer).ptr()])?,
            Op::Replay { list, substitute: false } => on.replay(&objects.list(list).buffer)?,
            Op::Replay { list, substitute: true } => {
                on.replay_as_substitute(&objects.list(list).buffer, &[])?
            }
        };
        if let Op::Replay { list, .. } = command.op {
            self.replays.insert(id, list);
        }
        if let Some(event) = command.event.then(|| enqueued.event()) {
            self.objects.0.insert(id, Object::Event(event));
        }
        Ok(())
    }

    pub(super) fn record(&mut self, id: Id, op: &Op) -> Result<()> {
        let (objects, list) = (&self.objects, self.objects.list(id));
        let on = list.buffer.record().after(list.last.as_slice());
        let (recorded, launched) = match *op {
            Op::Launch { kernel, grid } => {
                let Object::Kernel(kernel, function) = &objects.0[&kernel] else {
                    unreachable!("it is a kernel")
                };
                let on = if list.is_mutable { on.with_handle() } else { on };
                (on.kernel(kernel, &range(self.t, kernel, grid)?)?, Some((*function, grid.dims)))
            }
            Op::Barrier => (on.barrier()?, None),
            _ => {
                let recorded = copy_or_fill!(on, objects, op, it =>
                    on.svm_copy(&it.0.ptr(), &it.1, it.0.len()),
                    on.svm_fill(&it.0.ptr(), &it.1, it.0.len()));
                (recorded?, None)
            }
        };
        let Some(Object::List(list)) = self.objects.0.get_mut(&id) else {
            unreachable!("it is a command buffer")
        };
        list.last = Some(recorded.point());
        let launched = launched.filter(|_| list.is_mutable);
        list.commands.push(launched.map(|(function, dims)| (recorded.command(), function, dims)));
        Ok(())
    }

    pub(super) fn update(&self, list: Id, index: usize, change: Change) -> Result<()> {
        let list = self.objects.list(list);
        let (command, function, dims) = list.commands[index].as_ref().expect("it is a launch");
        let mut update = Update { dims: *dims as u32, ..Update::of(command) };
        match change {
            Change::Argument(index, value) => {
                update = update.argument(index as u32, self.objects.value(function.params()[index], value));
            }
            Change::Offset([x, y]) => update.offset = Some([x, y, 0]),
            Change::Global([x, y]) => update.global = Some([x, y, 1]),
        }
        Ok(list.buffer.update(&[update])?)
    }
}

fn transfer<'q>(
    on: Enqueue<'q>,
    is_read: bool,
    object: &Object,
    region: Region,
    (memory, layout): (&Memory<u8>, &Layout),
) -> Result<Enqueued<'q>> {
    let (host, Region { origin, size, .. }) = (&memory.ptr(), region);
    Ok(match object {
        Object::Buffer(buffer) if region.pitches.is_some() => {
            let call = if is_read { Enqueue::read_rect } else { Enqueue::write_rect };
            call(on, (buffer, rectangle(region)), (host, layout.place()), size)
        }
        Object::Buffer(buffer) => {
            let call = if is_read { Enqueue::read } else { Enqueue::write };
            call(on, buffer, origin[0], &memory.slice(0..size[0]))
        }
        Object::Image(image) => {
            let call = if is_read { Enqueue::read_image } else { Enqueue::write_image };
            call(on, (image, origin), (host, layout.pitches), size)
        }
        Object::Pointer(shared) => {
            let theirs = &shared.at(origin[0]);
            let (to, from) = if is_read { (host, theirs) } else { (theirs, host) };
            api(shared).copy(on, to, from, size[0])
        }
        _ => unreachable!("it is memory"),
    }?)
}

/// Also gives the pitches of the mapping.
fn map<'q>(
    on: Enqueue<'q>,
    object: &Object,
    region: Region,
    purpose: Purpose,
) -> Result<(Mapped, [usize; 2], Enqueued<'q>)> {
    let flags = [CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION]
        [purpose as usize];
    Ok(match object {
        Object::Buffer(buffer) => {
            let (mapping, enqueued) = on.map(buffer, flags, region.origin[0], region.size[0])?;
            (Mapped::Object(mapping), [0; 2], enqueued)
        }
        Object::Image(image) => {
            let (mapping, pitches, enqueued) = on.map_image((image, region.origin), flags, region.size)?;
            (Mapped::Object(mapping), pitches, enqueued)
        }
        Object::Pointer(shared) => {
            let part = part(shared, region);
            let enqueued = on.svm_map(&part.ptr(), flags, part.len())?;
            (Mapped::Svm(part), [0; 2], enqueued)
        }
        _ => unreachable!("it is memory"),
    })
}
