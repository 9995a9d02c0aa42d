//! The moves that make, ask about and release objects.

use super::{Made, Maker, repair::bare};
use crate::generated::{
    features::Feature::{self, *},
    model::{Kind, Object, View},
    program::*,
};

const MOST_QUEUES: usize = 3;
const MOST_MEMORY: usize = 6;

pub(super) fn memory(fits: impl Fn(&View) -> bool) -> impl Fn(&Object) -> bool {
    move |object| matches!(object, Object::Memory(view) if view.kind != Kind::Pipe && fits(view))
}

pub(super) fn is_queue(object: &Object) -> bool {
    matches!(object, Object::Queue { .. })
}

pub(super) fn is_event(object: &Object) -> bool {
    matches!(object, Object::Event { .. })
}

impl Maker {
    pub(super) fn change_context(&mut self) -> Made {
        // Only within its context does the harness hold releases back for a user event.
        self.model().order.shut().is_none().then_some(())?;
        let is_context = |entry: &(Id, Id, &Object)| matches!(entry.2, Object::Context { .. });
        let contexts = Vec::from_iter(self.model().objects().filter(is_context).map(|entry| entry.0));
        self.state.context = match contexts.len() {
            1 => self.make(Thing::Context { halves: self.has(Halves) })?,
            _ => self.choose("context", &[CONTEXT, contexts[1], contexts[1]]),
        };
        Some(())
    }

    pub(super) fn new_queue(&mut self) -> Made<Id> {
        let (context, queues) = (self.state.context, self.all(is_queue).len());
        let further = [(Profiling, QueueKind::Profiling), (OutOfOrder, QueueKind::OutOfOrder)];
        let kind =
            self.choose_among("queue", &[QueueKind::InOrder], &further).filter(|_| queues < MOST_QUEUES)?;
        self.make(Thing::Queue { context, device: queues % self.model().devices(context).ok()?, kind })
    }

    pub(super) fn queue(&mut self) -> Made<Id> {
        self.any(is_queue).or_else(|| self.new_queue())
    }

    pub(super) fn seed(&mut self) -> u8 {
        if self.rng.chance(0.8) { self.rng.u32() as u8 } else { 0 }
    }

    pub(super) fn len(&mut self) -> usize {
        self.choose_among("length", &[128, 512, 1024, 1024, 2048], &[(Large, 8192), (Large, 70_000)])
            .unwrap_or(128)
    }

    pub(super) fn backing(&mut self) -> Made<Backing> {
        let seed = self.seed();
        let (copied, host) = (Backing::Copied(seed), (HostMemory, Backing::Host(seed)));
        let further =
            [host, host, (HostMemory, Backing::Allocated), (HostMemory, Backing::AllocatedAndCopied(seed))];
        self.choose_among("backing", &[copied, copied, Backing::Plain], &further)
    }

    fn buffer(&mut self, len: usize, backing: Backing) -> Thing {
        let rare = self.rng.pick(&[Access::ReadOnly, Access::WriteOnly]);
        let access = if self.rng.chance(0.85) { Access::ReadWrite } else { rare };
        Thing::Buffer { context: self.state.context, len, backing, access, host: HostAccess::ReadWrite }
    }

    pub(super) fn new_buffer(&mut self) -> Made<Id> {
        let (len, backing) = (self.len(), self.backing()?);
        let buffer = self.buffer(len, backing);
        self.make_filled(buffer)
    }

    pub(super) fn new_image(&mut self) -> Made<Id> {
        let further = [(Volumes, ImageKind::Volume), (Volumes, ImageKind::Planes)];
        let kind = self.choose_among("image", &[ImageKind::Plane], &further)?;
        let depth = if kind == ImageKind::Plane { 1 } else { 3 };
        let size = [self.choose("width", &[4, 8, 16]), self.choose("height", &[4, 8]), depth];
        let (channel, backing) = (self.choose("channel", &[1, 1, 2, 4]), self.backing()?);
        self.make_filled(Thing::Image {
            context: self.state.context,
            kind,
            size,
            channel,
            backing,
            signed: false,
        })
    }

