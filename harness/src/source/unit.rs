//! The kernel source of a case, and how many of them become one program.

use crate::{
    cl::Source,
    device::{Caps, Version},
    types::ScalarTy,
};
use std::{
    borrow::Cow,
    fmt::{Display, Write},
    hash::{DefaultHasher, Hash, Hasher},
};

/// Source text with the macros that it is compiled under.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Text {
    source: Cow<'static, str>,
    defines: Vec<(&'static str, String)>,
}

/// What all units of one program have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Shared {
    extensions: Vec<&'static str>,
    defines: Vec<(&'static str, String)>,
    headers: Vec<&'static str>,
    frame: Option<&'static str>,
    options: Vec<&'static str>,
    opencl_c_1_2: bool,
}

/// The kernel source of one case.
///
/// Every name at file scope is written `SYM(name)`, so that units can share a program. The usual entry point
/// is `kernel void SYM(test)(…)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    text: Text,
    shared: Shared,
}

impl Unit {
    /// A unit with kernels of its own.
    pub fn new(source: impl Into<Cow<'static, str>>) -> Self {
        Self { text: Text { source: source.into(), defines: Vec::new() }, shared: Shared::default() }
    }

    /// Makes this unit an arm: plain functions that the kernels of `frame` call from a `switch`. That is the
    /// cheapest way to compile thousands of small cases.
    ///
    /// The frame comes once, after all arms. Each of its kernels takes `uint arm` first, which the harness
    /// sets. `EACH_ARM(X)` expands to `X(index)` per arm, and `ARM(index, name)` is that arm's `SYM(name)`.
    pub fn in_frame(mut self, frame: &'static str) -> Self {
        self.shared.frame = Some(frame);
        self
    }

    /// `#define name value`, for this unit alone. `name` may have a parameter list.
    pub fn define(mut self, name: &'static str, value: impl Display) -> Self {
        self.text.defines.push((name, value.to_string()));
        self
    }

    /// A macro that is 1 or 0, for `#if`.
    pub fn flag(self, name: &'static str, on: bool) -> Self {
        self.define(name, u8::from(on))
    }

    /// A macro for the whole program, headers and frame included. Units that differ in one never share a batch.
    pub fn define_shared(mut self, name: &'static str, value: impl Display) -> Self {
        self.shared.defines.push((name, value.to_string()));
        self
    }

    /// Source that comes once, before all units.
    pub fn header(mut self, source: &'static str) -> Self {
        self.shared.headers.push(source);
        self
    }

    /// Enables an extension by pragma, where the device lists it.
    pub fn extension(mut self, name: &'static str) -> Self {
        self.shared.extensions.push(name);
        self
    }

    /// Enables every optional scalar type that the device has, so that units of all types can share a program.
    pub fn with_all_types(self) -> Self {
        ScalarTy::ALL.iter().filter_map(|ty| ty.extension()).fold(self, Self::extension)
    }

    /// A build option.
    pub fn option(mut self, option: &'static str) -> Self {
        self.shared.options.push(option);
        self
    }

    /// Builds as OpenCL C 1.2 instead of the device's newest version.
    pub fn opencl_c_1_2(mut self) -> Self {
        self.shared.opencl_c_1_2 = true;
        self
    }

    pub(crate) fn is_arm(&self) -> bool {
        self.shared.frame.is_some()
    }

    /// Equal for units that can share a program.
    pub(crate) fn batch_key(&self) -> u64 {
        hash(&self.shared)
    }

    /// Equal for units of one batch that are the same, and so need compiling only once.
    pub(crate) fn identity(&self) -> u64 {
        hash(&self.text)
    }

    /// The program of this unit alone.
    pub fn source(&self, caps: &Caps) -> Source {
        compose(&[self], caps)
    }
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What `SYM(name)` means in unit `index` of `count`.
pub(crate) fn symbol(name: &str, index: usize, count: usize) -> String {
    if count == 1 { name.into() } else { format!("{name}_u{index}") }
}

/// The `-cl-std` option for `version`; there is none for 1.0.
pub fn std_option(version: Version) -> String {
    if version > Version(1, 0) { format!("-cl-std=CL{version}") } else { String::new() }
}

/// Joins units with one batch key into a program.
pub(crate) fn compose(units: &[&Unit], caps: &Caps) -> Source {
    let shared = &units[0].shared;
    let mut text = String::new();
    let mut line = |line: std::fmt::Arguments| writeln!(text, "{line}").expect("a String takes any text");
    for name in shared.extensions.iter().filter(|name| caps.has_extension(name)) {
        line(format_args!("#pragma OPENCL EXTENSION {name} : enable"));
    }
    for (name, value) in &shared.defines {
        line(format_args!("#define {name} {value}"));
    }
    for header in &shared.headers {
        line(format_args!("{header}"));
    }
    let alone = units.len() == 1;
    for (index, Unit { text: unit, .. }) in units.iter().enumerate() {
        if unit.source.contains("SYM(") {
            let suffix = if alone { String::new() } else { format!("##_u{index}") };
            line(format_args!("#define SYM(name) name{suffix}"));
        }
        for (name, value) in &unit.defines {
            line(format_args!("#define {name} {value}"));
        }
        line(format_args!("{}", unit.source));
        if !alone || shared.frame.is_some() {
            let own = unit.source.lines().filter_map(|line| line.trim_start().strip_prefix("#define "));
            for definition in unit.defines.iter().map(|&(name, _)| name).chain(own).chain(["SYM"]) {
                line(format_args!("#undef {}", definition.split([' ', '(']).next().unwrap_or_default()));
            }
        }
    }
    if let Some(frame) = shared.frame {
        let arms = Vec::from_iter((0..units.len()).map(|index| format!("X({index})"))).join(" ");
        let arm = if alone { "name" } else { "name##_u##index" };
        line(format_args!("#define EACH_ARM(X) {arms}\n#define ARM(index, name) {arm}\n{frame}"));
    }
    let version = if shared.opencl_c_1_2 { caps.opencl_c.min(Version(1, 2)) } else { caps.opencl_c };
    let options = [std_option(version), shared.options.join(" ")].join(" ").trim().into();
    Source { text, options }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macros_of_one_unit_do_not_reach_the_next() {
        let unit = |n| Unit::new("#define TWICE(x) 2 * x\nint SYM(f)();").define("N(a)", n);
        let caps = Caps { opencl_c: Version(3, 0), ..Caps::default() };
        let source = compose(&[&unit(1), &unit(2)], &caps);
        assert!(source.text.contains("#undef N\n#undef TWICE\n#undef SYM\n#define SYM(name) name##_u1\n"));
        assert_eq!(source.options, "-cl-std=CL3.0");
        assert_eq!(unit(1).opencl_c_1_2().option("-w").source(&caps).options, "-cl-std=CL1.2 -w");
    }

    #[test]
    fn only_the_types_that_the_device_lists_are_enabled() {
        let caps = Caps { extensions: ["cl_khr_fp64".into()].into(), ..Caps::default() };
        let text = Unit::new("").with_all_types().source(&caps).text;
        assert_eq!(text.trim(), "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    }

    #[test]
    fn only_what_is_shared_splits_batches() {
        let unit = || Unit::new("");
        assert_eq!(unit().define("A", 1).batch_key(), unit().batch_key());
        assert_ne!(unit().define("A", 1).identity(), unit().identity());
        assert_ne!(unit().extension("cl_x").batch_key(), unit().batch_key());
    }
}
