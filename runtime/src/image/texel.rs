//! Every image format of the core specification, and where its channels lie in a pixel.

use harness::{
    cl::{ImageFormat, consts},
    prelude::*,
};

axis! {
    pub enum Layout {
        R = "r", A = "a", Rg = "rg", Ra = "ra", Rgb = "rgb", Rgba = "rgba", Bgra = "bgra", Argb = "argb", Abgr = "abgr",
        Rx = "rx", Rgx = "rgx", Rgbx = "rgbx", Intensity = "intensity", Luminance = "luminance", Depth = "depth",
        Srgb = "srgb", Srgba = "srgba", Sbgra = "sbgra", Srgbx = "srgbx",
    }
}

axis! {
    pub enum Data {
        Unorm8 = "unorm8", Unorm16 = "unorm16", Snorm8 = "snorm8", Snorm16 = "snorm16", Half = "half", Float = "float",
        Int8 = "int8", Int16 = "int16", Int32 = "int32", Uint8 = "uint8", Uint16 = "uint16", Uint32 = "uint32",
        Packed565 = "unorm565", Packed555 = "unorm555", Packed101010 = "unorm101010", Packed1010102 = "unorm101010_2",
    }
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Unorm,
    Snorm,
    Srgb,
    Half,
    Float,
    Int,
    Uint,
}

/// One channel of a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    pub coding: Coding,
    pub bits: u32,
    pub shift: u32,
}

impl Channel {
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    pub fn code(self, pixel: &[u8]) -> u32 {
        let whole = pixel.iter().rev().fold(0, |whole, &byte| whole << 8 | u128::from(byte));
        (whole >> self.shift) as u32 & self.mask()
    }
}

impl Layout {
    /// The channel order, and its channels in the order of memory. `i` and `l` stand for several components.
    fn row(self) -> (u32, &'static str) {
        match self {
            Self::R => (CL_R, "r"),
            Self::A => (CL_A, "a"),
            Self::Rg => (CL_RG, "rg"),
            Self::Ra => (CL_RA, "ra"),
            Self::Rgb => (CL_RGB, "rgb"),
            Self::Rgba => (CL_RGBA, "rgba"),
            Self::Bgra => (CL_BGRA, "bgra"),
            Self::Argb => (CL_ARGB, "argb"),
            Self::Abgr => (CL_ABGR, "abgr"),
            Self::Rx => (consts::CL_Rx, "rx"),
            Self::Rgx => (consts::CL_RGx, "rgx"),
            Self::Rgbx => (consts::CL_RGBx, "rgbx"),
            Self::Intensity => (CL_INTENSITY, "i"),
            Self::Luminance => (CL_LUMINANCE, "l"),
            Self::Depth => (CL_DEPTH, "r"),
            Self::Srgb => (consts::CL_sRGB, "rgb"),
            Self::Srgba => (consts::CL_sRGBA, "rgba"),
            Self::Sbgra => (consts::CL_sBGRA, "bgra"),
            Self::Srgbx => (consts::CL_sRGBx, "rgbx"),
        }
    }

    pub fn is_srgb(self) -> bool {
        self >= Self::Srgb
    }

    pub fn is_padded(self) -> bool {
        self.row().1.contains('x')
    }

    pub fn has_opaque_border(self) -> bool {
        !self.row().1.contains(['a', 'i', 'x'])
    }

    /// Which channel gives red, green, blue or alpha.
    pub fn source(self, component: usize) -> Option<usize> {
        self.row().1.find(|channel| ["ril", "gil", "bil", "ai"][component].contains(channel))
    }
}

