//! Making, rebuilding and releasing objects.

use super::{
    Illegal, Kernel, Kind, Legal, List, Model, Object, View, demand,
    memory::{Store, defined},
    the,
};
use crate::generated::{kernels::Function, program::*};

const MOST_BYTES: usize = 1 << 20;

impl Model {
    pub(super) fn make(&mut self, id: Id, thing: &Thing) -> Legal {
        self.number(id)?;
        let entry = match *thing {
            Thing::Context { halves } => (id, Object::Context { devices: 1 + usize::from(halves) }),
            Thing::Queue { context, device, kind } => {
                demand(device < self.devices(context)?, "no such device")?;
                demand(
                    kind != QueueKind::OutOfOrder || context == CONTEXT,
                    "only the worker keeps such queues",
                )?;
                (context, Object::Queue { device, kind })
            }
            Thing::Buffer { context, len, backing, access } => {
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
                (context, Object::Memory(View { access, ..view }))
            }
            Thing::SubBuffer { of, origin, len } => {
                let whole = self.view(of)?;
                demand(whole.kind == Kind::Buffer { is_part: false }, "no whole buffer")?;
                let fits = len > 0 && origin.saturating_add(len) <= whole.len;
                demand(fits && origin.is_multiple_of(ALIGNMENT), "no region of the buffer")?;
                let (kind, parent) = (Kind::Buffer { is_part: true }, Some((of, origin)));
                (self.context_of(of)?, Object::Memory(View { kind, offset: origin, len, parent, ..whole }))
            }
            Thing::Image { context, kind, size, channel, backing } => {
                (context, Object::Memory(self.image(context, kind, size, channel, backing)?))
            }
            Thing::Sampler { context, normalized, edge } => {
                self.devices(context)?;
                demand(normalized || edge != Edge::Repeat, "only normalized coordinates repeat")?;
                (context, Object::Sampler { normalized, edge })
            }
            Thing::Pointer { context, kind, len } => {
                demand(self.devices(context)? == 1, "pointers are left to contexts of one device")?;
                (context, Object::Memory(self.allocate(context, Kind::Pointer(kind), len, Backing::Plain)?))
            }
            Thing::Pipe { context } => {
                let view = self.allocate(context, Kind::Pipe, 1, Backing::Plain)?;
                self.bytes_mut(view.store).clear();
                (context, Object::Memory(view))
            }
            Thing::Program { context, salt, linked } => {
                self.devices(context)?;
                (context, Object::Program { salt, is_rebuildable: !linked })
            }
            Thing::Reloaded { of } => {
                let (context, salt) =
                    (self.context_of(of)?, the!(self.object(of), &Object::Program { salt, .. } => salt));
                demand(of != PROGRAM && self.devices(context)? == 1, "no binary to reload")?;
                (context, Object::Program { salt, is_rebuildable: false })
            }
            Thing::Kernel { program, function } => {
                let salt = the!(self.object(program), &Object::Program { salt, .. } => salt);
                demand(program == PROGRAM || Function::SMALL.contains(&function), "no such kernel")?;
                (self.context_of(program)?, Object::Kernel(Kernel::new(program, function, salt)))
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
            Thing::Gate { context } => {
                self.devices(context)?;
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
                (self.context_of(of)?, Object::Reference)
            }
        };
        self.objects.insert(id, entry);
        Ok(())
    }

    pub fn devices(&self, context: Id) -> Legal<usize> {
        Ok(the!(self.object(context), &Object::Context { devices } => devices))
    }

    /// The context of a queue that any device with command buffers takes.
    pub(super) fn plain_queue(&self, queue: Id) -> Legal<Id> {
        the!(self.object(queue), Object::Queue { kind: QueueKind::InOrder, .. } => ());
        let context = self.context_of(queue)?;
        demand(self.devices(context)? == 1, "command buffers are left to contexts of one device")
            .map(|()| context)
    }

    fn allocate(&mut self, context: Id, kind: Kind, len: usize, backing: Backing) -> Legal<View> {
        self.devices(context)?;
        demand((1..=MOST_BYTES).contains(&len), "an empty or huge object")?;
        let bytes = backing.seed().map_or_else(|| vec![None; len], |seed| defined(contents(seed, len)));
        self.stores.push(Store { bytes: bytes.into(), ..Store::default() });
        let store = self.stores.len() - 1;
        Ok(View { store, offset: 0, len, kind, access: Access::ReadWrite, backing, parent: None })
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
        channel: usize,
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
        let image = Kind::Image { kind, size, pixel, pitches };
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
            Object::Context { .. } | Object::Queue { kind: QueueKind::OutOfOrder, .. } => {
                return Err(Illegal::Other("it is kept to the end"));
            }
            Object::Event { .. } if self.order.shut() != Some(id) => {}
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

    pub(super) fn rebuild(&mut self, program: Id, salt: u8) -> Legal {
        the!(self.object(program), Object::Program { is_rebuildable: true, .. } => ());
        let is_its = |object: &Object| matches!(object, Object::Kernel(kernel) if kernel.program == program);
        demand(!self.objects().any(|it| is_its(it.2)), "a kernel of it is alive")?;
        self.order.nothing_shut()?;
        self.order.all_ended(!0)?;
        *self.object_mut(program)? = Object::Program { salt, is_rebuildable: true };
        Ok(())
    }
}
