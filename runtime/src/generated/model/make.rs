//! Making and releasing objects.

use super::{
    Illegal, Kind, Legal, List, Model, Object, View, demand,
    memory::{Store, defined},
    the,
};
use crate::generated::{kernels::PIPE_CAPACITY, program::*};

const MOST_BYTES: usize = 1 << 20;

/// A sub-buffer inherits a limit of its parent, or has one of its own.
fn narrowed<T: Default + PartialEq>(inherited: T, own: T) -> Legal<T> {
    if own == T::default() {
        Ok(inherited)
    } else {
        demand(inherited == T::default(), "two limits").map(|()| own)
    }
}

impl Model {
    pub(super) fn make(&mut self, id: Id, thing: &Thing) -> Legal {
        self.number(id)?;
        let entry = match *thing {
            Thing::Context { halves } => {
                (id, Object::Context { devices: 1 + usize::from(halves), is_whole: !halves })
            }
            Thing::Part { units } => {
                demand((1..=2).contains(&units), "the device may have only two compute units")?;
                (CONTEXT, Object::Part { units })
            }
            Thing::ContextOfPart { of } => {
                the!(self.object(of), Object::Part { .. } => (id, Object::Context { devices: 1, is_whole: false }))
            }
            Thing::Queue { context, device, kind } => {
                demand(device < self.devices(context)?, "no such device")?;
                demand(
                    kind != QueueKind::OutOfOrder || context == CONTEXT,
                    "only the worker keeps such queues",
                )?;
                (context, Object::Queue { device, kind })
            }
            Thing::Buffer { context, len, backing, access, host } => {
                let kind = Kind::Buffer { is_part: false };
                let view = match backing {
                    Backing::Over(pointer) => {
                        let view = self.view_in(context, pointer)?;
                        demand(
                            view.is_svm() && (1..=view.len).contains(&len),
                            "a buffer must lie within SVM",
                        )?;
                        demand(!self.is_shared(pointer, view, |_| true), "two buffers over one allocation")?;
                        // A driver may read the allocation while it makes the buffer.
                        self.settled(view.store)?;
                        self.stores[view.store].is_lent = true;
                        View { kind, len, backing, ..view }
                    }
                    _ => self.allocate(context, kind, len, backing)?,
                };
                (context, Object::Memory(View { access, host, ..view }))
            }
            Thing::SubBuffer { of, origin, len, access, host } => {
                let whole = self.view(of)?;
                demand(whole.kind == Kind::Buffer { is_part: false }, "no whole buffer")?;
                let fits = len > 0 && origin.saturating_add(len) <= whole.len;
                demand(fits && origin.is_multiple_of(ALIGNMENT), "no region of the buffer")?;
                let (kind, parent) = (Kind::Buffer { is_part: true }, Some((of, origin)));
                let (access, host) = (narrowed(whole.access, access)?, narrowed(whole.host, host)?);
                let inherits_host_limit = whole.host != HostAccess::ReadWrite;
                let view =
                    View { kind, offset: origin, len, access, host, inherits_host_limit, parent, ..whole };
                (self.context_of(of)?, Object::Memory(view))
            }
            Thing::Image { context, kind, size, channel, backing, signed } => {
                (context, Object::Memory(self.image(context, kind, size, (channel, signed), backing)?))
            }
            Thing::Sampler { context, normalized, edge, linear } => {
                self.devices(context)?;
                demand(normalized || edge != Edge::Repeat, "only normalized coordinates repeat")?;
                (context, Object::Sampler { normalized, edge, linear })
            }
            Thing::Pointer { context, kind, len } => {
                self.whole_device(context)?;
                (context, Object::Memory(self.allocate(context, Kind::Pointer(kind), len, Backing::Plain)?))
            }
            Thing::Pipe { context, doubled } => {
                let view = self.allocate(
                    context,
                    Kind::Pipe,
                    PIPE_CAPACITY << usize::from(doubled),
                    Backing::Plain,
                )?;
                self.bytes_mut(view.store).clear();
                (context, Object::Memory(view))
            }
            Thing::Program { .. }
            | Thing::Compiled { .. }
            | Thing::Linked { .. }
            | Thing::Joined { .. }
            | Thing::Reloaded { .. } => self.program(thing)?,
            Thing::Kernel { program, function } => {
                (self.context_of(program)?, Object::Kernel(self.kernel(program, function)?))
            }
            Thing::Clone { of } => {
                let kernel = the!(self.object(of), Object::Kernel(kernel) => kernel.clone());
                self.names_only_the_living(&kernel)?;
                (self.context_of(of)?, Object::Kernel(kernel))
            }
            Thing::List { queue, mutable } => {
                let context = self.plain_queue(queue)?;
                let list = List {
                    queue,
                    is_mutable: mutable,
                    is_finalized: false,
                    commands: vec![],
                    last_replay: None,
                };
                (context, Object::List(list))
            }
            Thing::Gate { context } | Thing::FurtherGate { context } => {
                self.devices(context)?;
                match self.order.shut() {
                    Some(other) if matches!(thing, Thing::FurtherGate { .. }) => {
                        _ = self.object_in(context, other)?
                    }
                    _ => self.order.nothing_shut()?,
                }
                self.order.add_gate(id)?;
                (context, Object::Event { queue: None, command: None })
            }
            Thing::Reference { of } => {
                let can_be_retained = match self.object(of)? {
                    Object::Memory(view) => {
                        view.is_buffer() && !matches!(view.backing, Backing::Host(_) | Backing::Over(_))
                    }
                    Object::Kernel(kernel) => kernel.program == PROGRAM,
                    Object::Context { .. } | Object::Queue { .. } | Object::Event { .. } => true,
                    _ => false,
                };
                demand(can_be_retained, "no reference is taken to such an object")?;
                (self.context_of(of)?, Object::Reference { is_to_event: false })
            }
            Thing::EventReference { of } => {
                the!(self.object(of), Object::Event { .. } => (self.context_of(of)?, Object::Reference { is_to_event: true }))
            }
        };
        self.objects.insert(id, entry);
        Ok(())
    }

