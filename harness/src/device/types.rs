//! What the optional types of OpenCL C need of a device.

use crate::{
    device::{Caps, Need},
    types::{ScalarTy, VectorTy},
};

/// The extensions that a 64-bit atomic type needs: that of the base functions, and that of the extended ones.
pub const INT64_ATOMICS: [&str; 2] = ["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"];

impl ScalarTy {
    /// The extension that source enables in order to use the type.
    pub const fn extension(self) -> Option<&'static str> {
        match self {
            Self::Half => Some("cl_khr_fp16"),
            Self::Double => Some("cl_khr_fp64"),
            _ => None,
        }
    }
}

impl Caps {
    /// The largest built-in type, which also has the strictest alignment.
    pub fn largest_type(&self) -> VectorTy {
        if self.int64 { ScalarTy::Long } else { ScalarTy::Int }.vector(16)
    }
}

impl Need {
    /// A kernel that computes with this type, or with vectors of it.
    pub fn scalar(ty: ScalarTy) -> Self {
        match ty {
            ScalarTy::Long | ScalarTy::Ulong => Self::int64(),
            ScalarTy::Double => Self::fp64(),
            _ => ty.extension().map_or_else(Self::nothing, Self::extension),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minimal_device_lacks_the_64_bit_types_and_half() {
        let unmet = |caps: &Caps| {
            let reason = |&ty| Some(format!("{ty} {}", Need::scalar(ty).unmet(caps)?));
            Vec::from_iter(ScalarTy::ALL.iter().filter_map(reason))
        };
        let expected = [
            "long needs 64-bit integers",
            "ulong needs 64-bit integers",
            "half needs cl_khr_fp16",
            "double needs double precision",
        ];
        assert_eq!(unmet(&Caps::default()), expected);
        let extensions = ["cl_khr_fp16".into()].into();
        assert!(unmet(&Caps { int64: true, fp64: true, extensions, ..Caps::default() }).is_empty());
    }

    #[test]
    fn the_largest_type_is_half_as_large_without_64_bit_integers() {
        assert_eq!(
            [true, false].map(|int64| Caps { int64, ..Caps::default() }.largest_type().size()),
            [128, 64]
        );
    }
}
