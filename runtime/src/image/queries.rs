//! What the host and kernels can ask about images.

use super::{
    access::Access,
    shape::Shape,
    texel::{Data, Layout, Texel},
};
use harness::{
    cl::{Image, ImageDesc},
    prelude::*,
};
use std::collections::HashSet;

axis! { enum Maker { Plain = "plain", Null = "null_properties", Empty = "empty_properties", Legacy = "legacy" } }
params! { struct Made { kind: Shape, maker: Maker } }
params! { struct Used { kind: Shape, access: Access } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Made>(
            "image_queries",
            "An image of every listed format describes itself, whichever call made it.",
        )
        .of_queries()
        .spec("OpenCL_API#image-info-table")
        .keep(|p| match p.maker {
            Maker::Plain => true,
            Maker::Legacy => matches!(p.kind, Shape::Plane | Shape::Volume),
            _ => p.kind != Shape::Buffer,
        })
        .needs(|p| {
            p.kind.kind().needs() & Need::opencl(3, 0).when(matches!(p.maker, Maker::Null | Maker::Empty))
        })
        .also_wimpy(|p| p.maker == Maker::Legacy)
        .run(|t, p| {
            listed(t, p.kind, CL_MEM_READ_ONLY)?.into_iter().try_for_each(|texel| on_host(t, p, texel))
        });
    suite
        .test::<Used>("image_kernel_queries", "A kernel learns an image's size, channel order and data type.")
        .spec("OpenCL_C#built-in-image-query-functions")
        .needs(|p| p.needs())
        .kernel(|p| {
            let unit = p.kind.unit(include_str!("describe.cl"), Layout::Rgba).define("ACCESS", p.access);
            unit.define("DIMS", p.kind.dims()).flag("LAYERS", p.kind.has_layers())
        })
        .also_wimpy(|p| p.access == Access::Read)
        .run(in_kernel);
    suite
        .test::<Used>(
            "image_format_list",
            "The list of formats has those that the device's profile requires.",
        )
        .of_queries()
        .spec("OpenCL_API#minimum-list-of-supported-image-formats")
        .needs(|p| p.needs())
        .also_wimpy(|_| true)
        .run(|t, p| {
            let formats = Image::formats(t.context(), p.list_flags(), p.kind.desc([0; 2]).kind)?;
            let is_embedded = t.probe(|device| device.is_embedded());
            // The embedded profile has the list of OpenCL 1.2 without `CL_BGRA`, and none for read-write images.
            let required = Texel::all()
                .filter(|&texel| p.requires(texel, t.caps().version.0 == 2 && !is_embedded))
                .filter(|texel| !is_embedded || texel.0 == Layout::Rgba && p.access != Access::Both);
            let absent =
                Vec::from_iter(required.filter(|texel| !formats.contains(&texel.raw())).map(Texel::name));
            t.expect(absent.is_empty(), format_args!("required formats: {} not listed", absent.join(", ")))
        });
}

impl Used {
    fn needs(self) -> Need {
        self.kind.kind().needs()
            & self.kind.writable().when(self.access != Access::Read)
            & Need::read_write_images().when(self.access == Access::Both)
    }

    fn list_flags(self) -> u64 {
        if self.access == Access::Both { CL_MEM_KERNEL_READ_AND_WRITE } else { self.access.flags() }
    }

    fn requires(self, Texel(order, data): Texel, is_2x: bool) -> bool {
        let (is_plain, is_snorm) = (data < Data::Packed565, matches!(data, Data::Snorm8 | Data::Snorm16));
        match order {
            _ if self.access == Access::Both => {
                matches!(order, Layout::R | Layout::Rgba) && is_plain && !is_snorm && data != Data::Unorm16
            }
            Layout::Rgba => is_plain && (is_2x || !is_snorm),
            Layout::Bgra => data == Data::Unorm8,
            Layout::R | Layout::Rg => is_2x,
            Layout::Depth => is_2x && self.kind.can_hold(Texel(order, data)),
            Layout::Srgba => is_2x && self.access == Access::Read && self.kind != Shape::Buffer,
            _ => false,
        }
    }
}

