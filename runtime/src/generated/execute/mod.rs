//! Makes a program's calls on the device, and holds what the host sees against the model.

mod ask;
mod commands;
mod host;
mod make;
mod programs;
mod watch;

use super::{
    kernels::Function,
    model::{Expected, FAILURE, check},
    program::{self, *},
};
use anyhow::anyhow;
use harness::{
    cl::{
        Context, Image, Pipe, Sampler, SubDevice,
        command_buffer::{CommandBuffer, MutableCommand, SyncPoint},
        object::Reference,
        usm::{AllocInfo, Free},
    },
    kits::hold::Hold,
    prelude::*,
};
use host::Host;
use programs::Built;
use std::{collections::BTreeMap, sync::Arc};
use watch::Watches;

enum Object {
    Context(Context),
    Part(SubDevice),
    Queue(Arc<Queue>),
    Buffer(Buffer<u8>),
    Image(Image),
    Sampler(Sampler),
    Pointer(Memory<u8>),
    Pipe(Pipe),
    Program(Built),
    Kernel(Kernel, Function),
    List(List),
    Event(Event),
    Gate(UserEvent),
    Reference(#[expect(dead_code, reason = "it is only held")] Reference),
}

struct List {
    buffer: CommandBuffer,
    is_mutable: bool,
    /// Every command waits for the one before it.
    last: Option<SyncPoint>,
    /// For each launch that can be updated, its handle, kernel and number of dimensions.
    commands: Vec<Option<(MutableCommand, Function, usize)>>,
}

/// The live objects. The model has checked every use of one.
#[derive(Default)]
struct Objects(BTreeMap<Id, Object>);

macro_rules! accessors {
    ($($name:ident: $ty:ty = $($pattern:pat => $value:expr),+;)*) => {
        impl Objects {$(
            fn $name(&self, id: Id) -> &$ty {
                match &self.0[&id] {
                    $($pattern => $value,)+
                    _ => unreachable!("object {id} is no {}", stringify!($name)),
                }
            }
        )*}
    };
}

accessors! {
    context: Context = Object::Context(it) => it;
    queue: Queue = Object::Queue(it) => it;
    memory_object: Buffer<u8> = Object::Buffer(it) => it, Object::Image(it) => it.object(), Object::Pipe(it) => it.as_memory();
    pointer: Memory<u8> = Object::Pointer(it) => it;
    part: SubDevice = Object::Part(it) => it;
    program: Built = Object::Program(it) => it;
    kernel: Kernel = Object::Kernel(it, _) => it;
    list: List = Object::List(it) => it;
    gate: UserEvent = Object::Gate(it) => it;
    event: Event = Object::Event(it) => it, Object::Gate(it) => it;
}

impl Objects {
    fn queues(&self) -> Vec<&Queue> {
        self.0.values().filter_map(|it| if let Object::Queue(it) = it { Some(&**it) } else { None }).collect()
    }
}

/// An unset user event goes first, since nothing else may be released before it is set.
impl Drop for Objects {
    fn drop(&mut self) {
        self.0.retain(|_, object| !matches!(object, Object::Gate(_)));
        while self.0.pop_last().is_some() {}
    }
}

struct Run<'a> {
    t: &'a Ctx<'a>,
    objects: Objects,
    host: Host,
    watches: Watches,
    /// The handle or address of every object that there has been.
    handles: BTreeMap<Id, usize>,
    /// The address of the host memory under an object.
    hosts: BTreeMap<Id, usize>,
    steady: BTreeMap<String, i64>,
    /// The command buffer of each replay that has not been seen to end.
    replays: BTreeMap<Id, Id>,
}

pub fn execute(t: &Ctx, program: &program::Program) -> Result<()> {
    let expected = check(&program.calls).unwrap_or_else(|why| panic!("the program is not legal: {why:?}"));
    let (objects, host, watches) = Default::default();
    let (handles, hosts, steady, replays) = Default::default();
    let mut run = Run { t, objects, host, watches, handles, hosts, steady, replays };
    run.keep(CONTEXT, Object::Context(t.context().clone()));
    for (index, (call, expected)) in program.calls.iter().zip(&expected).enumerate() {
        let at = || format!("call {}, {}", index + 1, super::text::line(call));
        run.call(call, expected).with_context(at)?;
        for &command in &expected.ended {
            t.go_on(run.after_the_end(command).with_context(at))?;
        }
        t.go_on(run.watches.none_too_soon(t).with_context(at))?;
    }
    run.objects.queues().into_iter().try_for_each(Queue::finish)?;
    let Run { objects, host, watches, .. } = run;
    drop((objects, host));
    watches.all_once(t)
}

