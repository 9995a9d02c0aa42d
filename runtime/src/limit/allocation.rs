//! The largest memory objects. They are never used, so most drivers give them no memory.

use super::LACKS;
use harness::{
    base::Label,
    cl::{Image, ImageDesc},
    prelude::*,
};
use std::borrow::Cow;

axis! { enum Object { Buffer = "buffer", BufferImage = "buffer_image" } }
params! { struct P { object: Object, size: Size = [Size::Modest, Size::Largest] } }

/// `Modest` stops at 128 MiB.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Modest,
    Largest,
}

/// No axis, so that wimpy mode can leave out `Largest`: some drivers clear gigabytes for it.
impl Label for Size {
    const IS_AXIS: bool = false;

    fn label(&self) -> Cow<'static, str> {
        ["modest", "largest"][*self as usize].into()
    }
}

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
        .also_wimpy(|p| p.size == Size::Modest)
        .run(create);
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let most = if p.size == Size::Modest { 128 << 20 } else { isize::MAX as u64 };
    let mut bytes = t.caps().max_alloc_size.min(most) as usize;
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
