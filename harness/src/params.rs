//! Parameter axes. A test's cases are the product of its axes.

use std::borrow::Cow;

/// A value that can stand in a case's name.
pub trait Label: Clone {
    /// Whether wimpy mode must show every value.
    const IS_AXIS: bool = true;

    /// Letters, digits and `_` only.
    fn label(&self) -> Cow<'static, str>;
}

/// A type whose values are all worth a case.
pub trait Axis: Label {
    fn values() -> Vec<Self>;
}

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

macro_rules! label_numbers {
    ($($number:ty),*) => {$(
        impl Label for $number {
            fn label(&self) -> Cow<'static, str> {
                self.to_string().into()
            }
        }
    )*};
}
label_numbers!(u8, u32, u64, usize);

impl Label for &'static str {
    fn label(&self) -> Cow<'static, str> {
        (*self).into()
    }
}

impl Label for bool {
    fn label(&self) -> Cow<'static, str> {
        if *self { "yes" } else { "no" }.into()
    }
}

impl Axis for bool {
    fn values() -> Vec<Self> {
        vec![false, true]
    }
}

impl<T: Label> Label for Option<T> {
    fn label(&self) -> Cow<'static, str> {
        self.as_ref().map_or("none".into(), T::label)
    }
}

impl<T: Axis> Axis for Option<T> {
    fn values() -> Vec<Self> {
        [None].into_iter().chain(T::values().into_iter().map(Some)).collect()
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

/// Declares an enum that is an [`Axis`], with each value's label. It also gets `ALL` and `name()`.
///
/// ```
/// harness::axis! { pub enum Space { Global = "global", Local = "local" } }
/// assert_eq!(Space::ALL[1].name(), "local");
/// ```
#[macro_export]
macro_rules! axis {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$value_meta:meta])* $value:ident = $label:literal),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name { $($(#[$value_meta])* $value),* }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$value),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$value => $label),* }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::Label for $name {
            fn label(&self) -> ::std::borrow::Cow<'static, str> {
                self.name().into()
            }
        }

        impl $crate::Axis for $name {
            fn values() -> Vec<Self> {
                Self::ALL.to_vec()
            }
        }
    };
}

/// Declares a test's parameters. A field takes every value of its type, or those listed after `=`.
///
/// ```
/// use harness::Params;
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

        impl $crate::Params for $name {
            const KEYS: &'static [(&'static str, bool)] =
                &[$((stringify!($field), <$ty as $crate::Label>::IS_AXIS)),+];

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
                vec![$($crate::Label::label(&self.$field)),+]
            }
        }
    };
    (@values $ty:ty) => { <$ty as $crate::Axis>::values() };
    (@values $ty:ty, $values:expr) => { Vec::from_iter($values) };
}
