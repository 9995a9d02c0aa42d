//! Images made from buffers over SVM, the only images that can share it.

use crate::place::ALLOCATED;
use harness::{
    cl::{Image, ImageDesc, ImageFormat},
    prelude::*,
};

const WIDTH: usize = 256;
const KIND: u32 = CL_MEM_OBJECT_IMAGE1D_BUFFER;
const FORMAT: ImageFormat = [CL_RGBA, CL_UNSIGNED_INT32];

params! { struct P { memory: Storage = ALLOCATED } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "svm_image_from_buffer",
            "An image of a buffer over an allocation has the allocation's bytes.",
        )
        .spec(crate::SVM_CALLS)
        .needs(|p| p.memory.needs() & Need::images())
        .needs(|_| {
            let listed =
                |flags| Need::image_format("RGBA of 32-bit integers over buffers", FORMAT, flags, KIND);
            listed(CL_MEM_WRITE_ONLY) & listed(CL_MEM_READ_ONLY)
        })
        .kernel(|_| Unit::new(include_str!("image.cl")))
        .cost(|_| 50)
        .run(images);
}

fn images(t: &Ctx, p: P) -> Result<()> {
    let desc = ImageDesc::new(KIND, FORMAT, [WIDTH, 1, 1]);
    let image = |flags| -> Result<_> {
        let memory = p.memory.allocate::<u32>(t.context(), 4 * WIDTH)?;
        memory.write(t.queue(), &t.poison(4 * WIDTH))?;
        let buffer = Buffer::over(t.context(), CL_MEM_READ_WRITE, &memory)?;
        Ok((Image::over(&buffer, flags, desc)?, buffer, memory))
    };
    let ((to, _to_buffer, target), (from, _from_buffer, source)) =
        (image(CL_MEM_WRITE_ONLY)?, image(CL_MEM_READ_ONLY)?);
    for _ in 0..2 {
        let channels = t.rng().vec::<u32>(4 * WIDTH);
        source.write(t.queue(), &channels)?;
        t.launch(&t.kernel()?, &Range::new(&[WIDTH]), &[&to, &from])?;
        let expected = Vec::from_iter(channels.iter().map(|channel| channel.wrapping_add(1)));
        t.expect_slice("the allocation under the written image", &target.read(t.queue())?, &expected)?;
    }
    Ok(())
}