fn listed(t: &Ctx, kind: Shape, flags: u64) -> Result<Vec<Texel>> {
    let formats = Image::formats(t.context(), flags, kind.desc([0; 2]).kind)?;
    let texels =
        Vec::from_iter(Texel::all().filter(|&texel| kind.can_hold(texel) && formats.contains(&texel.raw())));
    if texels.is_empty() { Err(t.skip("needs a listed format")) } else { Ok(texels) }
}

fn on_host(t: &Ctx, p: Made, texel: Texel) -> Result<()> {
    let (desc, context, flags) = (p.kind.desc(texel.raw()), t.context(), CL_MEM_READ_ONLY);
    let under = Buffer::<u8>::new(context, flags, desc.bytes())?;
    let made = match p.maker {
        Maker::Plain if p.kind == Shape::Buffer => Image::over(&under, flags, desc),
        Maker::Plain => Image::new(context, flags, desc),
        Maker::Null => Image::with_properties(context, &[], flags, desc),
        Maker::Empty => Image::with_properties(context, &[0], flags, desc),
        Maker::Legacy => Image::legacy(context, flags, desc, Ptr::NULL),
    };
    let image = match made {
        Ok(image) => image,
        Err(refusal) => return t.go_on(Err(refusal).context(texel.name())),
    };
    let (object, [width, height, depth, layers]) = (image.object(), extent(p.kind, desc));
    let parent = if p.kind == Shape::Buffer { under.raw() as usize } else { 0 };
    for (name, got, right) in [
        ("CL_IMAGE_WIDTH", image.info(CL_IMAGE_WIDTH), width),
        ("CL_IMAGE_HEIGHT", image.info(CL_IMAGE_HEIGHT), height),
        ("CL_IMAGE_DEPTH", image.info(CL_IMAGE_DEPTH), depth),
        ("CL_IMAGE_ARRAY_SIZE", image.info(CL_IMAGE_ARRAY_SIZE), layers),
        ("CL_IMAGE_BUFFER", image.info(CL_IMAGE_BUFFER), parent),
        ("CL_MEM_ASSOCIATED_MEMOBJECT", object.info(CL_MEM_ASSOCIATED_MEMOBJECT), parent),
        ("CL_MEM_CONTEXT", object.info(CL_MEM_CONTEXT), context.raw() as usize),
        ("CL_MEM_OFFSET", object.info(CL_MEM_OFFSET), 0),
        ("CL_MEM_HOST_PTR", object.info(CL_MEM_HOST_PTR), 0),
    ] {
        t.expect_answer(name, got, right)?;
    }
    t.expect_answer("CL_MEM_TYPE", object.info(CL_MEM_TYPE), desc.kind)?;
    t.expect_answer("CL_MEM_FLAGS", object.info(CL_MEM_FLAGS), flags)?;
    t.expect_answer("CL_IMAGE_FORMAT", image.info(CL_IMAGE_FORMAT), desc.format)?;
    t.expect_answer("CL_IMAGE_NUM_MIP_LEVELS", image.info(CL_IMAGE_NUM_MIP_LEVELS), 0_u32)?;
    t.expect_answer("CL_IMAGE_NUM_SAMPLES", image.info(CL_IMAGE_NUM_SAMPLES), 0_u32)?;
    if t.caps().version.0 >= 3 {
        let given = if p.maker == Maker::Empty { vec![0_u64] } else { vec![] };
        t.expect_answer("CL_MEM_PROPERTIES", object.info_vec(CL_MEM_PROPERTIES), given)?;
    }
    if !texel.0.is_padded() {
        let size =
            t.expect_eq("CL_IMAGE_ELEMENT_SIZE", image.info(CL_IMAGE_ELEMENT_SIZE)?, desc.pixel_bytes());
        t.go_on(size.context(texel.name()))?;
        let row = image.info::<usize>(CL_IMAGE_ROW_PITCH)?;
        t.go_on(t.expect(
            row >= width * desc.pixel_bytes(),
            format_args!("CL_IMAGE_ROW_PITCH: {row} holds no row"),
        ))?;
        let slice = image.info::<usize>(CL_IMAGE_SLICE_PITCH)?;
        let is_right = if depth + layers == 0 { slice == 0 } else { slice >= row * height.max(1) };
        t.go_on(t.expect(is_right, format_args!("CL_IMAGE_SLICE_PITCH: {slice} with a row pitch of {row}")))?;
    }
    Ok(())
}

