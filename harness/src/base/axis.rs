//! The values that stand in the names of cases.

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

        impl $crate::base::Label for $name {
            fn label(&self) -> ::std::borrow::Cow<'static, str> {
                self.name().into()
            }
        }

        impl $crate::base::Axis for $name {
            fn values() -> Vec<Self> {
                Self::ALL.to_vec()
            }
        }
    };
}
