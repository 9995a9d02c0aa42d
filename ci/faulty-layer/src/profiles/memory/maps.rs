//! Maps that are copies: a read before the map, and a write before the unmap of what was mapped for writing.
//!
//! The driver still maps and unmaps, so that errors, events and counts are its own. It must map in place, as drivers
//! for processors do, or its unmap would undo the write.

use super::{JUNK, objects};
use crate::{
    ffi::{Call, Command, Handle, List, Out, Waits, calls::*, cl::*},
    memo::Memo,
    profiles::{
        commands::{after, then},
        shape::Shape,
    },
};
use std::sync::Arc;

/// Larger regions are mapped in place, unless the application gave the memory.
const LARGEST: usize = 64 << 20;
const ALIGNMENT: usize = 128;

#[derive(Clone, Copy)]
enum Region {
    Bytes { offset: usize, size: usize },
    Pixels { origin: [usize; 3], region: [usize; 3], pitches: [usize; 2] },
}

/// The host's copy of a mapped region.
struct Window {
    memory: Handle,
    region: Region,
    address: usize,
    /// What `address` points into, unless that is the application's.
    _storage: Vec<u8>,
    /// What the driver's own map gave.
    beneath: usize,
    is_written: bool,
}

/// By object and address. The application's memory can be mapped several times at once.
static WINDOWS: Memo<(Handle, usize), Vec<Window>> = Memo::new();

impl Window {
    /// In `host`, or else in new memory that holds junk. `None` if the object must be mapped in place.
    fn new(memory: Handle, region: Region, host: Option<usize>, size: usize, offset: usize) -> Option<Self> {
        let mut storage = Vec::new();
        let address = match host {
            Some(host) => host.checked_add(offset)?,
            None if size > LARGEST => return None,
            None => {
                storage = vec![JUNK; size + 2 * ALIGNMENT];
                storage.as_mut_ptr().expose_provenance().next_multiple_of(ALIGNMENT) + offset % ALIGNMENT
            }
        };
        Some(Self { memory, region, address, _storage: storage, beneath: 0, is_written: false })
    }

    /// Enqueues a copy that waits as `command` does, and gives its event.
    fn copy(&self, command: &impl Command, to_device: bool) -> Option<Handle> {
        let (queue, Waits { count: wait_count, list: wait_list }) = (command.queue(), command.waits());
        let (blocking, host, mut copied) = (CL_FALSE, self.address, 0);
        let event = Out::to(&mut copied);
        macro_rules! either {
            ($write:ident, $read:ident, $($field:tt)*) => {
                match to_device {
                    true => $write { queue, blocking, host, wait_count, wait_list, event, $($field)* }.forward(),
                    false => $read { queue, blocking, host, wait_count, wait_list, event, $($field)* }.forward(),
                }
            };
        }
        let code = match self.region {
            Region::Bytes { offset, size } => either!(Write, Read, buffer: self.memory, offset, size),
            Region::Pixels { origin, region, pitches: [row_pitch, slice_pitch] } => {
                let (origin, region) = (List::of(origin.into()), List::of(region.into()));
                either!(WriteImage, ReadImage, image: self.memory, origin, region, row_pitch, slice_pitch)
            }
        };
        (code == CL_SUCCESS).then_some(copied)
    }

    /// Enqueues the map behind its copy. `None` if the copy is refused, and with it presumably the map.
    fn open<C: Command<Output = usize>>(mut self, map: C, flags: u64) -> Option<usize> {
        let beneath = match flags {
            CL_MAP_WRITE_INVALIDATE_REGION => map.forward(),
            _ => behind(self.copy(&map, false)?, map, Call::forward),
        };
        if beneath == 0 {
            // The copy may still be on its way.
            std::mem::forget(self);
            return Some(0);
        }
        (self.beneath, self.is_written) = (beneath, flags != CL_MAP_READ);
        Some(self.keep())
    }

