//! `case.h`: all that `repro.c` needs to know of one case.

use super::Subject;
use harness::{
    base::spec_url,
    cl::Source,
    device::DeviceId,
    results::TestInfo,
    source::{Recipe, Slot},
    types::ScalarTy,
};

pub struct About<'a> {
    pub case: &'a str,
    pub test: &'a TestInfo,
    pub device: &'a DeviceId,
}

pub fn text(about: &About, source: &Source, subject: &Subject) -> String {
    let strings = [
        ("CASE", about.case),
        ("CLAIM", &about.test.description),
        ("CLAUSE", &spec_url(&about.test.spec)),
        ("SEEN_ON_DEVICE", &about.device.name),
        ("SEEN_ON_DRIVER", &about.device.driver_version),
        ("BUILD_OPTIONS", &source.options),
    ];
    let defines =
        String::from_iter(strings.map(|(name, text)| format!("#define {name} {}\n", literal(text))));
    let launch = match subject {
        Subject::Build(_) => "/* No KERNEL: the build itself is at fault. */\n".into(),
        Subject::Launch(recipe) => launch(recipe),
    };
    format!("/* The case that repro.c runs. Values are given by their bits. */\n{defines}\n{launch}")
}

/// A C string. A `?` could begin a trigraph.
fn literal(text: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\?".contains(&byte);
    let escape = |byte: u8| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", String::from_iter(text.bytes().map(escape)))
}

fn launch(Recipe { kernel, range, slots, .. }: &Recipe) -> String {
    let sizes = |sizes: Option<[usize; 3]>| match sizes {
        Some(sizes) => format!(
            "(size_t[]){{{}}}",
            Vec::from_iter(sizes[..range.dims].iter().map(usize::to_string)).join(", ")
        ),
        None => "NULL".into(),
    };
    let (mut arrays, mut args) = (String::new(), String::new());
    for (index, slot) in slots.iter().enumerate() {
        let mut declare = |role: &str, ty: ScalarTy, bytes: &[u8]| {
            let name = format!("arg{index}_{role}");
            arrays += &array(&name, ty, bytes);
            name
        };
        let fields = match slot {
            Slot::Local { bytes } => format!("LOCAL, {bytes}, 0, NULL, NULL, NULL"),
            Slot::Value { ty, bytes } => {
                format!("VALUE, {}, 0, NULL, {}, NULL", bytes.len(), declare("value", *ty, bytes))
            }
            Slot::Buffer { what, ty, before, after } => {
                let first = declare("before", *ty, before);
                let last = if before == after { first.clone() } else { declare("after", *ty, after) };
                format!("BUFFER, {}, {}, {}, {first}, {last}", before.len(), ty.size(), literal(what))
            }
        };
        args += &format!("    {{{fields}}},\n");
    }
    format!(
        "#define KERNEL {}\n#define DIMENSIONS {}\n#define GLOBAL_OFFSET {}\n#define GLOBAL_SIZE {}\n#define LOCAL_SIZE {}\n\n\
         {arrays}\nstatic const struct arg args[] = {{\n{args}    {{END, 0, 0, NULL, NULL, NULL}},\n}};\n",
        literal(kernel),
        range.dims,
        sizes(range.offset),
        sizes(Some(range.global)),
        sizes(range.local),
    )
}

fn array(name: &str, ty: ScalarTy, bytes: &[u8]) -> String {
    let bits = ty.unsigned();
    let row =
        |row: &[u8]| String::from_iter(row.chunks(ty.size()).map(|value| format!(" {}u,", bits.show(value))));
    let rows = String::from_iter(bytes.chunks(8 * ty.size()).map(|values| format!("   {}\n", row(values))));
    format!("static const cl_{bits} {name}[] = {{ /* {ty} */\n{rows}}};\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drivers_text_stays_a_string() {
        assert_eq!(literal("a\"\\\n??/\u{e9}1"), r#""a\042\134\012\077\077/\303\2511""#);
    }
}
