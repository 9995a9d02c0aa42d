//! The atomic operations, and what each must leave in its object.

use crate::types::Number;

harness::axis! {
    /// Labelled as the function is named in OpenCL C, after `atomic_`.
    pub enum Op {
        Init = "init", Load = "load", Store = "store", Exchange = "exchange",
        Strong = "compare_exchange_strong", Weak = "compare_exchange_weak",
        Add = "fetch_add", Sub = "fetch_sub", Or = "fetch_or", Xor = "fetch_xor", And = "fetch_and",
        Min = "fetch_min", Max = "fetch_max",
        // These two use or and and, and xor twice, to flip bits and flip them back.
        OrAnd = "fetch_orand", Xor2 = "fetch_xor2",
        TestAndSet = "flag_test_and_set", Clear = "flag_clear",
        // OpenCL 1.x only.
        Inc = "inc", Dec = "dec",
    }
}

impl Op {
    /// The two functions that a test of this operation calls. Most call only one.
    pub fn pair(self) -> [Self; 2] {
        match self {
            Self::Load => [Self::Load, Self::Store],
            Self::Store => [Self::Store, Self::Load],
            Self::OrAnd => [Self::Or, Self::And],
            Self::Xor2 => [Self::Xor; 2],
            Self::TestAndSet => [Self::TestAndSet, Self::Clear],
            _ => [self; 2],
        }
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Strong | Self::Weak)
    }

    pub fn returns_old(self) -> bool {
        !matches!(self, Self::Init | Self::Store | Self::Clear)
    }

    /// The name of the OpenCL 1.x function that does the same, after its prefix.
    pub fn legacy_name(self) -> Option<&'static str> {
        match self {
            Self::Exchange => Some("xchg"),
            Self::Strong | Self::Weak => Some("cmpxchg"),
            Self::Inc | Self::Dec => Some(self.name()),
            _ => self.name().strip_prefix("fetch_"),
        }
    }

    /// The value that replaces `old`; for a compare-exchange, when it succeeds.
    pub fn apply(self, number: Number, old: u64, operand: u64) -> u64 {
        let new = match self {
            Self::Load => old,
            Self::Init | Self::Store | Self::Exchange | Self::Strong | Self::Weak => operand,
            Self::Add if number.is_float() => number.nearest(number.real(old) + number.real(operand)),
            Self::Sub if number.is_float() => number.nearest(number.real(old) - number.real(operand)),
            Self::Add => old.wrapping_add(operand),
            Self::Sub => old.wrapping_sub(operand),
            Self::Inc => old.wrapping_add(1),
            Self::Dec => old.wrapping_sub(1),
            Self::Or | Self::OrAnd => old | operand,
            Self::Xor | Self::Xor2 => old ^ operand,
            Self::And => old & operand,
            Self::Min if number.less(operand, old) || number.is_nan(old) => operand,
            Self::Max if number.less(old, operand) || number.is_nan(old) => operand,
            Self::Min | Self::Max => old,
            Self::TestAndSet => 1,
            Self::Clear => 0,
        };
        new & number.mask()
    }

    /// Whether the specification lets `new` replace `old`. It leaves a choice of NaNs and of zeros.
    pub fn allows(self, number: Number, old: u64, operand: u64, new: u64) -> bool {
        let usual = self.apply(number, old, operand);
        if new == usual || number.is_nan(new) && number.is_nan(usual) {
            return true;
        }
        let is_zero = |value: u64| value & !number.sign() == 0;
        let signals = |value: u64| number.is_nan(value) && value & number.quiet_bit() == 0;
        number.is_float()
            && matches!(self, Self::Min | Self::Max)
            && (is_zero(old) && is_zero(operand) && new == operand
                || number.is_nan(new) && (signals(old) || signals(operand)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::Ty;

    #[test]
    fn float_minimum_has_only_the_freedom_of_the_extension() {
        let allows = |old, operand, new| Op::Min.allows(Ty::Half.number(64), old, operand, new);
        let (one, minus_zero, quiet, signalling) = (0x3c00, 0x8000, 0x7e00, 0x7d00);
        assert!(allows(0, minus_zero, 0) && allows(0, minus_zero, minus_zero) && !allows(0, 0, minus_zero));
        assert!(allows(quiet, one, one) && !allows(quiet, one, quiet) && !allows(one, quiet, quiet));
        assert!(
            allows(one, signalling, one) && allows(one, signalling, quiet) && !allows(one, signalling, 0)
        );
    }

    #[test]
    fn a_sum_keeps_the_sign_of_zero_and_integers_wrap() {
        assert!(!Op::Add.allows(Ty::Half.number(64), 0x8000, 0x8000, 0));
        assert_eq!(Op::Sub.apply(Ty::Int.number(64), 0, 1), 0xffff_ffff);
    }
}
