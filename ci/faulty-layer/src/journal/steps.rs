//! What the journal keeps of each call.

use super::{Noted, Role::*, Step, arguments, steps, storage, watch};
use crate::ffi::{Command, Handle, List, Table, calls::*, cl::*, extensions::*};
use crate::{inject::has, kernel::source_of, lookup::argument_space};

/// Implements `Noted`. The second form also declares a function that watches all its calls, and adds the
/// queue, the wait list and the event to the step of each command.
macro_rules! noted {
    ($c:ident; $($call:ident => $step:expr;)*) => {$(
        impl Noted for $call {
            fn step(&self) -> Step {
                let $c = self;
                $step
            }
        }
    )*};
    (
        $install:ident, $c:ident; $($call:ident => $step:expr;)* @commands $($command:ident => $order:expr,)*
    ) => {
        noted! { $c; $($call => $step;)* }
        $(impl Noted for $command {
            fn step(&self) -> Step {
                let $c = self;
                Step { owner: self.queue, waits: self.waits().events(), ..$order }
            }

            fn made_event(&self) -> Handle {
                self.event.get().unwrap_or(0)
            }
        })*

        pub fn $install(table: &mut Table) {
            $(watch::<$call>(table);)*
            $(watch::<$command>(table);)*
        }
    };
}

