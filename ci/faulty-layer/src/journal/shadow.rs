//! Stale contents and lost writes: a command is given a copy of a memory object, its shadow, in place of it.

use super::{Noted, SERIAL, Step, changes};
use crate::ffi::{Call, Command, Handle, List, Out, Waits, calls::*, cl::*};
use crate::{fault::Fault, fired::fire, inject::Shared, lookup::memory_type, memo::Memo};
use std::sync::atomic::Ordering;

/// The shadow of each object, and the number of the command that it misses.
static SHADOWS: Memo<Handle, (Handle, u64)> = Memo::new();
/// The shadows that are mapped, by the application's object and the pointer.
static MAPPED: Memo<(Handle, usize), Vec<Handle>> = Memo::new();

pub trait Redirect: Command + Noted {
    /// Enqueues the command with `shadow` in place of `memory`.
    fn using(self, memory: Handle, shadow: Handle) -> Self::Output;
}

macro_rules! redirect {
    ($($call:ident.$field:ident),*) => {$(
        impl Redirect for $call {
            fn using(mut self, memory: Handle, shadow: Handle) -> i32 {
                if self.$field == memory {
                    self.$field = shadow;
                }
                self.forward()
            }
        }
    )*};
}

redirect!(Read.buffer, Write.buffer, Fill.buffer, ReadImage.image, ImageToBuffer.image);

impl Redirect for CopyBuffer {
    fn using(self, memory: Handle, shadow: Handle) -> i32 {
        let [from, to] = [self.from, self.to].map(|it| if it == memory { shadow } else { it });
        Self { from, to, ..self }.forward()
    }
}

impl Redirect for Launch {
    fn using(self, memory: Handle, shadow: Handle) -> i32 {
        let mut settings = self.step().arguments;
        settings.retain(|setting| setting.value() == memory);
        settings.iter().for_each(|it| Step::clone(it).with(shadow.to_ne_bytes().into()).set_on(self.kernel));
        let code = self.forward();
        settings.iter().for_each(|it| it.set_on(self.kernel));
        code
    }
}

impl Redirect for Map {
    fn using(self, memory: Handle, shadow: Handle) -> usize {
        mapped(memory, shadow, Self { buffer: shadow, ..self }.forward())
    }
}

impl Redirect for MapImage {
    fn using(self, memory: Handle, shadow: Handle) -> usize {
        mapped(memory, shadow, Self { image: shadow, ..self }.forward())
    }
}

fn mapped(memory: Handle, shadow: Handle, pointer: usize) -> usize {
    if pointer != 0 {
        RetainMemory { memory: shadow }.forward();
        MAPPED.update((memory, pointer), |shadows| shadows.push(shadow));
    }
    pointer
}

/// The hook that a fault needs if it redirects maps.
pub fn unmap_shadow(call: Unmap) -> i32 {
    let Some(memory) = MAPPED.update((call.memory, call.pointer), Vec::pop) else { return call.forward() };
    let code = Unmap { memory, ..call }.forward();
    ReleaseMemory { memory }.forward();
    code
}

/// The hook that keeps a shadow from outliving its object, and so from holding the context.
pub fn release_shadow(call: ReleaseMemory) -> i32 {
    discard(SHADOWS.take(call.memory));
    call.forward()
}

fn discard(shadow: Option<(Handle, u64)>) {
    shadow.map(|(memory, _)| ReleaseMemory { memory }.forward());
}

/// Enqueues a command that the shadow of `viewer` misses.
pub fn keep<W: Command>(call: W, viewer: Handle) -> W::Output {
    after_copy(call, viewer, |call, shadow| {
        discard(SHADOWS.swap(viewer, (shadow, SERIAL.load(Ordering::Relaxed))));
        call.forward()
    })
}

/// A shadow counts only until the change after the one that it missed.
pub fn shadow_of(memory: Handle) -> Option<Handle> {
    let (shadow, missed) = SHADOWS.get(memory)?;
    (changes(memory).first()?.serial == missed).then_some(shadow)
}

/// Enqueues a command that reads from a shadow, if there is one and `when` holds.
pub fn serve<R: Redirect>(call: R, when: impl Fn(&Step, Handle) -> bool) -> R::Output {
    let now = call.step();
    for &memory in &now.reads {
        if let Some(shadow) = shadow_of(memory)
            && when(&now, memory)
        {
            fire();
            return call.using(memory, shadow);
        }
    }
    call.forward()
}

