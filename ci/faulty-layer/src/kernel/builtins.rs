//! The signatures of the built-in functions that faults wrap.

/// How the calls of some built-in functions are taken apart.
#[derive(Clone, Copy)]
pub struct Signature {
    /// The leading parameters. The argument for `x` is `$x_`, and `locals` evaluates it once, as `$x`.
    pub operands: &'static [&'static str],
    /// Declares the operands, and `$T`, the type of the value.
    pub locals: &'static str,
    /// For each form, the suffix of its name and the parameters after the operands. Their arguments
    /// are repeated as written, so that constants stay constants.
    pub forms: &'static [(&'static str, &'static [&'static str])],
}

const PLAIN: &[(&str, &[&str])] = &[("", &[])];
const ORDERED: &[(&str, &[&str])] =
    &[("", &[]), ("_explicit", &["order"]), ("_explicit", &["order", "scope"])];

/// `atomic_store`, `atomic_exchange` and `atomic_fetch_*`.
pub const WRITE: Signature = Signature {
    operands: &["p", "v"],
    locals: "__typeof__(($p_) + 0) $p = $p_; typedef __typeof__(CLV_LOAD($p)) $T; $T $v = $v_;",
    forms: ORDERED,
};

pub const INIT: Signature = Signature { forms: PLAIN, ..WRITE };

pub const LOAD: Signature = Signature {
    operands: &["p"],
    locals: "__typeof__(($p_) + 0) $p = $p_; typedef __typeof__(CLV_LOAD($p)) $T;",
    forms: ORDERED,
};

pub const FLAG: Signature = Signature { locals: "__typeof__(($p_) + 0) $p = $p_;", ..LOAD };

/// `atomic_compare_exchange_*`; `$e` points to the expected value.
pub const COMPARE: Signature = Signature {
    operands: &["p", "e", "v"],
    locals: "__typeof__(($p_) + 0) $p = $p_; __typeof__(($e_) + 0) $e = $e_; \
             typedef __typeof__(CLV_LOAD($p)) $T; $T $v = $v_;",
    forms: &[("", &[]), ("_explicit", &["order", "failure"]), ("_explicit", &["order", "failure", "scope"])],
};

/// The OpenCL 1.x atomic functions with one value.
pub const LEGACY: Signature = Signature {
    operands: &["p", "v"],
    locals: "__typeof__(($p_) + 0) $p = $p_; typedef __typeof__($self($p, $v_)) $T; $T $v = $v_;",
    forms: PLAIN,
};

/// `atomic_inc` and `atomic_dec`.
pub const LEGACY_STEP: Signature = Signature {
    operands: &["p"],
    locals: "__typeof__(($p_) + 0) $p = $p_; typedef __typeof__($self($p)) $T;",
    forms: PLAIN,
};

/// `atomic_cmpxchg`; `$e` is the expected value.
pub const LEGACY_COMPARE: Signature = Signature {
    operands: &["p", "e", "v"],
    locals: "__typeof__(($p_) + 0) $p = $p_; typedef __typeof__($self($p, $e_, $v_)) $T; $T $e = $e_, $v = $v_;",
    forms: PLAIN,
};

pub const FENCE: Signature =
    Signature { operands: &[], locals: "", forms: &[("", &["flags", "order", "scope"])] };

pub const BARRIER: Signature = Signature { forms: &[("", &["flags"]), ("", &["flags", "scope"])], ..FENCE };

/// Reductions, scans and votes.
pub const COLLECTIVE: Signature =
    Signature { operands: &["v"], locals: "typedef __typeof__($self($v_)) $T; $T $v = $v_;", forms: PLAIN };

/// Broadcasts from the work-item `$x`, `$y`, `$z`.
pub const BROADCAST: Signature = Signature {
    operands: &["v"],
    locals: "typedef __typeof__($self($v_ $rest)) $T; $T $v = $v_;",
    forms: &[("", &["x"]), ("", &["x", "y"]), ("", &["x", "y", "z"])],
};

/// Work-item functions of a dimension, `$d`.
pub const DIMENSION: Signature = Signature { operands: &["d"], locals: "uint $d = $d_;", forms: PLAIN };

pub const NO_ARGUMENTS: Signature = Signature { operands: &[], locals: "", forms: PLAIN };

/// Functions whose arguments `$x`, `$y` and `$z` cannot be copied, such as images. A fault must use
/// each at most once on any path, unless it is an image.
pub const OPAQUE: Signature = Signature {
    operands: &[],
    locals: "",
    forms: &[("", &["x"]), ("", &["x", "y"]), ("", &["x", "y", "z"])],
};

/// Functions of the values `$a`, `$b` and `$c`, which keep their types. An array becomes a pointer.
pub const ONE: Signature = Signature { operands: &["a"], locals: "CLV_LET($a, $a_);", forms: PLAIN };

pub const TWO: Signature =
    Signature { operands: &["a", "b"], locals: "CLV_LET($a, $a_); CLV_LET($b, $b_);", forms: PLAIN };

pub const THREE: Signature = Signature {
    operands: &["a", "b", "c"],
    locals: "CLV_LET($a, $a_); CLV_LET($b, $b_); CLV_LET($c, $c_);",
    forms: PLAIN,
};
