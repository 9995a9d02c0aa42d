//! Every kind of image, with the kernels that work on any format.

use super::{
    picture::{Format, Kind, image_of},
    texel::{Layout, Texel},
};
use harness::{
    cl::{Image, ImageDesc, ImageFormat},
    prelude::*,
};

axis! {
    pub enum Shape {
        Line = "1d", Buffer = "1d_buffer", Lines = "1d_array", Plane = "2d", Planes = "2d_array", Volume = "3d",
    }
}

/// The width of the images. A test has as many colours.
pub const WIDTH: usize = 37;

impl Shape {
    /// The kind whose coordinates and rules the shape has.
    pub fn kind(self) -> Kind {
        [Kind::Line, Kind::Line, Kind::Lines, Kind::Plane, Kind::Planes, Kind::Volume][self as usize]
    }

    pub fn desc(self, format: ImageFormat) -> ImageDesc {
        let ImageDesc { kind, size: [_, second, third], .. } = self.kind().desc(Format::Uint8);
        let kind = if self == Self::Buffer { CL_MEM_OBJECT_IMAGE1D_BUFFER } else { kind };
        ImageDesc::new(kind, format, [WIDTH, second.min(4), third.min(3)])
    }

    pub fn has_layers(self) -> bool {
        matches!(self, Self::Lines | Self::Planes)
    }

    pub fn dims(self) -> usize {
        self.kind().dims()
    }

    pub fn can_hold(self, texel: Texel) -> bool {
        texel.exists() && (texel.0 != Layout::Depth || matches!(self, Self::Plane | Self::Planes))
    }

    pub fn lists(self, texel: Texel, flags: u64) -> Need {
        let listed = Need::image_format(texel.name(), texel.raw(), flags, self.desc(texel.raw()).kind);
        self.kind().needs() & listed
    }

    pub fn writable(self) -> Need {
        Need::asking("writes to this kind of image", move |device| Some(self.kind().is_writable(device)))
            .condition()
    }

    /// An image with these pixels.
    pub fn create(self, t: &Ctx, texel: Texel, flags: u64, pixels: &[u8]) -> Result<Image> {
        let desc = self.desc(texel.raw());
        if texel.0.is_padded() {
            let size = Image::new(t.context(), flags, Self::Plane.desc(texel.raw()))?
                .info::<usize>(CL_IMAGE_ELEMENT_SIZE)?;
            if size != desc.pixel_bytes() {
                let why = "early editions of the specification do not say that x takes room";
                return Err(t.inconclusive(format_args!("CL_IMAGE_ELEMENT_SIZE is {size}; {why}")));
            }
        }
        Ok(image_of(t, flags, desc, pixels)?)
    }

    /// `source` with `IMAGE` for the type, and `AT(v)` for the coordinates among four.
    pub fn unit(self, source: &'static str, order: Layout) -> Unit {
        let depth = order == Layout::Depth;
        let coordinates = ["x", "xy", "xyzw"][self.dims() + usize::from(self.has_layers()) - 1];
        Unit::new(source)
            .extension("cl_khr_3d_image_writes")
            .extension("cl_khr_depth_images")
            .define("IMAGE", format!("image{self}{}_t", if depth { "_depth" } else { "" }))
            .define("AT(v)", format!("(v).{coordinates}"))
            .flag("DEPTH", depth)
    }
}

/// Depth images in OpenCL C, for that order.
pub fn depth_types(order: Layout) -> Need {
    let has_types =
        |caps: &harness::device::Caps| caps.version.0 == 2 || caps.has_extension("cl_khr_depth_images");
    Need::that("depth images", has_types).condition().when(order == Layout::Depth)
}
