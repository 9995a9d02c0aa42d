//! The names of cases: `AREA.TEST`, then `.key=value` per parameter.

/// A case's name, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CaseName<'a> {
    pub area: &'a str,
    pub test: &'a str,
    params: &'a str,
}

impl<'a> CaseName<'a> {
    pub fn parse(name: &'a str) -> Self {
        let mut parts = name.splitn(3, '.');
        let mut next = || parts.next().unwrap_or_default();
        Self { area: next(), test: next(), params: next() }
    }

    /// The keys and values, in order.
    pub fn params(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.params.split('.').filter_map(|param| param.split_once('='))
    }
}

/// `AREA.TEST`: a name up to its second dot.
pub fn test_of(name: &str) -> &str {
    name.match_indices('.').nth(1).map_or(name, |(end, _)| &name[..end])
}

/// Whether `text` may be a test's name, a key or a value.
pub fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
