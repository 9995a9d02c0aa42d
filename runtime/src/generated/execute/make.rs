//! Makes objects, and gives them to kernels.

use super::{List, Object, Objects, Run};
use crate::generated::{
    kernels::{PIPE_CAPACITY, Param, small_options, small_source},
    program::*,
};
use harness::{
    cl::{
        ClResult, Context, Image, ImageDesc, Pipe, Program, Sampler,
        command_buffer::{self, CommandBuffer},
        object::{Counted, Reference},
        usm::{Request, Usm},
    },
    kits::rendezvous::eventually,
    prelude::*,
};
use std::{sync::Arc, time::Duration};

/// How long a driver may take to let go of the kernels of commands that have ended.
const DETACHING: Duration = Duration::from_secs(2);

impl Run<'_> {
    pub(super) fn keep(&mut self, id: Id, object: Object) {
        let handle = match &object {
            Object::Context(it) => it.raw(),
            Object::Queue(it) => it.raw(),
            Object::Buffer(it) => it.raw(),
            Object::Pointer(it) => it.ptr().raw(),
            Object::Program(it) => it.raw(),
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
            Thing::Queue { kind: QueueKind::OutOfOrder, .. } => Object::Queue(t.idle_queue(true)?),
            Thing::Queue { context, device, kind } => {
                let context = objects.context(context);
                Object::Queue(Arc::new(Queue::on(context, context.devices()[device], kind.properties())?))
            }
            Thing::Buffer { context, len, backing, access } => {
                let context = objects.context(context).clone();
                let (flags, host) =
                    (access.flags() | backing.flags(), self.under(id, &context, backing, len));
                Object::Buffer(Buffer::create(&context, flags, len, host)?)
            }
            Thing::SubBuffer { of, origin, len } => {
                self.hosts.extend(self.hosts.get(&of).map(|start| (id, start + origin)));
                self.watches.derived(id, of);
                Object::Buffer(objects.memory_object(of).sub(0, origin, len)?)
            }
            Thing::Image { context, kind, size, channel, backing } => {
                let kinds = [
                    CL_MEM_OBJECT_IMAGE2D,
                    CL_MEM_OBJECT_IMAGE3D,
                    CL_MEM_OBJECT_IMAGE2D_ARRAY,
                    CL_MEM_OBJECT_IMAGE1D_BUFFER,
                ];
                let format = [CL_RGBA, [CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32][channel / 2]];
                let desc = ImageDesc::new(kinds[kind as usize], format, size);
                Object::Image(self.image(id, context, desc, backing)?)
            }
            Thing::Sampler { context, normalized, edge } => Object::Sampler(Sampler::new(
                objects.context(context),
                normalized,
                edge.mode(),
                CL_FILTER_NEAREST,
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
            Thing::Pipe { context } => Object::Pipe(Pipe::new(objects.context(context), 1, PIPE_CAPACITY)?),
            Thing::Program { context, salt, linked } => {
                let context = objects.context(context);
                self.host.note_context(id, context);
                let (program, options) = (Program::from_text(context, &small_source())?, small_options(salt));
                Object::Program(match linked {
                    true => program
                        .compile(&options, &[])
                        .and_then(|()| Program::link(context, "", &[&program]))?,
                    false => program.build(&options).map(|()| program)?,
                })
            }
            Thing::Reloaded { of } => {
                let context = self.host.context_of(of).clone();
                self.host.note_context(id, &context);
                let (program, _) = Program::from_binary(&context, &objects.program(of).binary()?)?;
                Object::Program(program.build("").map(|()| program)?)
            }
            Thing::Kernel { program, function } => {
                let name = function.signature().0;
                let kernel = if program == PROGRAM {
                    t.kernel_named(name)
                } else {
                    objects.program(program).kernel(name)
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
            Thing::Gate { context } => Object::Gate(UserEvent::new(objects.context(context))?),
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
        if matches!(object, Object::Program(_)) {
            t.still_alive();
        }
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

    pub(super) fn rebuild(&self, program: Id, salt: u8) -> Result<()> {
        let mut built = Ok(());
        let has_kernels =
            |built: &ClResult<()>| built.as_ref().is_err_and(|it| it.code == CL_INVALID_OPERATION);
        let build = || self.objects.program(program).build(&small_options(salt));
        let is_free = eventually(DETACHING, || {
            built = build();
            !has_kernels(&built)
        });
        self.t.still_alive();
        if !is_free {
            return Err(self.t.inconclusive("the driver still holds a kernel of the program"));
        }
        Ok(built?)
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
