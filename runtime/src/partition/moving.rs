//! Buffers, images and sub-buffers that two queues use in turn, on one device or on two.

use super::pair::{Kind, Pair};
use crate::{buffer::stirred, program::answer::logged, table::Row};
use harness::{
    cl::{Image, ImageDesc, Program},
    kits::tracked::Object,
    prelude::*,
};

const STIR: &str = "kernel void stir(global uchar *to, global const uchar *from, uchar salt)
{ to[get_global_id(0)] = from[get_global_id(0)] * 5 + salt; }\n";
const STIR_IMAGE: &str = include_str!("moving.cl");

const DEVICES: [Row<Option<Kind>>; 4] = [
    Row("one", None),
    Row("siblings", Some(Kind::Siblings)),
    Row("parent_and_child", Some(Kind::ParentAndChild)),
    Row("roots", Some(Kind::Roots)),
];
const HOST: u64 = CL_MIGRATE_MEM_OBJECT_HOST;
const UNDEFINED: u64 = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;

axis! { enum Medium { Buffer = "buffer", Image = "image" } }
params! { struct Moved { devices: Row<Option<Kind>> = DEVICES, object: Medium } }
params! { struct Divided { devices: Row<Option<Kind>> = DEVICES } }

fn needs(devices: Option<Kind>) -> Need {
    Need::compiler() & devices.map_or_else(Need::nothing, Kind::need)
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Moved>(
            "devices_migrate",
            "Kernels of two queues pass objects on, wherever they are migrated to.",
        )
        .spec("OpenCL_API#clEnqueueMigrateMemObjects")
        .needs(|p| needs(p.devices.1) & Need::images().when(p.object == Medium::Image))
        .isolated()
        .timeout(20)
        .cost(|_| 300)
        .run(migrate);
    suite
        .test::<Divided>(
            "devices_sub_buffers",
            "Random commands of two queues on sub-buffers add up in the parent.",
        )
        .spec("OpenCL_API#clCreateSubBuffer")
        .needs(|p| needs(p.devices.1))
        .isolated()
        .timeout(20)
        .cost(|_| 300)
        .run(divide);
}

struct Sides {
    kernel: Kernel,
    queues: [Queue; 2],
    _pair: Option<Pair>,
}

impl Sides {
    fn new(t: &Ctx, devices: Option<Kind>, medium: Medium) -> Result<Self> {
        let (pair, has_images) =
            (devices.map(|kind| Pair::new(t, kind)).transpose()?, medium == Medium::Image);
        let queues = match &pair {
            Some(pair) if has_images && pair.devices[1].info::<u32>(CL_DEVICE_IMAGE_SUPPORT)? == 0 => {
                return Err(t.skip("the second device has no images"));
            }
            Some(pair) => pair.queues()?,
            None => [Queue::new(t.context(), 0)?, Queue::new(t.context(), 0)?],
        };
        // Without options, so that each device may have its own version of the language.
        let (source, name) = if has_images { (STIR_IMAGE, "stir_image") } else { (STIR, "stir") };
        let program = Program::from_text(queues[0].context(), source)?;
        logged(t, &program, program.build(""))?;
        let kernel = program.kernel(name)?;
        Ok(Self { kernel, queues, _pair: pair })
    }
}

fn handle(object: &Object) -> &Buffer<u8> {
    if let Object::Image(image) = object { image.object() } else { object.buffer() }
}