impl Run<'_> {
    fn call(&mut self, call: &Call, expected: &Expected) -> Result<()> {
        let objects = &self.objects;
        match *call {
            Call::Make(id, ref thing) => self.make(id, thing)?,
            Call::Release(id) => {
                self.watches.releasing(id);
                match self.objects.0.remove(&id) {
                    Some(Object::Queue(queue)) => {
                        Arc::into_inner(queue).expect("the queue is the program's own").release_now()?;
                    }
                    Some(Object::Context(context)) => self.host.let_go_of(&context),
                    _ => {}
                }
            }
            Call::FreeAndWait(id) => {
                let Some(Object::Pointer(memory)) = self.objects.0.remove(&id) else { unreachable!() };
                let (context, address) = (self.host.context_of(id), memory.ptr().address());
                Free::Blocking.free(context, &memory.ptr())?;
                let kind = AllocInfo::new(context, address).info(CL_MEM_ALLOC_TYPE_INTEL);
                self.t.expect_answer("the type of a freed pointer", kind, CL_MEM_TYPE_UNKNOWN_INTEL)?;
            }
            Call::Ask(id) => self.ask(id, &expected.answers)?,
            Call::Watch(id) => match objects.0[&id] {
                Object::Event(_) | Object::Gate(_) => {
                    self.watches.on_event(id, objects.event(id), CL_COMPLETE)?
                }
                _ => self.watches.on_destruction(id, objects.memory_object(id))?,
            },
            Call::WatchSubmission(id) => self.watches.on_event(id, objects.event(id), CL_SUBMITTED)?,
            Call::Set { kernel, index, value } => {
                let Object::Kernel(kernel, function) = &objects.0[&kernel] else { unreachable!() };
                objects.set(kernel, function.params()[index], index as u32, value)?;
            }
            Call::Declare { kernel, ref pointers } => {
                let list = Vec::from_iter(pointers.iter().map(|&id| objects.pointer(id).ptr()));
                commands::api(objects.pointer(pointers[0])).declare(objects.kernel(kernel), &list)?;
            }
            Call::Rebuild { program, salt } => {
                self.rebuild(program, Some(salt), expected.may_hold_kernels)?
            }
            Call::Spoil(program) => self.rebuild(program, None, expected.may_hold_kernels)?,
            Call::Record { list, ref op } => self.record(list, op)?,
            Call::Finalize(list) => objects.list(list).buffer.finalize()?,
            Call::Update { list, command, change } => self.update(list, command, change)?,
            Call::Enqueue(ref command) => self.enqueue(command, &expected.bytes)?,
            Call::Flush(queue) => objects.queue(queue).flush()?,
            Call::Finish(queue) => objects.queue(queue).finish()?,
            Call::Wait(ref events) => {
                Event::wait_all(&Vec::from_iter(events.iter().map(|&id| objects.event(id))))?
            }
            Call::Open(gate) => self.open(gate, &expected.held)?,
            Call::Complete(gate) => objects.gate(gate).complete()?,
            Call::Fail(gate) => {
                self.watches.failing(gate);
                objects.gate(gate).set(FAILURE)?;
            }
            Call::Load(region) => {
                let bytes = commands::part(objects.pointer(region.of), region).load();
                self.t.go_on(self.t.check(host::as_modelled("shared memory", &bytes, &expected.bytes)))?;
            }
            Call::Store(region, seed) => {
                commands::part(objects.pointer(region.of), region).store(&contents(seed, region.size[0]));
            }
        }
        Ok(())
    }

    fn open(&self, gate: Id, held: &[Id]) -> Result<()> {
        let gate = self.objects.gate(gate);
        let events =
            held.iter().filter(|id| self.objects.0.contains_key(id)).map(|&id| self.objects.event(id));
        let hold = Hold::new(self.t, &self.objects.queues()).briefly();
        let released =
            hold.release_after(gate, &Vec::from_iter(events), || self.watches.silent(self.t, held));
        self.t.go_on(released)
    }

    /// Checks a command that the host now knows to have ended.
    fn after_the_end(&mut self, id: Id) -> Result<()> {
        if let Some(Object::List(list)) = self.replays.remove(&id).and_then(|list| self.objects.0.get(&list))
        {
            harness::kits::command::await_executable(&list.buffer);
        }
        if let Some(Object::Event(event)) = self.objects.0.get(&id) {
            let status = event.status()?;
            let verdict = (status == CL_COMPLETE).then_some(());
            self.t.go_on(
                self.t.check(verdict.ok_or(anyhow!("incomplete after a wait: {id} has status {status}"))),
            )?;
        }
        self.host.after_the_end(self.t, id).with_context(|| format!("command {id}"))
    }
}