impl Fault {
    /// Commands `R` miss a command `W`. `viewer` is given that command and an object that it writes, and
    /// names the object through which the old bytes are seen.
    pub(crate) fn stale<W: Command + Noted, R: Redirect>(
        self,
        viewer: impl Fn(&Step, Handle) -> Option<Handle> + Shared,
    ) -> Self {
        self.stale_if::<W, R>(viewer, |_, _| true)
    }

    /// Like [`Self::stale`], for the reading commands and objects that satisfy `when`.
    pub(crate) fn stale_if<W: Command + Noted, R: Redirect>(
        self,
        viewer: impl Fn(&Step, Handle) -> Option<Handle> + Shared,
        when: fn(&Step, Handle) -> bool,
    ) -> Self {
        self.hook(move |call: W| {
            let now = call.step();
            match now.writes.iter().find_map(|&memory| viewer(&now, memory)) {
                Some(viewer) => keep(call, viewer),
                None => call.forward(),
            }
        })
        .hook(move |call: R| serve(call, when))
        .hook(release_shadow)
    }

    /// What a command writes to an object that satisfies `when` is lost.
    pub(crate) fn lose<W: Redirect>(self, when: impl Fn(&Step, Handle) -> bool + Shared) -> Self {
        self.hook(move |call: W| {
            let now = call.step();
            let Some(&memory) = now.writes.iter().find(|&&memory| when(&now, memory)) else {
                return call.forward();
            };
            after_copy(call, memory, |call, shadow| {
                fire();
                let output = call.using(memory, shadow);
                ReleaseMemory { memory: shadow }.forward();
                output
            })
        })
    }
}

/// Copies `memory` when the command is due, and gives `then` the command, which waits for that, and the copy.
fn after_copy<C: Command>(
    mut call: C,
    memory: Handle,
    then: impl FnOnce(C, Handle) -> C::Output,
) -> C::Output {
    let Some((shadow, region)) = blank(memory) else { return call.forward() };
    let (queue, Waits { count: wait_count, list: wait_list }) = (call.queue(), call.waits());
    let (from, to, mut copied) = (memory, shadow, 0);
    let event = Out::to(&mut copied);
    let code = if memory_type(memory) == CL_MEM_OBJECT_BUFFER {
        let size = region[0];
        CopyBuffer { queue, from, to, from_offset: 0, to_offset: 0, size, wait_count, wait_list, event }
            .forward()
    } else {
        let (zero, region) = (List::of(vec![0; 3]), List::of(region.into()));
        CopyImage {
            queue,
            from,
            to,
            from_origin: zero,
            to_origin: zero,
            region,
            wait_count,
            wait_list,
            event,
        }
        .forward()
    };
    if code != CL_SUCCESS {
        ReleaseMemory { memory: shadow }.forward();
        return call.forward();
    }
    call.set_waits(Waits::of([call.waits().events(), vec![copied]].concat()));
    let output = then(call, shadow);
    ReleaseEvent { event: copied }.forward();
    output
}

/// A new object of the shape of `memory`, and its extent. Large objects get none.
fn blank(memory: Handle) -> Option<(Handle, [usize; 3])> {
    let context = MemInfo::ask(memory, CL_MEM_CONTEXT)?;
    let size = MemInfo::ask(memory, CL_MEM_SIZE).filter(|&size| size <= 1 << 24)?;
    let backing = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR;
    let flags = MemInfo::ask::<u64>(memory, CL_MEM_FLAGS)? & !backing;
    let new_buffer = || CreateBuffer { context, flags, size, host: 0, code: Out::NULL }.forward();
    let image_type = memory_type(memory);
    if image_type == CL_MEM_OBJECT_BUFFER {
        return Some((new_buffer(), [size, 1, 1])).filter(|&(made, _)| made != 0);
    }
    let format = List::of(vec![ImageInfo::ask::<[u32; 2]>(memory, CL_IMAGE_FORMAT)?]).address();
    let extent = [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE]
        .map(|name| ImageInfo::ask(memory, name).unwrap_or(0));
    let buffer = if image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER { new_buffer() } else { 0 };
    let descriptor = List::of(vec![cl_image_desc {
        image_type,
        image_width: extent[0],
        image_height: extent[1],
        image_depth: extent[2],
        image_array_size: extent[3],
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: buffer as _,
    }]);
    let image = CreateImage { context, flags, format, descriptor, host: 0, code: Out::NULL }.forward();
    if buffer != 0 {
        ReleaseMemory { memory: buffer }.forward();
    }
    let mut sizes = extent.into_iter().filter(|&size| size > 0);
    (image != 0).then(|| (image, [(); 3].map(|()| sizes.next().unwrap_or(1))))
}
