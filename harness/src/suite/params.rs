//! Parameter axes. A test's cases are the product of its axes.

use crate::base::Label;
use std::borrow::Cow;

/// The parameters of a test; see [`params!`](crate::params!).
pub trait Params: Copy + 'static {
    /// Each key, and whether it is an axis.
    const KEYS: &'static [(&'static str, bool)];

    /// Every combination, the first field varying slowest.
    fn product() -> impl Iterator<Item = Self>;

    /// The values, in the order of `KEYS`.
    fn labels(&self) -> Vec<Cow<'static, str>>;
}

/// The number of a random draw. It is no axis: wimpy mode need not show every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample(pub u32);

impl Sample {
    pub fn first(count: u32) -> impl Iterator<Item = Self> {
        (0..count).map(Self)
    }
}

impl Label for Sample {
    const IS_AXIS: bool = false;

    fn label(&self) -> Cow<'static, str> {
        self.0.label()
    }
}

/// A test with one case.
impl Params for () {
    const KEYS: &'static [(&'static str, bool)] = &[];

    fn product() -> impl Iterator<Item = Self> {
        std::iter::once(())
    }

    fn labels(&self) -> Vec<Cow<'static, str>> {
        Vec::new()
    }
}

/// Declares a test's parameters. A field takes every value of its type, or those listed after `=`.
///
/// ```
/// use harness::suite::Params;
/// harness::params! { struct P { blocking: bool, size: usize = [1, 7, 4096] } }
/// assert_eq!(P::product().count(), 6);
/// ```
#[macro_export]
macro_rules! params {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $ty:ty $(= $values:expr)?),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        $vis struct $name { $($(#[$field_meta])* $vis $field: $ty),+ }

        impl $crate::suite::Params for $name {
            const KEYS: &'static [(&'static str, bool)] =
                &[$((stringify!($field), <$ty as $crate::base::Label>::IS_AXIS)),+];

            fn product() -> impl Iterator<Item = Self> {
                $(let $field: Vec<$ty> = $crate::params!(@values $ty $(, $values)?);)+
                let total: usize = [$($field.len()),+].iter().product();
                (0..total).map(move |index| {
                    let mut stride = total;
                    Self { $($field: {
                        stride /= $field.len();
                        $field[index / stride % $field.len()]
                    }),+ }
                })
            }

            fn labels(&self) -> Vec<::std::borrow::Cow<'static, str>> {
                vec![$($crate::base::Label::label(&self.$field)),+]
            }
        }
    };
    (@values $ty:ty) => { <$ty as $crate::base::Axis>::values() };
    (@values $ty:ty, $values:expr) => { Vec::from_iter($values) };
}
