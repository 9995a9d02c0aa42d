//! Transfers whose host memory ends at a guard page, so that a driver that touches a byte past it crashes.
//!
//! A transfer names its bytes one by one, so the padding after its last row is not its own. The host memory of a new
//! image is another matter: the specification demands whole pitches of it.

use crate::image::picture::Kind;
use harness::{
    cl::{Image, ImageDesc, ImageFormat, Pitched},
    kits::tracked::{gather, scatter},
    prelude::*,
};

/// None is a multiple of a vector. Drivers change their method with the size.
const SIZES: [usize; 13] = [1, 3, 7, 15, 17, 33, 63, 129, 255, 1001, 4097, 70_003, 1_048_583];
const BOXES: [[usize; 3]; 6] = [[1, 1, 1], [3, 2, 1], [17, 5, 1], [7, 3, 2], [63, 3, 3], [1001, 9, 2]];

axis! { enum Transfer { Read = "read", Write = "write", CopyHostPtr = "copy_host_ptr" } }
axis! { enum Pixel { R8 = "r8", Rgba8 = "rgba8", Rgba32 = "rgba32" } }

/// The image type, and how many coordinates it has.
fn shape(kind: Kind) -> (u32, usize) {
    match kind {
        Kind::Line => (CL_MEM_OBJECT_IMAGE1D, 1),
        Kind::Lines => (CL_MEM_OBJECT_IMAGE1D_ARRAY, 2),
        Kind::Plane => (CL_MEM_OBJECT_IMAGE2D, 2),
        Kind::Planes => (CL_MEM_OBJECT_IMAGE2D_ARRAY, 3),
        Kind::Volume => (CL_MEM_OBJECT_IMAGE3D, 3),
    }
}

impl Pixel {
    fn format(self) -> ImageFormat {
        match self {
            Self::R8 => [CL_R, CL_UNSIGNED_INT8],
            Self::Rgba8 => [CL_RGBA, CL_UNSIGNED_INT8],
            Self::Rgba32 => [CL_RGBA, CL_UNSIGNED_INT32],
        }
    }
}

params! { struct Run { transfer: Transfer, blocking: bool } }
params! { struct Rect { transfer: Transfer = [Transfer::Read, Transfer::Write], padded: bool, blocking: bool } }
params! { struct Pixels { transfer: Transfer, image: Kind, pixel: Pixel, padded: bool } }
params! { struct Filled { image: Kind } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Filled>("guard_page_colour", "A fill reads its colour during the call, and nothing past it.")
        .spec("OpenCL_API#clEnqueueFillImage")
        .needs(|p| Need::opencl(1, 2) & p.image.needs())
        .run(colour);
    suite
        .test::<Run>("guard_page_buffer", "A buffer's transfer touches no host memory past its last byte.")
        .spec("OpenCL_API#clEnqueueReadBuffer")
        .also_checks(&["OpenCL_API#clEnqueueWriteBuffer", "OpenCL_API#clCreateBuffer"])
        .keep(|p| p.blocking || p.transfer != Transfer::CopyHostPtr)
        .also_wimpy(|_| true)
        .run(|t, p| {
            SIZES
                .into_iter()
                .filter(|&size| size as u64 <= t.caps().max_alloc_size)
                .try_for_each(|size| run(t, p, size))
        });
    suite
        .test::<Rect>("guard_page_rect", "A rectangle's transfer touches no host memory past its last row.")
        .spec("OpenCL_API#clEnqueueReadBufferRect")
        .also_checks(&["OpenCL_API#clEnqueueWriteBufferRect"])
        .cost(|_| 2)
        .also_wimpy(|_| true)
        .run(|t, p| BOXES.into_iter().try_for_each(|region| rect(t, p, region)));
    suite
        .test::<Pixels>(
            "guard_page_image",
            "An image's transfer touches no host memory past what it was given.",
        )
        .spec("OpenCL_API#clEnqueueReadImage")
        .also_checks(&["OpenCL_API#clEnqueueWriteImage", "OpenCL_API#clCreateImage"])
        .needs(|p| {
            p.image.needs()
                & Need::image_format(p.pixel, p.pixel.format(), CL_MEM_READ_ONLY, shape(p.image).0)
        })
        .cost(|_| 3)
        .wimpy_pairs()
        .run(|t, p| BOXES.into_iter().try_for_each(|size| image(t, p, size)));
}

/// Random host memory that ends at a guard page, in which the transfer's bytes lie `at`.
struct Host {
    memory: Memory<u8>,
    model: Vec<u8>,
    at: Pitched,
    region: [usize; 3],
}

impl Host {
    fn new(t: &Ctx, (at, region): (Pitched, [usize; 3]), len: usize) -> Self {
        let model = t.rng().vec(len);
        Self { memory: Memory::before_guard_page(t.context(), &model), model, at, region }
    }

