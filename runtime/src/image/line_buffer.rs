//! One-dimensional images whose pixels are a buffer's bytes.

use super::{
    picture::{Format, Kind},
    shape::Shape,
    transfer::{self, Part, Verb},
};
use crate::call::Call;
use harness::{
    cl::Image,
    kits::tracked::{Backing, Tracked, Window},
    prelude::*,
};

params! { struct P { command: Verb, backing: Backing, long: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("image_1d_buffer", "A command on a buffer image works on the bytes of its buffer.")
        .spec("OpenCL_API#image-descriptor")
        .needs(|_| Need::images())
        .cost(|_| 3)
        .timeout(20)
        .isolated()
        .run(|t, p| {
            let format = Format::Uint8;
            let mut desc = Shape::Buffer.desc(format.raw());
            if p.long {
                desc.size[0] = t.device().info::<usize>(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)?.clamp(16, 70_000);
            }
            format.require(t, CL_MEM_READ_WRITE, desc.kind)?;
            // The buffer goes on after the image.
            let mut under = p.backing.track(t, desc.bytes() + 64)?;
            let image = Image::over(under.buffer(), 0, desc)?;
            let mut picture = Tracked::new(image.into(), under.model()[..desc.bytes()].to_vec());
            let window = Window { origin: [desc.size[0] - 11, 0, 0], region: [9, 1, 1] };
            let like = transfer::P { kind: Kind::Line, format, part: Part::Inner, padded: false };
            transfer::transfer(t, p.command, Call::Event, like, &mut picture, window)?;
            under.put(0, picture.model());
            under.check(t, "the buffer")
        });
}