noted! {
    install, c;
    CreateContext => make::<Self>(0, &c.devices.read(c.count as usize));
    CreateSubDevices =>
        on::<Self>(c.device, &partition(c.properties)).with(vec![u8::from(!c.parts.is_null())]);
    CreateQueue => make::<Self>(c.context, &[c.device, c.flags as usize]);
    CreateQueueWithProperties =>
        make::<CreateQueue>(c.context, &[c.device, property(c.properties, CL_QUEUE_PROPERTIES).unwrap_or(0)]);
    CreateBuffer => make::<Self>(c.context, &[c.size, c.flags as usize, c.host]);
    CreateBufferWithProperties => make::<CreateBuffer>(c.context, &[c.size, c.flags as usize, c.host]);
    CreateSubBuffer =>
        make::<Self>(c.parent, &[c.region.at(1), c.flags as usize, c.region.at(0)]).over(c.parent);
    CreateImage => image(c.context, c.format, c.descriptor);
    CreateImageWithProperties => image(c.context, c.format, c.descriptor);
    CreatePipe => make::<Self>(c.context, &[c.packet_size as usize, c.packets as usize]);
    CreateSampler => make::<Self>(c.context, &[c.normalized, c.addressing, c.filter].map(|it| it as usize));
    CreateSamplerWithProperties => make::<CreateSampler>(c.context, &[
        property(c.properties, CL_SAMPLER_NORMALIZED_COORDS).unwrap_or(CL_TRUE as usize),
        property(c.properties, CL_SAMPLER_ADDRESSING_MODE).unwrap_or(CL_ADDRESS_CLAMP as usize),
        property(c.properties, CL_SAMPLER_FILTER_MODE).unwrap_or(CL_FILTER_NEAREST as usize),
    ]);
    SvmAlloc => make::<Self>(c.context, &[c.size]);
    HostAlloc => make::<Self>(c.context, &[c.size]);
    DeviceAlloc => make::<Self>(c.context, &[c.size]);
    CreateProgram => make::<Self>(c.context, &[]).with(source_of(*c).unwrap_or_default());
    CreateProgramFromIl => make::<Self>(c.context, &[]).with(List::at_address(c.il).read(c.size));
    CreateProgramFromBinary => make::<Self>(c.context, &[c.count as usize])
        .with(c.binaries.read(c.count as usize).first().map_or_else(Vec::new, |it| it.read(c.lengths.at(0))));
    LinkProgram => make::<Self>(c.context, &c.inputs.read(c.input_count as usize));
    CreateKernel => make::<Self>(c.program, &[]).with(c.name.bytes());
    CloneKernel => Step { arguments: arguments(c.kernel), ..make::<Self>(c.kernel, &[]).over(c.kernel) };
    CreateUserEvent => make::<Self>(c.context, &[]);

    RetainContext => Step::new::<Self>(Retain, 0, c.context, &[]);
    RetainQueue => Step::new::<Self>(Retain, 0, c.queue, &[]);
    RetainMemory => Step::new::<Self>(Retain, 0, c.memory, &[]);
    RetainSampler => Step::new::<Self>(Retain, 0, c.sampler, &[]);
    RetainProgram => Step::new::<Self>(Retain, 0, c.program, &[]);
    RetainKernel => Step::new::<Self>(Retain, 0, c.kernel, &[]);
    RetainEvent => Step::new::<Self>(Retain, 0, c.event, &[]);
    ReleaseDevice => on::<Self>(c.device, &[]);
    ReleaseContext => release::<Self>(c.context);
    ReleaseQueue => release::<Self>(c.queue);
    ReleaseMemory => release::<Self>(c.memory);
    ReleaseSampler => release::<Self>(c.sampler);
    ReleaseProgram => release::<Self>(c.program);
    ReleaseKernel => release::<Self>(c.kernel);
    ReleaseEvent => release::<Self>(c.event);
    SvmFree => release::<Self>(c.pointer);
    BlockingFree => release::<Self>(c.pointer);

    SetArg =>
        Step::new::<Self>(Set, 0, c.kernel, &[c.index as usize, c.size, usize::from(!c.value.is_null())])
            .with(value(c.value, c.size));
    SetArgSvm =>
        Step::new::<Self>(Set, 0, c.kernel, &[c.index as usize]).with(c.pointer.to_ne_bytes().into());
    SetArgUsm =>
        Step::new::<Self>(Set, 0, c.kernel, &[c.index as usize]).with(c.pointer.to_ne_bytes().into());
    BuildProgram => on::<Self>(c.program, &[]).with(c.options.bytes());
    CompileProgram => on::<Self>(c.program, &[]).with(c.options.bytes());
    SetConstant => on::<Self>(c.program, &[c.id as usize]).with(value(c.value, c.size));
    SetDefaultQueue => on::<Self>(c.context, &[c.device, c.queue]);
    SetUserEvent => on::<Self>(c.event, &[c.status as usize]);
    SetEventCallback => on::<Self>(c.event, &[c.callback.map_or(0, |it| it as usize), c.data]);
    Flush => on::<Self>(c.queue, &[]);
    Finish => on::<Self>(c.queue, &[]);

    @commands
    Read => on::<Self>(c.buffer, &[c.offset, c.size]).reading(&[c.buffer]),
    Write => on::<Self>(c.buffer, &[c.offset, c.size, c.host]).writing(&[c.buffer]),
    CopyBuffer =>
        on::<Self>(c.to, &[c.from, c.from_offset, c.to_offset, c.size]).reading(&[c.from]).writing(&[c.to]),
    Fill =>
        on::<Self>(c.buffer, &[c.offset, c.size]).with(value(c.pattern, c.pattern_size)).writing(&[c.buffer]),
    ReadRect => on::<Self>(c.buffer, &[c.row_pitch, c.slice_pitch]).reading(&[c.buffer]),
    WriteRect => on::<Self>(c.buffer, &[]).writing(&[c.buffer]),
    CopyRect => on::<Self>(c.to, &[]).reading(&[c.from]).writing(&[c.to]),
    Map => map(on::<Self>(c.buffer, &[c.offset, c.size, c.flags as usize]), c.flags),
    MapImage => map(on::<Self>(c.image, &[]), c.flags),
    Unmap => on::<Self>(c.memory, &[c.pointer]).touching(&[c.memory]),
    Migrate => on::<Self>(0, &[c.flags as usize]).touching(&c.objects.read(c.count as usize)),
    ReadImage => on::<Self>(c.image, &[]).reading(&[c.image]),
    WriteImage => on::<Self>(c.image, &[c.origin.read(3), c.region.read(3)].concat()).writing(&[c.image]),
    FillImage => on::<Self>(c.image, &[c.origin.read(3), c.region.read(3)].concat()).writing(&[c.image]),
    CopyImage => on::<Self>(c.to, &[]).reading(&[c.from]).writing(&[c.to]),
    ImageToBuffer => on::<Self>(c.buffer, &[]).reading(&[c.image]).writing(&[c.buffer]),
    BufferToImage => on::<Self>(c.image, &[]).reading(&[c.buffer]).writing(&[c.image]),
    SvmCopy => on::<Self>(c.to, &[c.size, c.from]).writing(&buffers_over(c.to)),
    SvmFill =>
        on::<Self>(c.pointer, &[c.size]).with(value(c.pattern, c.pattern_size))
            .writing(&buffers_over(c.pointer)),
    SvmMap => on::<Self>(c.pointer, &[c.size, c.flags as usize]),
    SvmUnmap => on::<Self>(c.pointer, &[]),
    SvmEnqueueFree => on::<Self>(0, &c.pointers.read(c.count as usize)),
    UsmCopy => on::<Self>(c.to, &[c.size, c.from]),
    UsmFill => on::<Self>(c.pointer, &[c.size]).with(value(c.pattern, c.pattern_size)),
    Launch => launch(c),
    Marker => on::<Self>(c.queue, &[]),
    Barrier => on::<Self>(c.queue, &[]),
}

// The signatures of these depend on the driver, so only the faults that need them watch them.
noted! {
    c;
    CreateCommandBuffer => make::<Self>(0, &c.queues.read(c.count as usize));
    RecordFill => on::<Self>(c.buffer, &[c.to]).with(value(c.pattern, c.pattern_size));
    RecordLaunch => Step { arguments: arguments(c.kernel), ..on::<Self>(c.buffer, &[c.kernel]) };
    Replay => on::<Self>(c.buffer, &c.queues.read(c.queue_count as usize));
    UpdateCommands => update(c);
}

