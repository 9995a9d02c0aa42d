//! The scalar types of OpenCL C, and their Rust counterparts.

use bytemuck::Pod;
use half::f16;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;

crate::axis! {
    /// A scalar type of fixed size, labelled as in OpenCL C.
    #[derive(Serialize, Deserialize)]
    pub enum ScalarTy {
        Char = "char", Uchar = "uchar", Short = "short", Ushort = "ushort", Int = "int", Uint = "uint",
        Long = "long", Ulong = "ulong", Half = "half", Float = "float", Double = "double",
    }
}

/// A Rust type that is an OpenCL C scalar.
pub trait Scalar: Pod + Debug + Send + Sync {
    const TY: ScalarTy;
}

macro_rules! scalars {
    ($($rust:ty => $ty:ident),*) => {
        $(impl Scalar for $rust {
            const TY: ScalarTy = ScalarTy::$ty;
        })*

        impl ScalarTy {
            /// In bytes. A scalar is aligned to its size.
            pub const fn size(self) -> usize {
                match self { $(Self::$ty => size_of::<$rust>()),* }
            }

            /// One value of this type, from its bytes, as text.
            pub fn show(self, bytes: &[u8]) -> String {
                match self { $(Self::$ty => format!("{:?}", bytemuck::pod_read_unaligned::<$rust>(bytes))),* }
            }
        }
    };
}
scalars!(i8 => Char, u8 => Uchar, i16 => Short, u16 => Ushort, i32 => Int, u32 => Uint, i64 => Long,
    u64 => Ulong, f16 => Half, f32 => Float, f64 => Double);

impl ScalarTy {
    pub const fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::Uchar | Self::Ushort | Self::Uint | Self::Ulong)
    }

    /// Whether it is an integer that C promotes to `int` before any operation.
    pub const fn is_narrow(self) -> bool {
        !self.is_float() && self.size() < Self::Int.size()
    }

    /// The signed integer of the same size.
    pub const fn signed(self) -> Self {
        [Self::Char, Self::Short, Self::Int, Self::Long][self.size().ilog2() as usize]
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        [Self::Uchar, Self::Ushort, Self::Uint, Self::Ulong][self.size().ilog2() as usize]
    }

    /// What follows the digits of a literal. The narrow types have no literals but those of `int`.
    pub const fn literal_suffix(self) -> &'static str {
        match self {
            Self::Char | Self::Uchar | Self::Short | Self::Ushort | Self::Int | Self::Double => "",
            Self::Uint => "u",
            Self::Long => "l",
            Self::Ulong => "ul",
            Self::Half => "h",
            Self::Float => "f",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ScalarTy::*, *};

    #[test]
    fn each_type_is_in_the_classes_that_c_gives_it() {
        let those =
            |is: fn(ScalarTy) -> bool| Vec::from_iter(ScalarTy::ALL.iter().copied().filter(|&ty| is(ty)));
        assert_eq!(those(ScalarTy::is_float), [Half, Float, Double]);
        assert_eq!(those(ScalarTy::is_unsigned), [Uchar, Ushort, Uint, Ulong]);
        assert_eq!(those(ScalarTy::is_narrow), [Char, Uchar, Short, Ushort]);
    }

    #[test]
    fn each_type_has_two_integers_of_its_size() {
        for &ty in ScalarTy::ALL {
            assert_eq!((ty.signed().size(), ty.unsigned().size()), (ty.size(), ty.size()));
            assert_eq!(ty.unsigned().name(), format!("u{}", ty.signed()));
        }
    }
}