    pub(super) fn new_pointer(&mut self) -> Made<Id> {
        let unified = [Sharing::UsmHost, Sharing::UsmDevice, Sharing::UsmShared].map(|kind| (Unified, kind));
        let kinds = [&[(Coarse, Sharing::Coarse), (Fine, Sharing::Fine)], &unified[..]].concat();
        let (kind, len) = (self.choose_among("sharing", &[], &kinds)?, self.len());
        self.make_filled(Thing::Pointer { context: self.state.context, kind, len })
    }

    /// Undefined bytes show nothing, so most objects without contents are written at once.
    pub(super) fn make_filled(&mut self, thing: Thing) -> Made<Id> {
        let id = self.make(thing)?;
        let view = self.model().view(id).ok();
        if let Some(view) = view.filter(|view| matches!(view.backing, Backing::Plain | Backing::Allocated))
            && view.parent.is_none()
            && view.kind != Kind::Pipe
            && view.host != HostAccess::ReadOnly
            && self.rng.chance(if self.has(Stories) { 0.95 } else { 0.8 })
        {
            let seed = self.seed();
            self.enqueue(Op::Write { to: view.whole(id), padded: false, seed })?;
        }
        Some(id)
    }

    pub(super) fn new_memory(&mut self) -> Made<Id> {
        let [image, pointer]: [fn(&mut Self) -> _; 2] = [Self::new_image, Self::new_pointer];
        let further =
            [(Images, image), (Images, image), (Coarse, pointer), (Fine, pointer), (Unified, pointer)];
        let further = Vec::from_iter(further.iter().filter(|entry| self.has(entry.0)).map(|entry| entry.1));
        let make = self.rng.pick(&[&[Self::new_buffer as _], &further[..]].concat());
        (self.all(memory(|_| true)).len() < MOST_MEMORY).then(|| make(self))?
    }

    /// Another object over the bytes of one that exists.
    pub(super) fn new_view(&mut self) -> Made<Id> {
        let ways =
            [SubBuffers, SubBuffers, BufferImages, PlanesOverBuffers, Coarse, Fine].map(|way| (way, way));
        let way = self.choose_among("view", &[], &ways)?;
        self.view_by(way).filter(|_| self.all(memory(|_| true)).len() <= MOST_MEMORY + 2)
    }

    pub(super) fn view_by(&mut self, way: Feature) -> Made<Id> {
        let is_pointer = matches!(way, Coarse | Fine);
        let of = self.memory(|view| if is_pointer { view.sharing().is_some() } else { view.is_buffer() })?;
        self.view_of(of, way)
    }

    pub(super) fn view_of(&mut self, of: Id, way: Feature) -> Made<Id> {
        let (context, whole, backing) =
            (self.state.context, self.model().view(of).ok()?.len, Backing::Over(of));
        let thing = match way {
            SubBuffers => {
                let origin =
                    self.choose("origin", &[0, 1, 1, 2]) * ALIGNMENT % whole.next_multiple_of(ALIGNMENT);
                let len = self.choose("part", &[128, 512, whole]).min(whole - origin);
                Thing::SubBuffer { of, origin, len, access: Access::ReadWrite, host: HostAccess::ReadWrite }
            }
            BufferImages => {
                let (channel, width) =
                    (self.choose("channel", &[1, 1, 2, 4]), self.choose("line", &[32, 128]));
                Thing::Image {
                    context,
                    kind: ImageKind::OfBuffer,
                    size: [width, 1, 1],
                    channel,
                    backing,
                    signed: false,
                }
            }
            PlanesOverBuffers => {
                let size = [self.choose("width", &[4, 8, 16]), (whole / ALIGNMENT).min(4), 1];
                Thing::Image { context, kind: ImageKind::Plane, size, channel: 1, backing, signed: false }
            }
            _ => self.buffer(whole, backing),
        };
        self.make(thing)
    }