    /// Checks both sides. `before` and `after` are the object's bytes, packed.
    fn expect(mut self, t: &Ctx, transfer: Transfer, before: &[u8], after: &[u8]) -> Result<()> {
        if transfer == Transfer::Read {
            scatter(&mut self.model, self.at, self.region, before);
        }
        t.expect_slice("the host's memory", &self.memory.load(), &self.model)?;
        t.expect_slice("the object", after, &gather(&self.model, self.at, self.region))
    }
}

fn run(t: &Ctx, p: Run, size: usize) -> Result<()> {
    let (host, before) = (Host::new(t, (Pitched::default(), [size, 1, 1]), size), t.rng().vec::<u8>(size));
    let mut buffer = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &before)?;
    let command = t.queue().enqueue().blocking(p.blocking);
    match p.transfer {
        Transfer::Read => command.read(&buffer, 0, &host.memory)?.wait()?,
        Transfer::Write => command.write(&buffer, 0, &host.memory)?.wait()?,
        Transfer::CopyHostPtr => {
            buffer = Buffer::create(t.context(), CL_MEM_COPY_HOST_PTR, size, host.memory.ptr())?
        }
    }
    host.expect(t, p.transfer, &before, &buffer.read(t.queue())?)
}

fn rect(t: &Ctx, p: Rect, region: [usize; 3]) -> Result<()> {
    let (packed, row) = (Pitched::default(), region[0] + 37);
    let at =
        if p.padded { Pitched { origin: [1, 1, 0], pitches: [row, row * (region[1] + 2)] } } else { packed };
    let (host, before) = (Host::new(t, (at, region), at.end(region)), t.rng().vec::<u8>(packed.end(region)));
    let buffer = Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &before)?;
    let command = t.queue().enqueue().blocking(p.blocking);
    match p.transfer {
        Transfer::Read => command.read_rect((&buffer, packed), (&host.memory.ptr(), at), region)?.wait()?,
        _ => command.write_rect((&buffer, packed), (&host.memory.ptr(), at), region)?.wait()?,
    }
    host.expect(t, p.transfer, &before, &buffer.read(t.queue())?)
}

fn image(t: &Ctx, p: Pixels, mut size: [usize; 3]) -> Result<()> {
    let (kind, coordinates) = shape(p.image);
    size[coordinates..].fill(1);
    // Within the least limits of any device.
    size[0] = size[0].min(if p.image == Kind::Volume { 63 } else { 1001 });
    let desc = ImageDesc::new(kind, p.pixel.format(), size);
    let row = (size[0] + 5) * desc.pixel_bytes();
    let (pitches, whole_pitches) = match p.image {
        _ if !p.padded => ([0, 0], desc.bytes()),
        Kind::Line | Kind::Plane => ([row, 0], row * size[1]),
        Kind::Lines => ([row, row], row * size[1]),
        Kind::Planes | Kind::Volume => ([row, row * (size[1] + 1)], row * (size[1] + 1) * size[2]),
    };
    let (at, region) = desc.layout(size, pitches);
    let len = if p.transfer == Transfer::CopyHostPtr { whole_pitches } else { at.end(region) };
    let (host, before) = (Host::new(t, (at, region), len), t.rng().vec::<u8>(desc.bytes()));
    let mut image = Image::from_slice(t.context(), CL_MEM_READ_ONLY, desc, &before)?;
    let (command, start) = (t.queue().enqueue().blocking(t.rng().chance(0.5)), host.memory.ptr());
    match p.transfer {
        Transfer::Read => command.read_image((&image, [0; 3]), (&start, pitches), size)?.wait()?,
        Transfer::Write => command.write_image((&image, [0; 3]), (&start, pitches), size)?.wait()?,
        Transfer::CopyHostPtr => {
            let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
            image = Image::create(t.context(), flags, ImageDesc { pitches, ..desc }, start)?;
        }
    }
    host.expect(t, p.transfer, &before, &image.read(t.queue())?)
}

fn colour(t: &Ctx, p: Filled) -> Result<()> {
    let ((kind, coordinates), mut size) = (shape(p.image), [7, 3, 2]);
    size[coordinates..].fill(1);
    let desc = ImageDesc::new(kind, Pixel::Rgba32.format(), size);
    let image = Image::from_slice(t.context(), CL_MEM_READ_ONLY, desc, &vec![0_u8; desc.bytes()])?;
    let channels = t.rng().vec::<u32>(4);
    let host = Memory::before_guard_page(t.context(), &channels);
    t.queue().enqueue().fill_image_from((&image, [0; 3]), &host.ptr(), size)?;
    host.store(&[0; 4]);
    t.expect_slice("the pixels", &image.read::<u32>(t.queue())?, &channels.repeat(size.iter().product()))
}
