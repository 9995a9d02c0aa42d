//! The kinds and formats of the images under test.

use crate::buffer::flags::plain_bytes;
use harness::{
    cl::{ClResult, Image, ImageDesc, ImageFormat},
    device::{Probe, Query, Version},
    kits::tracked::Tracked,
    prelude::*,
};

axis! { pub enum Kind { Line = "1d", Lines = "1d_array", Plane = "2d", Planes = "2d_array", Volume = "3d" } }

/// Before OpenCL 2.0 the embedded profile needs no 3D images, no writes to 2D arrays and no filtering of floats.
pub fn is_early_embedded(device: &Probe) -> bool {
    device.caps.version < Version(2, 0) && device.is_embedded()
}

/// An image that starts with these pixels. A buffer image gets a buffer of its own.
pub fn image_of(t: &Ctx, flags: u64, desc: ImageDesc, pixels: &[u8]) -> ClResult<Image> {
    if desc.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
        return Image::over(&Buffer::from_slice(t.context(), flags, pixels)?, flags, desc);
    }
    Image::from_slice(t.context(), flags, desc, pixels)
}

impl Kind {
    /// Images of this kind.
    pub fn needs(self) -> Need {
        let has_volumes = |device: &Probe| {
            Some(!is_early_embedded(device) || device.number(Query::Device(CL_DEVICE_IMAGE3D_MAX_WIDTH))? > 0)
        };
        Need::images() & Need::asking("3D images", has_volumes).condition().when(self == Self::Volume)
    }

    /// The coordinates of a pixel, without the layer.
    pub fn dims(self) -> usize {
        self as usize / 2 + 1
    }

    /// Whether kernels can write such images. If not, the device need list formats only for reading them.
    pub fn is_writable(self, device: &Probe) -> bool {
        match self {
            Self::Volume => device.caps.has_extension("cl_khr_3d_image_writes"),
            Self::Planes => {
                !is_early_embedded(device) || device.caps.has_extension("cles_khr_2d_image_array_writes")
            }
            _ => true,
        }
    }

    /// The flags of an image that only commands touch, which they may do whatever kernels may.
    pub fn host_flags(self, device: &Probe) -> u64 {
        if self.is_writable(device) { CL_MEM_READ_WRITE } else { CL_MEM_READ_ONLY }
    }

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
        if self == Self::Float { plain_bytes(t, len) } else { t.rng().vec(len) }
    }

    /// An image of random pixels.
    pub fn track(self, t: &Ctx, desc: ImageDesc, flags: u64) -> Result<Tracked> {
        self.require(t, flags, desc.kind)?;
        let pixels = self.random(t, desc.bytes());
        Ok(Tracked::new(image_of(t, flags, desc, &pixels)?.into(), pixels))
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
        kind.needs() & self.listed(kind, flags)
    }

    /// Like [`Self::needs`], with [`Kind::host_flags`].
    pub fn needs_for_commands(self, kind: Kind) -> Need {
        let is_listed =
            move |device: &Probe| Some(self.listed(kind, kind.host_flags(device)).unmet_on(device).is_none());
        kind.needs() & Need::asking(format!("the image format {self}"), is_listed).condition()
    }

    /// An image of random pixels that only commands touch.
    pub fn track_for_commands(self, t: &Ctx, kind: Kind, desc: ImageDesc) -> Result<Tracked> {
        self.track(t, desc, t.probe(|device| kind.host_flags(device)))
    }

    pub fn listed(self, kind: Kind, flags: u64) -> Need {
        let need = Need::image_format(self, self.raw(), flags, kind.desc(self).kind);
        if self == Self::Red8 {
            return need;
        }
        // The embedded profile requires no format of a read-write argument.
        let is_due = move |device: &Probe| Some(!device.is_embedded() || need.unmet_on(device).is_none());
        let name = format!("the image format {self}");
        Need::asking(name, is_due).condition().when(flags == CL_MEM_KERNEL_READ_AND_WRITE)
    }

    /// Fails the case if the format is not listed. An optional one has been asked for by [`Self::needs`].
    pub fn require(self, t: &Ctx, flags: u64, kind: u32) -> Result<()> {
        let listed = Image::formats(t.context(), flags, kind)?.contains(&self.raw());
        let verdict = listed.then_some(()).with_context(|| format!("required format: {self} is not listed"));
        verdict.impact(Impact::Query).citing("OpenCL_API#minimum-list-of-supported-image-formats")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::Caps;

    /// Puts a question to a device that has no 3D images if it may, and lists formats only for reading.
    fn ask<T>(profile: &str, major: u32, question: impl Fn(&Probe) -> T) -> T {
        let answer = |query| match query {
            Query::Device(CL_DEVICE_PROFILE) => Some(format!("{profile}_PROFILE\0").into()),
            Query::ImageFormats { flags: CL_MEM_READ_ONLY, .. } => {
                Some(bytemuck::pod_collect_to_vec(&Format::Red8.raw()))
            }
            _ => Some(vec![0; 8]),
        };
        question(&Probe::new(&Caps { images: true, version: Version(major, 0), ..Caps::default() }, &answer))
    }

    fn runs(profile: &str, major: u32, need: &Need) -> bool {
        ask(profile, major, |device| need.unmet_on(device).is_none())
    }

    #[test]
    fn commands_get_read_only_images_of_a_kind_that_kernels_cannot_write() {
        let flags = |profile, major, kind: Kind| ask(profile, major, |device| kind.host_flags(device));
        assert_eq!(
            [flags("FULL", 3, Kind::Volume), flags("EMBEDDED", 1, Kind::Planes)],
            [CL_MEM_READ_ONLY; 2]
        );
        assert_eq!(
            [flags("FULL", 1, Kind::Planes), flags("EMBEDDED", 3, Kind::Planes)],
            [CL_MEM_READ_WRITE; 2]
        );
        assert!(runs("FULL", 3, &Format::Red8.needs_for_commands(Kind::Volume)));
        assert!(!runs("FULL", 3, &Format::Red8.needs_for_commands(Kind::Plane)));
    }

    #[test]
    fn only_the_embedded_profile_may_lack_3d_images_and_read_write_formats() {
        let (volumes, both) =
            (Kind::Volume.needs(), Format::Uint8.listed(Kind::Plane, CL_MEM_KERNEL_READ_AND_WRITE));
        assert!(!runs("EMBEDDED", 1, &volumes) && runs("EMBEDDED", 3, &volumes) && runs("FULL", 1, &volumes));
        assert!(!runs("EMBEDDED", 3, &both) && runs("FULL", 3, &both));
    }
}