/// The width, height, depth and layers; 0 for what the kind lacks.
fn extent(kind: Shape, desc: ImageDesc) -> [usize; 4] {
    let along = |dim: usize| if dim < kind.dims() { desc.size[dim] } else { 0 };
    [along(0), along(1), along(2), if kind.has_layers() { desc.size[kind.dims()] } else { 0 }]
}

fn in_kernel(t: &Ctx, p: Used) -> Result<()> {
    let kernel = t.kernel()?;
    // The kernel has the constants of OpenCL C 1.2.
    let is_known = |texel: &Texel| texel.raw()[0] < CL_DEPTH && texel.raw()[1] <= CL_FLOAT;
    // Some drivers compile again for each format, so each order and each type comes only once.
    let mut seen = HashSet::new();
    let is_new = |texel: &Texel| texel.raw().map(|constant| seen.insert(constant)).contains(&true);
    let texels =
        Vec::from_iter(listed(t, p.kind, p.list_flags())?.into_iter().filter(is_known).filter(is_new));
    for texel in &texels {
        ask(t, p, &kernel, p.kind.desc(texel.raw()), &texel.name())?;
    }
    // Each side in turn is long, since a driver may keep it in too few bits. `image_limit` tries the limits themselves.
    let Some(texel) = texels.first() else { return Ok(()) };
    for (dim, &limit) in side_limits(p.kind).iter().enumerate() {
        let mut desc = p.kind.desc(texel.raw());
        desc.size = desc.size.map(|side| side.min(2));
        desc.size[dim] = t.device().info::<usize>(limit)?.clamp(3, 70_000) - 1;
        if desc.bytes() as u64 <= t.caps().max_alloc_size / 2 {
            ask(t, p, &kernel, desc, &format!("a size of {:?}", desc.size))?;
        }
    }
    Ok(())
}

/// The queries for the limits of an image's sides.
fn side_limits(kind: Shape) -> &'static [u32] {
    match kind {
        Shape::Line => &[CL_DEVICE_IMAGE2D_MAX_WIDTH],
        Shape::Buffer => &[CL_DEVICE_IMAGE_MAX_BUFFER_SIZE],
        Shape::Lines => &[CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE],
        Shape::Plane => &[CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT],
        Shape::Planes => {
            &[CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE]
        }
        Shape::Volume => {
            &[CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH]
        }
    }
}

/// Checks what the kernel learns of a new image, which messages call `label`.
fn ask(t: &Ctx, p: Used, kernel: &Kernel, desc: ImageDesc, label: &str) -> Result<()> {
    let [width, height, depth, layers] = extent(p.kind, desc).map(|n| n as i32);
    let right = [
        ("get_image_channel_order: its distance from the right constant", 0),
        ("get_image_channel_data_type: its distance from the right constant", 0),
        ("get_image_width", width),
        ("get_image_height", height),
        ("get_image_dim", if height > 0 { width } else { 0 }),
        ("get_image_dim", height),
        ("get_image_depth", depth),
        ("get_image_dim", depth),
        ("get_image_dim", 0),
        ("get_image_array_size", layers),
    ];
    let flags = p.access.flags();
    let image = match p.kind {
        Shape::Buffer => Image::over(&Buffer::<u8>::new(t.context(), flags, desc.bytes())?, flags, desc),
        _ => Image::new(t.context(), flags, desc),
    };
    let ([order, data], answers) = (desc.format, t.buffer(&[-1, -1, 0, 0, 0, 0, 0, 0, 0, 0])?);
    t.launch(kernel, &Range::groups(1, 1), &[&image?, &(order - CL_R), &(data - CL_SNORM_INT8), &answers])?;
    for ((what, right), got) in right.into_iter().zip(t.read(&answers)?) {
        t.go_on(t.expect_eq(what, got, right).context(label.to_owned()))?;
    }
    Ok(())
}
