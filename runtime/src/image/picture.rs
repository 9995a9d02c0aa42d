//! The kinds and formats of the images under test.

use harness::{
    cl::{Image, ImageDesc, ImageFormat},
    kits::tracked::Tracked,
    prelude::*,
};

axis! { pub enum Kind { Line = "1d", Lines = "1d_array", Plane = "2d", Planes = "2d_array", Volume = "3d" } }

impl Kind {
    /// A small image of odd sizes.
    pub fn desc(self, format: Format) -> ImageDesc {
        let (kind, size) = match self {
            Self::Line => (CL_MEM_OBJECT_IMAGE1D, [37, 1, 1]),
            Self::Lines => (CL_MEM_OBJECT_IMAGE1D_ARRAY, [37, 5, 1]),
            Self::Plane => (CL_MEM_OBJECT_IMAGE2D, [37, 11, 1]),
            Self::Planes => (CL_MEM_OBJECT_IMAGE2D_ARRAY, [13, 7, 4]),
            Self::Volume => (CL_MEM_OBJECT_IMAGE3D, [13, 7, 5]),
        };
        ImageDesc::new(kind, format.raw(), size)
    }

    /// Row and slice pitches that leave gaps around `region`.
    pub fn padded(self, region: [usize; 3], pixel: usize) -> [usize; 2] {
        let row = (region[0] + 3) * pixel;
        match self {
            Self::Line | Self::Plane => [row, 0],
            Self::Lines => [row, row],
            Self::Planes | Self::Volume => [row, row * (region[1] + 2)],
        }
    }
}

axis! {
    pub enum Format {
        Uint8 = "rgba_uint8", Uint16 = "rgba_uint16", Uint32 = "rgba_uint32", Unorm8 = "rgba_unorm8", Float = "rgba_float",
        Red8 = "r_uint8",
    }
}

impl Format {
    pub fn raw(self) -> ImageFormat {
        match self {
            Self::Uint8 => [CL_RGBA, CL_UNSIGNED_INT8],
            Self::Uint16 => [CL_RGBA, CL_UNSIGNED_INT16],
            Self::Uint32 => [CL_RGBA, CL_UNSIGNED_INT32],
            Self::Unorm8 => [CL_RGBA, CL_UNORM_INT8],
            Self::Float => [CL_RGBA, CL_FLOAT],
            Self::Red8 => [CL_R, CL_UNSIGNED_INT8],
        }
    }

    /// Random bytes. As floats they are normal numbers, which no device may alter.
    pub fn random(self, t: &Ctx, len: usize) -> Vec<u8> {
        let bytes = t.rng().vec::<u8>(len);
        if self == Self::Float { bytes.iter().map(|byte| 0x10 + byte % 0x60).collect() } else { bytes }
    }

    /// An image of random pixels.
    pub fn track(self, t: &Ctx, desc: ImageDesc, flags: u64) -> Result<Tracked> {
        self.require(t, flags, desc.kind)?;
        let pixels = self.random(t, desc.bytes());
        Ok(Tracked::new(Image::from_slice(t.context(), flags, desc, &pixels)?.into(), pixels))
    }

    /// A pixel's four channels: whole numbers, or the bits of floats.
    pub fn channels(self, pixel: &[u8]) -> [u32; 4] {
        match self {
            Self::Red8 => [pixel[0].into(), 0, 0, 1],
            Self::Uint8 | Self::Unorm8 => bytemuck::pod_read_unaligned::<[u8; 4]>(pixel).map(u32::from),
            Self::Uint16 => bytemuck::pod_read_unaligned::<[u16; 4]>(pixel).map(u32::from),
            Self::Uint32 | Self::Float => bytemuck::pod_read_unaligned(pixel),
        }
    }

    /// Images, and this format where it is optional.
    pub fn needs(self, kind: Kind, flags: u64) -> Need {
        Need::images() & self.listed(kind, flags)
    }

    pub fn listed(self, kind: Kind, flags: u64) -> Need {
        Need::image_format(self, self.raw(), flags, kind.desc(self).kind).when(self == Self::Red8)
    }

    /// Fails the case if the format is not listed. An optional one has been asked for by [`Self::needs`].
    pub fn require(self, t: &Ctx, flags: u64, kind: u32) -> Result<()> {
        let listed = Image::formats(t.context(), flags, kind)?.contains(&self.raw());
        anyhow::ensure!(listed, "clGetSupportedImageFormats lacks the required format {self}");
        Ok(())
    }
}
