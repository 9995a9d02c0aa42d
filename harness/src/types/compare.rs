//! Comparisons of outputs with what they should be. Values are compared by their bits.

use crate::base::{
    Mismatch,
    trace::{self, Check},
};
use bytemuck::{Pod, bytes_of};
use std::fmt::{self, Debug};

/// How many mismatches a failure lists.
const SHOWN: usize = 8;

/// An output with wrong elements.
#[derive(Debug)]
pub struct Wrong {
    pub what: String,
    pub count: usize,
    pub total: usize,
    pub first: Vec<Mismatch>,
}

impl fmt::Display for Wrong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} of {} wrong", self.what, self.count, self.total)
    }
}

impl std::error::Error for Wrong {}

/// Judges `total` elements: `mismatch(index)` gives what was expected and what was there, if they differ.
/// `repro` takes an expected value that is a bare number for the only right one.
pub fn each(
    what: &str,
    total: usize,
    mismatch: impl FnMut(usize) -> Option<(String, String)>,
) -> Result<(), Wrong> {
    untraced(what, total, mismatch).inspect_err(|wrong| {
        trace::note_failure(Check::Elements { what: what.into(), total, first: wrong.first.clone() }, wrong);
    })
}

/// Like [`each`], for a caller that tells the trace what was compared.
pub(crate) fn untraced(
    what: &str,
    total: usize,
    mut mismatch: impl FnMut(usize) -> Option<(String, String)>,
) -> Result<(), Wrong> {
    let mut wrong = (0..total).filter_map(|index| {
        mismatch(index).map(|(expected, got)| Mismatch { index: index as i64, expected, got })
    });
    let first = Vec::from_iter(wrong.by_ref().take(SHOWN));
    match first.len() + wrong.count() {
        0 => Ok(()),
        count => Err(Wrong { what: what.into(), count, total, first }),
    }
}

/// The two slices have the same length and the same bits.
pub fn equal<T: Pod + Debug>(what: &str, got: &[T], expected: &[T]) -> Result<(), Wrong> {
    let verdict = same_bits(what, got, expected).inspect(|()| trace::note_right(|| trace::named(what, got)));
    verdict.inspect_err(|wrong| note_wrong(wrong, got, expected, false))
}

fn note_wrong<T: Pod>(wrong: &Wrong, got: &[T], expected: &[T], in_any_order: bool) {
    let (got, right) = (trace::data(got), trace::named(&wrong.what, expected));
    trace::note_failure(Check::Bytes { got, right, in_any_order }, wrong);
}

/// Like [`equal`], for a caller that tells the trace what was compared.
pub(crate) fn same_bits<T: Pod + Debug>(what: &str, got: &[T], expected: &[T]) -> Result<(), Wrong> {
    if bytemuck::cast_slice::<T, u8>(got) == bytemuck::cast_slice::<T, u8>(expected) {
        return Ok(());
    }
    let show = |value: Option<&T>| value.map_or("nothing".into(), |value| format!("{value:?}"));
    untraced(what, got.len().max(expected.len()), |index| {
        let (got, expected) = (got.get(index), expected.get(index));
        (got.map(bytes_of) != expected.map(bytes_of)).then(|| (show(expected), show(got)))
    })
}

/// The two slices hold the same values, in any order. Mismatches are indexed in sorted order.
pub fn permutation<T: Pod + Debug + Ord>(what: &str, got: &[T], expected: &[T]) -> Result<(), Wrong> {
    let sorted = |values: &[T]| {
        let mut values = values.to_vec();
        values.sort_unstable();
        values
    };
    same_bits(&format!("{what}, sorted"), &sorted(got), &sorted(expected))
        .inspect_err(|wrong| note_wrong(wrong, got, expected, true))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_counted_and_its_first_elements_shown() {
        let wrong = equal("x", &[1_u8; 20], &[2; 20]).unwrap_err();
        assert_eq!((wrong.to_string().as_str(), wrong.first.len()), ("x: 20 of 20 wrong", SHOWN));
        assert_eq!(wrong.first[0], Mismatch { index: 0, expected: "2".into(), got: "1".into() });
        assert_eq!(equal("x", &[1_u8], &[1, 2]).unwrap_err().first[0].got, "nothing");
    }

    #[test]
    fn floats_are_compared_by_their_bits() {
        assert!(equal("x", &[f32::NAN], &[f32::NAN]).is_ok());
        assert!(equal("x", &[0.0_f32], &[-0.0]).is_err());
    }

    #[test]
    fn a_repeated_value_is_no_permutation() {
        assert!(permutation("x", &[3_u32, 1, 2], &[1, 2, 3]).is_ok());
        assert!(permutation("x", &[3_u32, 1, 1], &[1, 2, 3]).is_err());
    }
}
