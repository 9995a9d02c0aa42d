//! Values and lines as C text.

use harness::types::ScalarTy;

const WIDTH: usize = 120;
/// From this many equal elements on, an array gives them as a range.
const RUN: usize = 16;

/// A C string. A `?` could begin a trigraph.
pub fn literal(text: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\?".contains(&byte);
    let escape = |byte: u8| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", String::from_iter(text.bytes().map(escape)))
}

/// A size, a count or a handful of bits.
pub fn number(number: u64) -> String {
    match u64::MAX - number {
        0 => "SIZE_MAX".into(),
        below @ ..0x10_0000 => format!("SIZE_MAX - {below}"),
        _ if number > i32::MAX as u64 => format!("{number:#x}"),
        _ => number.to_string(),
    }
}

/// A constant with exactly these bits.
pub fn element(ty: ScalarTy, bits: u64) -> String {
    if !ty.is_float() {
        return match ty.wrap(bits.into()) {
            value if value == i64::MIN.into() => "CL_LONG_MIN".into(),
            value if value > i64::MAX.into() => format!("{value}u"),
            value => value.to_string(),
        };
    }
    let (real, suffix) = (ty.real(bits), if ty == ScalarTy::Float { "f" } else { "" });
    let sign = if bits & ty.sign() != 0 { "-" } else { "" };
    if ty == ScalarTy::Half {
        format!("{bits:#06x} /* {:?} */", real as f32)
    } else if real.is_nan() {
        let kind = if bits & ty.quiet_bit() == 0 { "nans" } else { "nan" };
        format!("{sign}__builtin_{kind}{suffix}(\"{:#x}\")", bits & (ty.quiet_bit() - 1))
    } else if real.is_infinite() {
        format!("{sign}__builtin_inf{suffix}()")
    } else {
        ty.show(&ty.pack(&[bits])) + suffix
    }
}

/// The items of an array's initializer.
pub fn elements(ty: ScalarTy, bytes: &[u8]) -> Vec<String> {
    let mut items = Vec::new();
    let mut first = 0;
    for run in ty.unpack(bytes).chunk_by(|a, b| a == b) {
        let value = element(ty, run[0]);
        match run.len() {
            ..RUN => items.extend(vec![value; run.len()]),
            count => items.push(format!("[{first} ... {}] = {value}", first + count - 1)),
        }
        first += run.len();
    }
    items
}

/// `items` with commas between `open` and `close`, in as many lines as it takes.
pub fn wrapped(open: &str, items: &[String], close: &str) -> String {
    let (mut text, mut line_start) = (open.to_owned(), 0);
    for (index, item) in items.iter().enumerate() {
        if index > 0 && text.len() - line_start + item.len() + 10 > WIDTH {
            line_start = text.len() + 2;
            text += ",\n    ";
        } else if index > 0 {
            text += ", ";
        }
        text += item;
    }
    text + close
}

#[cfg(test)]
mod tests {
    use super::{ScalarTy::*, *};

    #[test]
    fn a_drivers_text_stays_a_string() {
        assert_eq!(literal("a\"\\\n??/\u{e9}1"), r#""a\042\134\012\077\077/\303\2511""#);
    }

    #[test]
    fn a_float_is_written_as_a_float_and_keeps_its_bits() {
        let floats = [0xc000_0000, 0x8000_0000, 1, 0xff80_0000, 0x7fc0_0005, 0x7f80_0005];
        assert_eq!(
            floats.map(|bits| element(Float, bits)).join(" "),
            r#"-2.0f -0.0f 1e-45f -__builtin_inff() __builtin_nanf("0x5") __builtin_nansf("0x5")"#
        );
        assert_eq!([element(Half, 0xbc00), element(Char, 0xff)], ["0xbc00 /* -1.0 */", "-1"]);
    }

    #[test]
    fn a_run_becomes_a_range_in_its_place() {
        assert_eq!(
            elements(Uchar, &[&[1, 1], &[7; 20][..], &[2]].concat()),
            ["1", "1", "[2 ... 21] = 7", "2"]
        );
    }
}
