//! The largest memory objects. They are never used, so most drivers give them no memory.

use super::LACKS;
use crate::program::answer::Variant;
use harness::{
    cl::{Image, ImageDesc},
    prelude::*,
};

axis! { enum Object { Buffer = "buffer", BufferImage = "buffer_image" } }
params! { struct P { object: Object, size: Variant<u64> = [MODEST, LARGEST] } }

/// The most bytes that are tried. Wimpy mode leaves out the largest, for which some drivers clear gigabytes.
const MODEST: Variant<u64> = Variant("modest", 128 << 20);
const LARGEST: Variant<u64> = Variant("largest", isize::MAX as u64);

/// Every profile requires it, and its pixels have four bytes.
const FORMAT: [u32; 2] = [CL_RGBA, CL_UNORM_INT8];

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("limit_allocation", "The largest buffer and buffer image are not refused as too large.")
        .spec("OpenCL_API#clCreateBuffer")
        .also_checks(&["OpenCL_API#clCreateImage"])
        .needs(|p| Need::images().when(p.object == Object::BufferImage))
        .isolated()
        .cost(|_| 50)
        .also_wimpy(|p| p.size.0 == MODEST.0)
        .run(create);
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let mut bytes = t.caps().max_alloc_size.min(p.size.1) as usize;
    if p.object == Object::BufferImage {
        bytes = 4 * t.device().info::<usize>(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)?.min(bytes / 4);
    }
    t.note("bytes", bytes);
    let made = Buffer::<u8>::new(t.context(), CL_MEM_READ_ONLY, bytes).and_then(|buffer| {
        let desc = ImageDesc::new(CL_MEM_OBJECT_IMAGE1D_BUFFER, FORMAT, [bytes / 4, 1, 1]);
        let image = (p.object == Object::BufferImage).then(|| Image::over(&buffer, CL_MEM_READ_ONLY, desc));
        Ok((image.transpose()?, buffer))
    });
    let (image, buffer) = match made {
        Err(error) if LACKS.contains(&error.code) => {
            return Err(t.inconclusive(format_args!("refused for lack of resources: {error}")));
        }
        made => made?,
    };
    t.expect_answer("CL_MEM_SIZE", buffer.info(CL_MEM_SIZE), bytes)?;
    image.map_or(Ok(()), |image| t.expect_answer("CL_IMAGE_WIDTH", image.info(CL_IMAGE_WIDTH), bytes / 4))
}
