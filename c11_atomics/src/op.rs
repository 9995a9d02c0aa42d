//! The atomic operations, and what each must leave in its object.

use harness::types::ScalarTy;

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
    pub fn apply(self, scalar: ScalarTy, old: u64, operand: u64) -> u64 {
        let new = match self {
            Self::Load => old,
            Self::Init | Self::Store | Self::Exchange | Self::Strong | Self::Weak => operand,
            Self::Add if scalar.is_float() => scalar.nearest(scalar.real(old) + scalar.real(operand)),
            Self::Sub if scalar.is_float() => scalar.nearest(scalar.real(old) - scalar.real(operand)),
            Self::Add => old.wrapping_add(operand),
            Self::Sub => old.wrapping_sub(operand),
            Self::Inc => old.wrapping_add(1),
            Self::Dec => old.wrapping_sub(1),
            Self::Or | Self::OrAnd => old | operand,
            Self::Xor | Self::Xor2 => old ^ operand,
            Self::And => old & operand,
            Self::Min if scalar.less(operand, old) || scalar.is_nan(old) => operand,
            Self::Max if scalar.less(old, operand) || scalar.is_nan(old) => operand,
            Self::Min | Self::Max => old,
            Self::TestAndSet => 1,
            Self::Clear => 0,
        };
        new & scalar.mask()
    }

    /// Whether the specification lets `new` replace `old`. It leaves a choice of NaNs and of zeros.
    pub fn allows(self, scalar: ScalarTy, old: u64, operand: u64, new: u64) -> bool {
        let usual = self.apply(scalar, old, operand);
        if new == usual || scalar.is_nan(new) && scalar.is_nan(usual) {
            return true;
        }
        let is_zero = |value: u64| value & !scalar.sign() == 0;
        let signals = |value: u64| scalar.is_nan(value) && value & scalar.quiet_bit() == 0;
        scalar.is_float()
            && matches!(self, Self::Min | Self::Max)
            && (is_zero(old) && is_zero(operand) && new == operand
                || scalar.is_nan(new) && (signals(old) || signals(operand)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn float_minimum_has_only_the_freedom_of_the_extension() {
        let allows = |old, operand, new| Op::Min.allows(ScalarTy::Half, old, operand, new);
        let (one, minus_zero, quiet, signalling) = (0x3c00, 0x8000, 0x7e00, 0x7d00);
        assert!(allows(0, minus_zero, 0) && allows(0, minus_zero, minus_zero) && !allows(0, 0, minus_zero));
        assert!(allows(quiet, one, one) && !allows(quiet, one, quiet) && !allows(one, quiet, quiet));
        assert!(
            allows(one, signalling, one) && allows(one, signalling, quiet) && !allows(one, signalling, 0)
        );
    }

    #[test]
    fn a_sum_keeps_the_sign_of_zero_and_integers_wrap() {
        assert!(!Op::Add.allows(ScalarTy::Half, 0x8000, 0x8000, 0));
        assert_eq!(Op::Sub.apply(ScalarTy::Int, 0, 1), 0xffff_ffff);
    }
}