    /// Memory that fits. There is soon more than one object to choose from.
    pub(super) fn memory(&mut self, fits: impl Fn(&View) -> bool) -> Made<Id> {
        if self.all(memory(&fits)).len() <= usize::from(self.rng.chance(0.4)) {
            self.or_nothing(Self::new_memory);
        }
        self.any(memory(fits))
    }

    pub(super) fn release(&mut self) -> Made {
        let id = self.any(|object| !matches!(object, Object::Context { .. }))?;
        self.release_this(id)
    }

    /// The host must keep a way to wait for the commands of a queue that it releases.
    pub(super) fn release_this(&mut self, id: Id) -> Made {
        match *self.model().object(id).ok()? {
            Object::Queue { .. } => drop(self.add(bare(id, Op::Marker, true))?),
            Object::Event { queue: Some(queue), .. } if !self.model().order.has_ended(id) => {
                self.model().object(queue).ok()?;
            }
            _ => {}
        }
        self.add(Call::Release(id)).map(drop)
    }

    /// What an object was made as.
    pub(super) fn thing(&self, of: Id) -> Made<Thing> {
        self.state.calls.iter().find_map(|call| match call {
            Call::Make(id, thing) if *id == of => Some(thing.clone()),
            _ => None,
        })
    }

    /// Releases an object and makes one like it, which a driver is likely to put at the same address.
    pub(super) fn remake(&mut self) -> Made {
        let old = self.any(|object| !is_event(object) && !matches!(object, Object::Reference { .. }))?;
        let is_slow = |it: &Thing| {
            it.builds()
                || matches!(it, Thing::List { .. } | Thing::Context { .. } | Thing::ContextOfPart { .. })
        };
        let mut thing = self.thing(old).filter(|it| !is_slow(it) || matches!(it, Thing::Reloaded { .. }))?;
        self.release_this(old)?;
        let (seed, differs) = (self.seed(), self.rng.chance(0.4));
        if let Some(given) = thing.seed_mut() {
            *given = seed;
        }
        match &mut thing {
            _ if !differs => {}
            Thing::SubBuffer { origin, .. } => *origin ^= ALIGNMENT,
            Thing::Image { channel, .. } => *channel = *channel % 4 * 2 + *channel / 4,
            Thing::Sampler { edge, .. } => {
                *edge = if *edge == Edge::Border { Edge::Nearest } else { Edge::Border }
            }
            Thing::Buffer { len, .. } | Thing::Pointer { len, .. } => *len = self.len(),
            _ => {}
        }
        let new = self.make_filled(thing)?;
        self.or_nothing(|it| it.again_with(old, new));
        Some(())
    }

    pub(super) fn retain(&mut self) -> Made {
        let of = self.any(|_| true)?;
        let reference = self.make(Thing::Reference { of })?;
        if self.rng.chance(0.6) { self.release_this(reference) } else { Some(()) }
    }

    pub(super) fn ask(&mut self) -> Made {
        let asked = self
            .state
            .calls
            .iter()
            .filter_map(|call| if let Call::Ask(id) = call { Some(*id) } else { None });
        let asked = Vec::from_iter(asked.filter(|&id| self.model().object(id).is_ok()));
        let id = match asked.is_empty() || self.rng.chance(0.6) {
            true => {
                self.any(|object| !matches!(object, Object::Context { .. } | Object::Reference { .. }))?
            }
            false => self.rng.pick(&asked),
        };
        self.add(Call::Ask(id)).filter(|_| id != PROGRAM).map(drop)
    }

    pub(super) fn watch(&mut self) -> Made {
        let id = self.any(|object| is_event(object) || memory(View::is_buffer)(object))?;
        let is_late = self.model().object(id).is_ok_and(is_event) && self.model().order.is_flushed(id);
        (!is_late || self.has(LateCallbacks)).then_some(())?;
        self.add(Call::Watch(id)).map(drop)
    }

    pub(super) fn free(&mut self) -> Made {
        let id = self.any(memory(|view| view.sharing().is_some()))?;
        match self.model().view(id).ok()?.sharing()?.is_usm() {
            true => self.add(Call::FreeAndWait(id)).map(drop),
            false => self.enqueue(Op::Free(id)).map(drop),
        }
    }
}
