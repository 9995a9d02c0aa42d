//! The vector types of OpenCL C.

use super::ScalarTy;
use crate::base::{Axis, Label};
use std::{borrow::Cow, fmt};

/// A vector type, or at width 1 the scalar itself, so that one axis covers both. It is shown and labelled as in
/// OpenCL C.
///
/// ```
/// let ty = harness::types::ScalarTy::Float.vector(3);
/// assert_eq!((ty.to_string().as_str(), ty.width(), ty.size()), ("float3", 3, 16));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VectorTy {
    element: ScalarTy,
    width: usize,
}

impl ScalarTy {
    /// The vector of `width` such elements. Panics unless that is one of [`VectorTy::WIDTHS`].
    pub fn vector(self, width: usize) -> VectorTy {
        assert!(VectorTy::WIDTHS.contains(&width), "OpenCL C has no vector of {width} elements");
        VectorTy { element: self, width }
    }
}

impl VectorTy {
    pub const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];

    pub const fn element(self) -> ScalarTy {
        self.element
    }

    /// How many elements hold a value.
    pub const fn width(self) -> usize {
        self.width
    }

    /// How many elements it takes in memory: a vector of three takes four.
    pub const fn stored_width(self) -> usize {
        self.width.next_power_of_two()
    }

    /// `sizeof`, in bytes.
    pub const fn size(self) -> usize {
        self.element.size() * self.stored_width()
    }

    /// In bytes.
    pub const fn alignment(self) -> usize {
        self.size()
    }
}

impl Label for VectorTy {
    fn label(&self) -> Cow<'static, str> {
        match self.width {
            1 => self.element.label(),
            width => format!("{}{width}", self.element).into(),
        }
    }
}

impl Axis for VectorTy {
    fn values() -> Vec<Self> {
        ScalarTy::ALL.iter().flat_map(|ty| Self::WIDTHS.map(|width| ty.vector(width))).collect()
    }
}

impl fmt::Display for VectorTy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_of_three_is_laid_out_as_one_of_four() {
        let shorts = VectorTy::WIDTHS.map(|width| ScalarTy::Short.vector(width));
        assert_eq!(
            shorts.map(|ty| ty.to_string()),
            ["short", "short2", "short3", "short4", "short8", "short16"]
        );
        assert_eq!(shorts.map(VectorTy::size), [2, 4, 8, 8, 16, 32]);
        assert_eq!(shorts.map(VectorTy::alignment), [2, 4, 8, 8, 16, 32]);
    }

    #[test]
    fn the_axis_has_every_type_once() {
        let labels = std::collections::BTreeSet::from_iter(VectorTy::values().iter().map(Label::label));
        assert_eq!((VectorTy::values().len(), labels.len()), (66, 66));
    }

    #[test]
    #[should_panic(expected = "no vector of 5 elements")]
    fn other_widths_are_refused() {
        ScalarTy::Int.vector(5);
    }
}