    fn keep(self) -> usize {
        let address = self.address;
        WINDOWS.update((self.memory, address), |windows| windows.push(self));
        address
    }
}

fn behind<C: Command>(event: Handle, command: C, enqueue: impl FnOnce(C) -> C::Output) -> C::Output {
    let output = enqueue(after(command, event));
    ReleaseEvent { event }.forward();
    output
}

fn map_buffer(c: Map) -> Option<usize> {
    let is_inside = c.offset.checked_add(c.size)? <= MemInfo::ask(c.buffer, CL_MEM_SIZE)?;
    let (region, host) = (Region::Bytes { offset: c.offset, size: c.size }, objects::copied(c.buffer)?);
    let window = Window::new(c.buffer, region, host.map(|host| host.address), c.size, c.offset);
    window.filter(|_| is_inside)?.open(c, c.flags)
}

fn map_image(c: MapImage) -> Option<usize> {
    let size = |name| ImageInfo::ask::<usize>(c.image, name);
    let (kind, pixel) = (MemInfo::ask(c.image, CL_MEM_TYPE)?, size(CL_IMAGE_ELEMENT_SIZE)?);
    let (origin, region): ([usize; 3], [usize; 3]) =
        (c.origin.read(3).try_into().ok()?, c.region.read(3).try_into().ok()?);
    if origin.iter().chain(&region).any(|&number| number > 1 << 16) {
        return None;
    }
    let host = objects::copied(c.image)?;
    // A window of the layer's own has gaps between its rows.
    let ([row, slice], [width, height]) = match host {
        Some(host) => (host.pitches, [size(CL_IMAGE_WIDTH)?, size(CL_IMAGE_HEIGHT)?]),
        None => ([0; 2], [region[0] + 3, region[1]]),
    };
    let row = if row == 0 { width * pixel } else { row };
    let (slice, steps) = match (kind, slice) {
        (CL_MEM_OBJECT_IMAGE1D_ARRAY, 0) => (row, [pixel, row, 0]),
        (CL_MEM_OBJECT_IMAGE1D_ARRAY, _) => (slice, [pixel, slice, 0]),
        (CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D, 0) => {
            (row * height, [pixel, row, row * height])
        }
        (CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D, _) => (slice, [pixel, row, slice]),
        _ => (0, [pixel, row, 0]),
    };
    let bytes = |place: [usize; 3]| place.iter().zip(steps).map(|(count, step)| count * step).sum::<usize>();
    let pixels = Region::Pixels { origin, region, pitches: [row, slice] };
    let offset = host.map_or(0, |_| bytes(origin));
    let address = Window::new(c.image, pixels, host.map(|host| host.address), bytes(region), offset)?
        .open(c, c.flags)?;
    if address != 0 {
        c.row_pitch.set(row);
        c.slice_pitch.set(slice);
    }
    Some(address)
}

fn unmap(c: Unmap) -> i32 {
    let Some(window) = WINDOWS.update((c.memory, c.pointer), Vec::pop) else { return c.forward() };
    let (beneath, written) =
        (Unmap { pointer: window.beneath, ..c }, window.is_written.then(|| window.copy(&c, true)));
    // The window lives until the unmap has ended, and on if that is refused.
    let window = Arc::new(window);
    let kept = window.clone();
    let enqueue = |unmap| then(unmap, move || drop(kept));
    let code = match written.flatten() {
        Some(event) => behind(event, beneath, enqueue),
        None => enqueue(beneath),
    };
    if let Some(window) = Arc::into_inner(window).filter(|_| code != CL_SUCCESS) {
        window.keep();
    }
    code
}

pub fn install(shape: &mut Shape) {
    shape.hook(|c: Map| map_buffer(c).unwrap_or_else(|| c.forward()));
    shape.hook(|c: MapImage| map_image(c).unwrap_or_else(|| c.forward()));
    shape.hook(unmap);
}