    pub fn devices(&self, context: Id) -> Legal<usize> {
        Ok(the!(self.object(context), &Object::Context { devices, .. } => devices))
    }

    fn whole_device(&self, context: Id) -> Legal {
        the!(self.object(context), Object::Context { is_whole: true, .. } => Ok(()))
    }

    /// The context of a queue that any device with command buffers takes.
    pub(super) fn plain_queue(&self, queue: Id) -> Legal<Id> {
        the!(self.object(queue), Object::Queue { kind: QueueKind::InOrder, .. } => ());
        let context = self.context_of(queue)?;
        self.whole_device(context).map(|()| context)
    }

    fn allocate(&mut self, context: Id, kind: Kind, len: usize, backing: Backing) -> Legal<View> {
        self.devices(context)?;
        demand((1..=MOST_BYTES).contains(&len), "an empty or huge object")?;
        let bytes = backing.seed().map_or_else(|| vec![None; len], |seed| defined(contents(seed, len)));
        self.stores.push(Store { bytes: bytes.into(), ..Store::default() });
        let (store, (access, host)) = (self.stores.len() - 1, Default::default());
        Ok(View {
            store,
            offset: 0,
            len,
            kind,
            access,
            host,
            inherits_host_limit: false,
            backing,
            parent: None,
        })
    }

    /// Whether another live object that fits has the same allocation.
    fn is_shared(&self, id: Id, view: View, fits: impl Fn(&View) -> bool) -> bool {
        let shares = |it: &View| it.store == view.store && fits(it);
        self.objects()
            .any(|(other, _, object)| other != id && matches!(object, Object::Memory(it) if shares(it)))
    }

    fn image(
        &mut self,
        context: Id,
        kind: ImageKind,
        size: [usize; 3],
        (channel, signed): (usize, bool),
        backing: Backing,
    ) -> Legal<View> {
        let dims = match kind {
            ImageKind::OfBuffer => 1,
            ImageKind::Plane => 2,
            ImageKind::Volume | ImageKind::Planes => 3,
        };
        let has_shape =
            (0..3).all(|dim| if dim < dims { (2..=512).contains(&size[dim]) } else { size[dim] == 1 });
        demand(has_shape && [1, 2, 4].contains(&channel), "no such image")?;
        let (pixel, is_over) = (4 * channel, matches!(backing, Backing::Over(_)));
        let row = if is_over && kind == ImageKind::Plane { ALIGNMENT } else { size[0] * pixel };
        let (pitches, len) = ([row, row * size[1]], row * size[1] * size[2]);
        let image = Kind::Image { kind, size, pixel, pitches, signed };
        let Backing::Over(buffer) = backing else {
            demand(kind != ImageKind::OfBuffer, "no buffer")?;
            return self.allocate(context, image, len, backing);
        };
        let view = self.view_in(context, buffer)?;
        demand(view.is_buffer() && len <= view.len && dims < 3, "the image does not fit the buffer")?;
        demand(!matches!(view.backing, Backing::Over(_)), "images do not share in all ways that SVM does")?;
        // The alignments of a plane are known only for these.
        let is_aligned = pixel == 4 && size[0] * pixel <= row;
        demand(dims == 1 || is_aligned, "the plane may be misaligned")?;
        Ok(View { kind: image, len, parent: Some((buffer, 0)), ..view })
    }

    pub(super) fn release(&mut self, id: Id) -> Legal {
        match *self.object(id)? {
            Object::Queue { kind: QueueKind::OutOfOrder, .. } => {
                return Err(Illegal::Other("it is kept to the end"));
            }
            Object::Context { .. } => {
                demand(id != CONTEXT && self.objects().filter(|it| it.1 == id).count() == 1, "it is in use")?;
                self.order.nothing_shut()?;
                self.order.all_ended(!0)?;
            }
            Object::Event { .. } if !self.order.gates().contains(&id) => {}
            Object::Reference { is_to_event: true } => {}
            Object::Queue { .. } => self.order.flush(id)?,
            Object::Memory(view) => {
                demand(
                    view.sharing().is_none() || !self.is_shared(id, view, |_| true),
                    "a buffer lies over it",
                )?;
                // The specification has only a sub-buffer keep its buffer alive.
                let is_its_image =
                    |it: &View| it.is_image() && it.parent.is_some_and(|parent| parent.0 == id);
                demand(!self.is_shared(id, view, is_its_image), "an image lies over it")?;
                self.order.nothing_shut()?;
                self.unmapped(&vec![(view.store, true)])?;
            }
            _ => {
                demand(id != PROGRAM, "it is kept to the end")?;
                self.order.nothing_shut()?;
            }
        }
        self.objects.remove(&id);
        Ok(())
    }
}
