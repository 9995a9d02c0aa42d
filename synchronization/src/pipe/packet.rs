//! The types of packets, and their values.

use harness::{
    base::{Axis, Label},
    prelude::*,
};
use std::borrow::Cow;

/// A name, the members, and the lengths of the runs of data and of padding in turn.
const STRUCTS: [(&str, &str, &[usize]); 8] = [
    ("struct_1", "uchar a;", &[1]),
    ("struct_3", "uchar a[3];", &[3]),
    ("struct_6", "ushort a; uchar b;short c;", &[3, 1, 2]),
    ("struct_padded", "char a; int b;", &[1, 3, 4]),
    ("struct_12", "float a; struct { short b[4]; } c;", &[12]),
    ("struct_aligned", "uchar a; float8 b;", &[1, 31, 32]),
    ("struct_65", "uchar a[65];", &[65]),
    ("struct_1000", "uint a[250];", &[1000]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packet {
    Vector(VectorTy),
    /// An index into [`STRUCTS`].
    Struct(usize),
    /// A structure of this many bytes.
    Bytes(usize),
}

impl Label for Packet {
    fn label(&self) -> Cow<'static, str> {
        match self {
            Self::Vector(ty) => ty.label(),
            Self::Struct(index) => STRUCTS[*index].0.into(),
            Self::Bytes(len) => format!("bytes_{len}").into(),
        }
    }
}

impl Axis for Packet {
    fn values() -> Vec<Self> {
        VectorTy::values().into_iter().map(Self::Vector).chain((0..STRUCTS.len()).map(Self::Struct)).collect()
    }
}

impl Packet {
    /// For tests that are not about the type. It is wide enough to be torn.
    pub fn usual() -> Self {
        Self::Vector(ScalarTy::Uint.vector(4))
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Vector(ty) if ty.width() > 1)
    }

    pub fn needs(self) -> Need {
        if let Self::Vector(ty) = self { Need::scalar(ty.element()) } else { Need::nothing() }
    }

    /// The type in OpenCL C.
    pub fn declaration(self) -> String {
        match self {
            Self::Vector(ty) => ty.to_string(),
            Self::Struct(index) => format!("struct {{ {} }}", STRUCTS[index].1),
            Self::Bytes(len) => format!("struct {{ uchar a[{len}]; }}"),
        }
    }

    /// For each byte, whether it is no padding.
    fn is_data(self) -> Vec<bool> {
        let runs = match self {
            Self::Vector(ty) => {
                [ty.width(), ty.stored_width() - ty.width()].map(|n| n * ty.element().size()).into()
            }
            Self::Struct(index) => STRUCTS[index].2.into(),
            Self::Bytes(len) => vec![len],
        };
        runs.iter().enumerate().flat_map(|(run, &len)| vec![run % 2 == 0; len]).collect()
    }

    pub fn size(self) -> usize {
        self.is_data().len()
    }

    /// Splits memory into packets, whose padding becomes 0.
    pub fn split(self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let is_data = self.is_data();
        let masked =
            |packet: &[u8]| packet.iter().zip(&is_data).map(|(&byte, &is)| byte * u8::from(is)).collect();
        bytes.chunks(is_data.len()).map(masked).collect()
    }

    /// `count` different packets: at most 256, or many more of the usual type. No float among them is a NaN or
    /// subnormal, which a copy may change.
    pub fn draw(self, rng: &mut Rng, count: usize) -> Vec<Vec<u8>> {
        assert!(count <= 256 || self == Self::usual(), "{count} packets cannot be told apart");
        let mut bytes =
            Vec::from_iter(rng.vec::<u8>(count * self.size()).iter().map(|byte| 0x10 + byte % 0x30));
        for (packet, index) in bytes.chunks_mut(self.size()).zip(0_u32..) {
            let len = if count <= 256 { 1 } else { 4 };
            packet[..len].copy_from_slice(&index.to_le_bytes()[..len]);
        }
        self.split(&bytes)
    }
}
