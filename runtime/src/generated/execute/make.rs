//! Makes objects, and gives them to kernels.

use super::{List, Object, Objects, Run};
use crate::generated::{
    kernels::{PIPE_CAPACITY, Param},
    model::{filter, image_format},
    program::*,
};
use harness::{
    cl::{
        ClResult, Context, Image, ImageDesc, Pipe, Sampler,
        command_buffer::{self, CommandBuffer},
        object::{Counted, Reference},
        usm::{Request, Usm},
    },
    prelude::*,
};
use std::sync::Arc;

impl Run<'_> {
    pub(super) fn keep(&mut self, id: Id, object: Object) {
        let handle = match &object {
            Object::Context(it) => it.raw(),
            Object::Queue(it) => it.raw(),
            Object::Buffer(it) => it.raw(),
            Object::Pointer(it) => it.ptr().raw(),
            Object::Program(it) => it.program.raw(),
            _ => std::ptr::null_mut(),
        };
        self.handles.insert(id, handle as usize);
        self.objects.0.insert(id, object);
    }

    pub(super) fn make(&mut self, id: Id, thing: &Thing) -> Result<()> {
        let (t, objects) = (self.t, &self.objects);
        let object = match *thing {
            Thing::Context { halves: false } => Object::Context(t.new_context()?),
            Thing::Context { halves: true } => {
                let halves = t.halves()?;
                Object::Context(Context::new(&halves.each_ref().map(|half| half.device()))?)
            }
            Thing::Part { units } => {
                let counts =
                    [CL_DEVICE_PARTITION_BY_COUNTS, units as isize, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END];
                Object::Part(t.device().partition(&counts)?.pop().context("a partition gave no sub-device")?)
            }
            Thing::ContextOfPart { of } => Object::Context(Context::new(&[objects.part(of).device()])?),
            Thing::Queue { kind: QueueKind::OutOfOrder, .. } => Object::Queue(t.idle_queue(true)?),
            Thing::Queue { context, device, kind } => {
                let context = objects.context(context);
                Object::Queue(Arc::new(Queue::on(context, context.devices()[device], kind.properties())?))
            }
            Thing::Buffer { context, len, backing, access, host } => {
                let (context, flags) =
                    (objects.context(context).clone(), access.flags() | host.flags() | backing.flags());
                Object::Buffer(Buffer::create(&context, flags, len, self.under(id, &context, backing, len))?)
            }
            Thing::SubBuffer { of, origin, len, access, host } => {
                self.hosts.extend(self.hosts.get(&of).map(|start| (id, start + origin)));
                self.watches.derived(id, of);
                let flags = access.flags() & !CL_MEM_READ_WRITE | host.flags();
                Object::Buffer(objects.memory_object(of).sub(flags, origin, len)?)
            }
            Thing::Image { context, kind, size, channel, backing, signed } => {
                let kinds = [
                    CL_MEM_OBJECT_IMAGE2D,
                    CL_MEM_OBJECT_IMAGE3D,
                    CL_MEM_OBJECT_IMAGE2D_ARRAY,
                    CL_MEM_OBJECT_IMAGE1D_BUFFER,
                ];
                let desc = ImageDesc::new(kinds[kind as usize], image_format(channel, signed), size);
                Object::Image(self.image(id, context, desc, backing)?)
            }
            Thing::Sampler { context, normalized, edge, linear } => Object::Sampler(Sampler::new(
                objects.context(context),
                normalized,
                edge.mode(),
                filter(linear),
            )?),
            Thing::Pointer { context, kind, len } => {
                let context = objects.context(context);
                self.host.note_context(id, context);
                Object::Pointer(match kind {
                    Sharing::Coarse => Storage::Coarse.allocate(context, len),
                    Sharing::Fine => Storage::Fine.allocate(context, len),
                    Sharing::UsmHost => Request::new(context, Usm::Host).allocate(len),
                    Sharing::UsmDevice => Request::new(context, Usm::Device).allocate(len),
                    Sharing::UsmShared => Request::new(context, Usm::Shared).allocate(len),
                }?)
            }
            Thing::Pipe { context, doubled } => {
                Object::Pipe(Pipe::new(objects.context(context), 1, PIPE_CAPACITY << usize::from(doubled))?)
            }
            Thing::Program { .. }
            | Thing::Compiled { .. }
            | Thing::Linked { .. }
            | Thing::Joined { .. }
            | Thing::Reloaded { .. } => Object::Program(self.program(thing)?),
            Thing::Kernel { program, function } => {
                let name = function.signature().0;
                let kernel = if program == PROGRAM {
                    t.kernel_named(name)
                } else {
                    objects.program(program).program.kernel(name)
                };
                Object::Kernel(kernel?, function)
            }
            Thing::Clone { of } => {
                let Object::Kernel(kernel, function) = &objects.0[&of] else {
                    unreachable!("it is a kernel")
                };
                Object::Kernel(kernel.try_clone()?, *function)
            }
            Thing::List { queue, mutable } => {
                let flags = if mutable { CL_COMMAND_BUFFER_MUTABLE_KHR } else { 0 };
                let buffer = CommandBuffer::new(&[objects.queue(queue)], flags)?;
                Object::List(List { buffer, is_mutable: mutable, last: None, commands: vec![] })
            }
            Thing::Gate { context } | Thing::FurtherGate { context } => {
                Object::Gate(UserEvent::new(objects.context(context))?)
            }
            Thing::EventReference { of } => Object::Event(objects.event(of).retain()?),
            Thing::Reference { of } => {
                self.watches.derived(id, of);
                Object::Reference(Reference::to(match &objects.0[&of] {
                    Object::Context(context) => Counted::Context(context),
                    Object::Queue(queue) => Counted::Queue(queue),
                    Object::Buffer(buffer) => Counted::Memory(buffer),
                    Object::Kernel(kernel, _) => Counted::Kernel(kernel),
                    _ => Counted::Event(objects.event(of)),
                })?)
            }
        };
        self.keep(id, object);
        Ok(())
    }

    /// The host pointer of a new object.
    fn under(&mut self, id: Id, context: &Context, backing: Backing, len: usize) -> Ptr {
        let pointer = match (backing, backing.seed()) {
            (Backing::Over(pointer), _) => self.objects.pointer(pointer).ptr(),
            (Backing::Host(_), Some(seed)) => self.host.lend(context, &contents(seed, len), None).ptr(),
            (_, Some(seed)) => self.host.lend_briefly(context, &contents(seed, len)).ptr(),
            (_, None) => Ptr::NULL,
        };
        if matches!(backing, Backing::Host(_) | Backing::Over(_)) {
            self.hosts.insert(id, pointer.address());
        }
        pointer
    }

    fn image(&mut self, id: Id, context: Id, desc: ImageDesc, backing: Backing) -> ClResult<Image> {
        if let Backing::Over(buffer) = backing {
            let row = if desc.kind == CL_MEM_OBJECT_IMAGE2D { ALIGNMENT } else { 0 };
            return Image::over(
                self.objects.memory_object(buffer),
                0,
                ImageDesc { pitches: [row, 0], ..desc },
            );
        }
        let context = self.objects.context(context).clone();
        let host = self.under(id, &context, backing, desc.bytes());
        // Kernels touch only planes, and not every device lets them write volumes.
        let access = if desc.kind == CL_MEM_OBJECT_IMAGE2D { CL_MEM_READ_WRITE } else { CL_MEM_READ_ONLY };
        Image::create(&context, access | backing.flags(), desc, host)
    }
}

impl Objects {
    pub(super) fn value(&self, param: Param, value: Value) -> command_buffer::Value {
        use command_buffer::Value as Given;
        match (param, value) {
            (Param::Plain(len), Value::Plain(seed)) => Given::Bytes(plain(seed, len)),
            (_, Value::Local(bytes)) => Given::Local(bytes),
            (Param::Address, Value::Pointer(id, at)) => {
                Given::plain(self.pointer(id).at(at).address() as u64)
            }
            (_, Value::Pointer(id, at)) => Given::Svm(self.pointer(id).at(at)),
            (_, Value::Object(id)) => match &self.0[&id] {
                Object::Sampler(sampler) => sampler.into(),
                _ => self.memory_object(id).into(),
            },
            _ => Given::Object(Buffer::null(self.context(CONTEXT))),
        }
    }

    pub(super) fn set(&self, kernel: &Kernel, param: Param, index: u32, value: Value) -> ClResult<()> {
        match self.value(param, value) {
            command_buffer::Value::Svm(pointer) => kernel.set_arg(index, &pointer.arg()),
            other => kernel.set_arg(index, &other),
        }
    }
}