impl Data {
    /// The channel data type, its coding, and the bits of a channel; for a packed type, of the first.
    fn row(self) -> (u32, Coding, u32) {
        match self {
            Self::Unorm8 => (CL_UNORM_INT8, Coding::Unorm, 8),
            Self::Unorm16 => (CL_UNORM_INT16, Coding::Unorm, 16),
            Self::Snorm8 => (CL_SNORM_INT8, Coding::Snorm, 8),
            Self::Snorm16 => (CL_SNORM_INT16, Coding::Snorm, 16),
            Self::Half => (CL_HALF_FLOAT, Coding::Half, 16),
            Self::Float => (CL_FLOAT, Coding::Float, 32),
            Self::Int8 => (CL_SIGNED_INT8, Coding::Int, 8),
            Self::Int16 => (CL_SIGNED_INT16, Coding::Int, 16),
            Self::Int32 => (CL_SIGNED_INT32, Coding::Int, 32),
            Self::Uint8 => (CL_UNSIGNED_INT8, Coding::Uint, 8),
            Self::Uint16 => (CL_UNSIGNED_INT16, Coding::Uint, 16),
            Self::Uint32 => (CL_UNSIGNED_INT32, Coding::Uint, 32),
            Self::Packed565 => (CL_UNORM_SHORT_565, Coding::Unorm, 5),
            Self::Packed555 => (CL_UNORM_SHORT_555, Coding::Unorm, 5),
            Self::Packed101010 => (CL_UNORM_INT_101010, Coding::Unorm, 10),
            Self::Packed1010102 => (CL_UNORM_INT_101010_2, Coding::Unorm, 10),
        }
    }

    /// Which functions take the type: 0 for `read_imagef`, 1 for `read_imagei` and 2 for `read_imageui`.
    pub fn class(self) -> u32 {
        match self.row().1 {
            Coding::Int => 1,
            Coding::Uint => 2,
            _ => 0,
        }
    }
}

/// An image format.
#[derive(Clone, Copy, Debug)]
pub struct Texel(pub Layout, pub Data);

impl Texel {
    /// Every format that a device may list.
    pub fn all() -> impl Iterator<Item = Self> {
        let pairs =
            Layout::ALL.iter().flat_map(|&order| Data::ALL.iter().map(move |&data| Self(order, data)));
        pairs.filter(|texel| texel.exists())
    }

    pub fn exists(self) -> bool {
        match self {
            Self(order, Data::Packed1010102) => order == Layout::Rgba,
            Self(order, data) if data >= Data::Packed565 => matches!(order, Layout::Rgb | Layout::Rgbx),
            Self(order, data) if order.is_srgb() => data == Data::Unorm8,
            Self(Layout::Depth, data) => matches!(data, Data::Unorm16 | Data::Float),
            Self(Layout::Intensity | Layout::Luminance, data) => data.class() == 0,
            _ => true,
        }
    }

    pub fn raw(self) -> ImageFormat {
        [self.0.row().0, self.1.row().0]
    }

    pub fn name(self) -> String {
        format!("{}_{}", self.0, self.1)
    }

    /// The channel that holds red, green, blue or alpha.
    pub fn channel(self, component: usize) -> Option<Channel> {
        let (index, (_, coding, bits)) = (self.0.source(component)?, self.1.row());
        let (shift, bits) = match self.1 {
            Data::Packed565 => [(11, 5), (5, 6), (0, 5)][index],
            Data::Packed555 | Data::Packed101010 => ((2 - index as u32) * bits, bits),
            Data::Packed1010102 => [(22, 10), (12, 10), (2, 10), (0, 2)][index],
            _ => (index as u32 * bits, bits),
        };
        let coding = if self.0.is_srgb() && component < 3 { Coding::Srgb } else { coding };
        Some(Channel { coding, bits, shift })
    }

    /// Overwrites a pixel with a code for each channel.
    pub fn encode(self, pixel: &mut [u8], mut code: impl FnMut(Channel) -> u32) {
        let channels = (0..4).filter_map(|component| self.channel(component));
        let whole = channels.fold(0, |whole, it| {
            whole & !(u128::from(it.mask()) << it.shift) | u128::from(code(it)) << it.shift
        });
        pixel.copy_from_slice(&whole.to_le_bytes()[..pixel.len()]);
    }

    /// The bits of 0 or 1, as a kernel reads them.
    pub fn constant(self, one: bool) -> u32 {
        if self.1.class() == 0 { f32::from(one).to_bits() } else { one.into() }
    }

    /// The components that a kernel sees.
    pub fn components(self) -> usize {
        if self.0 == Layout::Depth { 1 } else { 4 }
    }

    /// A component of a kernel's colour.
    pub fn show(self, bits: u32) -> String {
        match self.1.class() {
            0 => format!("{:?}", f32::from_bits(bits)),
            1 => (bits as i32).to_string(),
            _ => bits.to_string(),
        }
    }
}