fn migrate(t: &Ctx, p: Moved) -> Result<()> {
    let Sides { kernel, queues, _pair } = &Sides::new(t, p.devices.1, p.object)?;
    let (context, desc) = (queues[0].context(), ImageDesc::two_d([CL_RGBA, CL_UNSIGNED_INT8], 19, 7));
    let range =
        if p.object == Medium::Image { Range::new(&desc.size[..2]) } else { Range::new(&[desc.bytes()]) }
            .local(&[1]);
    let pass = |storage: u64, migration: Option<u64>| {
        let mut bytes = t.rng().vec::<u8>(desc.bytes());
        let make = || -> Result<Object> {
            Ok(match p.object {
                Medium::Buffer => Object::Buffer(Buffer::from_slice(context, storage, &bytes)?),
                Medium::Image => Image::from_slice(context, storage, desc, &bytes)?.into(),
            })
        };
        let (objects, mut last) = ([make()?, make()?], queues[1].enqueue().marker()?.event());
        queues[1].flush()?;
        for round in 0..4 {
            let (queue, from, to) = (&queues[round % 2], &objects[round % 2], &objects[1 - round % 2]);
            if let Some(flags) = migration {
                // First to where the kernel runs, and then to where it does not.
                let mover = &queues[(round + round / 2) % 2];
                last = mover.enqueue().after(&[&last]).migrate(&[handle(from), handle(to)], flags)?.event();
                mover.flush()?;
            }
            if migration.is_some_and(|flags| flags & UNDEFINED != 0) {
                let (host, command) = (Memory::host(context, &bytes), queue.enqueue().after(&[&last]));
                match from {
                    Object::Image(image) => {
                        command.write_image((image, [0; 3]), (&host.ptr(), [0; 2]), desc.size)
                    }
                    _ => command.write(from.buffer(), 0, &host),
                }?
                .wait()?;
            }
            kernel.set_args(&[handle(to), handle(from), &(round as u8)])?;
            let ran = queue.enqueue().after(&[&last]).kernel(kernel, &range)?.event();
            (last, bytes) = (ran, stirred(&bytes, round as u8));
            queue.flush()?;
        }
        last.wait()?;
        t.expect_slice("the result", &objects[0].read(&queues[0])?, &bytes)
    };
    for migration in [None, Some(0), Some(HOST), Some(UNDEFINED), Some(HOST | UNDEFINED)] {
        for storage in [CL_MEM_READ_WRITE, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR] {
            t.go_on(
                pass(storage, migration)
                    .with_context(|| format!("flags {storage:#x}, migration {migration:?}")),
            )?;
        }
    }
    Ok(())
}

fn divide(t: &Ctx, p: Divided) -> Result<()> {
    const PARTS: usize = 6;
    let Sides { kernel, queues, _pair } = &Sides::new(t, p.devices.1, Medium::Buffer)?;
    let (context, mut rng, mut stride) = (queues[0].context(), t.rng(), 256);
    for device in context.devices() {
        stride = stride.max(device.info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8);
    }
    let mut model = rng.vec::<u8>(PARTS * stride);
    let parent = Buffer::from_slice(context, CL_MEM_READ_WRITE, &model)?;
    let parts = (0..PARTS)
        .map(|nth| parent.sub(0, nth * stride, 128 + rng.below(128)))
        .collect::<Result<Vec<_>, _>>()?;
    for step in 0..64_u8 {
        let (queue, target) = (&queues[rng.below(2)], rng.below(PARTS));
        let source = (target + 1 + rng.below(PARTS - 1)) % PARTS;
        let (to, from, offset, len) = (&parts[target], &parts[source], rng.below(64), 1 + rng.below(64));
        let (start, given) = (target * stride, model[source * stride..][..len].to_vec());
        let (offset, new) = match step % 4 {
            0 => {
                t.go_on(t.expect_slice(
                    "a sub-buffer that was read",
                    &to.read(queue)?,
                    &model[start..][..to.len()],
                ))?;
                to.write(queue, &given)?;
                (0, given)
            }
            1 => queue.enqueue().copy((from, 0), (to, offset), len).map(|_| (offset, given))?,
            2 => {
                let (mapping, _) =
                    queue.enqueue().blocking(true).map(to, CL_MAP_READ | CL_MAP_WRITE, offset, len)?;
                t.go_on(t.expect_slice(
                    "a sub-buffer that was mapped",
                    &mapping.load(),
                    &model[start + offset..][..len],
                ))?;
                mapping.store(0, &given);
                queue.enqueue().unmap(mapping).map(|_| (offset, given))?
            }
            _ => {
                kernel.set_args(&[to, from, &step])?;
                queue.enqueue().kernel(kernel, &Range::groups(len, 1)).map(|_| (0, stirred(&given, step)))?
            }
        };
        model[start + offset..][..len].copy_from_slice(&new);
        queue.finish()?;
    }
    t.expect_slice("the parent", &parent.read(&queues[0])?, &model)
}
