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
            pub fn size(self) -> usize {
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