// Few faults need these, and each watches its own.
noted! {
    c;
    WaitForEvents => on::<Self>(0, &c.list.read(c.count as usize));
    SetMemDestructor => on::<Self>(c.memory, &[c.callback, c.data]);
    UnloadCompiler => on::<Self>(c.platform, &[]);
}

fn make<C: 'static>(owner: Handle, key: &[usize]) -> Step {
    Step::new::<C>(Make, owner, 0, key)
}

fn on<C: 'static>(object: Handle, key: &[usize]) -> Step {
    Step::new::<C>(Use, 0, object, key)
}

fn release<C: 'static>(object: Handle) -> Step {
    Step::new::<C>(Release, 0, object, &[])
}

/// A pattern or an argument. A large one is left out, as its size may be a mistake.
fn value(bytes: List<u8>, size: usize) -> Vec<u8> {
    bytes.read(if size <= 128 { size } else { 0 })
}

/// The value of `name` in a list of properties.
fn property(list: List<u64>, name: u32) -> Option<usize> {
    let mut names = (0..).step_by(2).map_while(|at| Some((at, list.get(at).filter(|&it| it != 0)?)));
    list.get(names.find(|&(_, it)| it == u64::from(name))?.0 + 1).map(|value| value as usize)
}

/// The properties of a partition, up to their first zero.
fn partition(list: List<usize>) -> Vec<usize> {
    (0..16).map_while(|at| list.get(at).filter(|&it| it != 0)).collect()
}

/// The key is the channel type, the channel order, the image type and the width.
fn image(context: Handle, format: usize, descriptor: List<cl_image_desc>) -> Step {
    let [order, channel] = List::<[u32; 2]>::at_address(format).get(0).unwrap_or_default();
    let (kind, width, buffer) =
        descriptor.get(0).map_or((0, 0, 0), |it| (it.image_type, it.image_width, it.buffer.addr()));
    make::<CreateImage>(context, &[channel as usize, order as usize, kind as usize, width]).over(buffer)
}

fn map(step: Step, flags: u64) -> Step {
    let memory = [step.object];
    if flags == CL_MAP_READ { step.reading(&memory) } else { step.writing(&memory) }
}

/// The buffers that use the memory at `pointer`.
fn buffers_over(pointer: usize) -> Vec<Handle> {
    let covers = |made: &Step| {
        has(made.key[1] as u64, CL_MEM_USE_HOST_PTR) && pointer.wrapping_sub(made.key[2]) < made.key[0]
    };
    let made =
        steps(|step| step.is::<CreateBuffer>() && covers(step) && storage(step.object) == step.storage());
    made.iter().map(|made| made.object).collect()
}

/// The key is the number of dimensions, then three global and three local sizes, with 0 for none.
fn launch(c: &Launch) -> Step {
    let size = |sizes: List<usize>, at: u32| if at < c.dimensions { sizes.at(at as usize) } else { 0 };
    let sizes = [c.global, c.local].into_iter().flat_map(|sizes| (0..3).map(move |at| size(sizes, at)));
    let mut step =
        on::<Launch>(c.kernel, &[c.dimensions as usize].into_iter().chain(sizes).collect::<Vec<_>>());
    let arguments = arguments(c.kernel);
    for setting in arguments.iter().filter(|it| it.is::<SetArg>() && storage(it.value()).is_some()) {
        step = step.reading(&[setting.value()]);
        if may_write(c.kernel, setting.key[0] as u32) {
            step = step.writing(&[setting.value()]);
        }
    }
    Step { arguments, ..step }
}

fn may_write(kernel: Handle, index: u32) -> bool {
    let qualifiers = ArgInfo::ask(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER).unwrap_or(0);
    !has(qualifiers, CL_KERNEL_ARG_TYPE_CONST.into())
        && argument_space(kernel, index) != CL_KERNEL_ARG_ADDRESS_CONSTANT
        && ArgInfo::ask(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) != Some(CL_KERNEL_ARG_ACCESS_READ_ONLY)
}

/// The key is the first updated command, its first global size or 0, and the indices of its arguments.
fn update(c: &UpdateCommands) -> Step {
    let Some(first) = c.updates.read(c.count as usize).first().and_then(|it| it.get(0)) else {
        return on::<UpdateCommands>(c.buffer, &[0, 0]);
    };
    let mut step = on::<UpdateCommands>(c.buffer, &[first.command, first.global.at(0)]);
    for argument in List::<UpdatedArgument>::at_address(first.arguments).read(first.argument_count as usize) {
        step.key.push(argument.index as usize);
        step.bytes.extend(value(argument.value, argument.size));
    }
    step
}
