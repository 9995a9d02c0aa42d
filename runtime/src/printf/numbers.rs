//! Integers, floating-point numbers and vectors of them.

use super::{
    arm,
    directive::{Directive, Style},
    in_frame, print, rounded,
};
use crate::table::Row;
use harness::{prelude::*, types::ScalarTy::*};

const WHOLE: [Row<char>; 6] =
    [Row("d", 'd'), Row("i", 'i'), Row("o", 'o'), Row("u", 'u'), Row("x", 'x'), Row("upper_x", 'X')];
const TYPES: [ScalarTy; 7] = [Char, Short, Int, Long, Half, Float, Double];
const REAL: [Row<char>; 8] = [
    Row("f", 'f'),
    Row("upper_f", 'F'),
    Row("e", 'e'),
    Row("upper_e", 'E'),
    Row("g", 'g'),
    Row("upper_g", 'G'),
    Row("a", 'a'),
    Row("upper_a", 'A'),
];

params! { struct Number { conversion: Row<char> = WHOLE.into_iter().chain(REAL), ty: ScalarTy = TYPES, optimized: bool } }
params! { struct Address { conversion: Row<char> = WHOLE, ty: Row<&'static str> = [Row("size_t", "z"), Row("ptrdiff_t", "t")] } }
params! { struct Vector { ty: ScalarTy, width: usize = [2, 3, 4, 8, 16], optimized: bool } }

const fn style(name: &'static str, flags: &'static str, width: usize, precision: Option<usize>) -> Style {
    Style { name, flags, width, precision }
}

const STYLES: [Style; 13] = [
    style("no flags", "", 0, None),
    style("width", "", 14, None),
    style("precision", "", 0, Some(3)),
    style("precision of zero", "", 0, Some(0)),
    style("minus flag", "-", 14, Some(2)),
    style("plus flag", "+", 2, None),
    style("space flag", " ", 0, None),
    style("zero flag", "0", 14, None),
    style("zero flag with a precision", "+0", 14, Some(4)),
    style("overridden flags", "0 -+", 14, None),
    style("alternative form", "#", 0, None),
    style("alternative form with zeros", "#0", 14, None),
    style("alternative form with a precision of zero", "#", 0, Some(0)),
];

/// What a case prints: every value with every directive.
struct Job {
    ty: VectorTy,
    directives: Vec<Directive>,
    optimized: bool,
    /// A type as wide as an address that takes the place of `ty`, with its length modifier.
    address: Option<Row<&'static str>>,
}

impl Job {
    fn scalar(ty: ScalarTy, conversion: char, optimized: bool) -> Self {
        // A narrow argument is promoted, so `%hhx` of a `char` and `%hhi` of a `uchar` must convert it back.
        let is_unsigned = if ty.size() < 4 { "iuX" } else { "ouxX" }.contains(conversion);
        let ty = if is_unsigned && !ty.is_float() { ty.unsigned() } else { ty };
        let styles =
            STYLES.into_iter().filter(|style| !(style.flags.contains('#') && "diu".contains(conversion)));
        Self {
            ty: ty.vector(1),
            directives: styles.map(|style| Directive { style, conversion }).collect(),
            optimized,
            address: None,
        }
    }

    fn vector(Vector { ty, width, optimized }: Vector) -> Self {
        let conversions = if ty.is_float() {
            "fFeEgGaA"
        } else if ty.is_unsigned() {
            "uoxX"
        } else {
            "di"
        };
        let plain = conversions.chars().map(|conversion| Directive { style: STYLES[0], conversion });
        let mut directives = Vec::from_iter(plain);
        let (flag, conversion) = if ty.is_unsigned() {
            ("alternative form", 'x')
        } else {
            ("plus flag", directives[0].conversion)
        };
        let styles =
            STYLES.into_iter().filter(|style| ["minus flag", "zero flag", flag].contains(&style.name));
        directives.extend(styles.map(|style| Directive { style, conversion }));
        Self { ty: ty.vector(width), directives, optimized, address: None }
    }

    fn address(p: Address, bits: u32) -> Self {
        Self {
            address: Some(p.ty),
            ..Self::scalar(if bits == 32 { Int } else { Long }, p.conversion.1, true)
        }
    }

    fn spelling(&self, directive: Directive) -> String {
        let Some(Row(_, length)) = self.address else { return directive.spelling(self.ty) };
        let mut spelling = directive.spelling(Int.vector(1));
        spelling.insert_str(spelling.len() - 1, length);
        spelling
    }

    /// Each line has a letter for its directive, and a last argument that must be found behind the value.
    fn unit(&self) -> Unit {
        let line = |(tag, it): (char, &Directive)| {
            format!("    printf(\"{tag}[{}]%d\\n\", value, i);\n", self.spelling(*it))
        };
        let ty = self.address.map_or(self.ty.to_string(), |address| address.0.into());
        let lines = String::from_iter(('a'..).zip(&self.directives).map(line));
        arm(
            &format!("    {ty} value = ((global const {ty} *)values)[i];\n{lines}    return 0;"),
            self.optimized,
        )
    }

    fn run(&self, t: &Ctx) -> Result<()> {
        let (ty, width, stride) = (self.ty.element(), self.ty.width(), self.ty.stored_width());
        let mut values = values(ty);
        if width > 1 {
            values =
                values.into_iter().filter(|&bits| is_finite(ty, bits)).cycle().take(2 * stride).collect();
        }
        let (text, _) = print(t, &ty.pack(&values), values.len() / stride)?;
        let has_specials = t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_INF_NAN != 0;
        for (nth, &directive) in self.directives.iter().enumerate() {
            let (what, lines) = (self.spelling(directive), lines_of(&text, nth, self.directives.len()));
            let compare_values = |finite: bool, is_lenient: bool| {
                compare::each(&what, values.len() / stride, |index| {
                    let (elements, line) = (&values[index * stride..][..width], lines.get(index));
                    let texts = |&bits: &u64| {
                        let doubtful = directive.doubtful_texts(ty, bits).filter(|_| is_lenient);
                        [directive.texts(ty, bits), doubtful.unwrap_or_default()].concat()
                    };
                    let allowed = Vec::from_iter(elements.iter().map(texts));
                    let fits = line.is_some_and(|line| is_right(line, &allowed));
                    (is_finite(ty, elements[0]) == finite && !fits).then(|| {
                        let usual = Vec::from_iter(allowed.iter().map(|texts| &*texts[0])).join(",");
                        (format!("[{usual}]{index}"), line.unwrap_or(&"no line").to_string())
                    })
                })
            };
            let name = match directive.style.name {
                "no flags" if width > 1 => {
                    format!("conversion {}", directive.conversion.to_ascii_lowercase())
                }
                name => name.into(),
            };
            match compare_values(true, true) {
                Ok(()) => {
                    t.advise("the GNU C library drops these zeros too", t.check(compare_values(true, false)))?
                }
                wrong if ty.is_float() => t.go_on(rounded(t, t.check(wrong).named(name)))?,
                wrong => t.go_on(t.check(wrong).named(name))?,
            }
            if has_specials {
                t.go_on(t.check(compare_values(false, false)).named("infinities and NaNs"))?;
            }
            let verdict = compare::each(&format!("the text before {what}"), lines.len(), |index| {
                (!lines[index].starts_with('[')).then(|| ("[…".into(), lines[index].into()))
            });
            t.go_on(t.check(verdict).named("the text before"))?;
            let verdict = compare::each(&what, lines.len(), |index| {
                let end = format!("]{index}");
                (!lines[index].ends_with(&end)).then(|| (format!("[…{end}"), lines[index].into()))
            });
            t.go_on(t.check(verdict).named("the next argument"))?;
        }
        let (got, right) = (text.lines().count(), self.directives.len() * values.len() / stride);
        t.expect_eq("the number of lines", got, right)
    }
}

/// The lines of the `nth` of `count` directives, without its letter. If a driver drops the letters, their place tells.
fn lines_of(text: &str, nth: usize, count: usize) -> Vec<&str> {
    let tag = char::from(b'a' + nth as u8);
    if !text.contains('[') && !text.starts_with('a') && text.lines().count().is_multiple_of(count) {
        return text.lines().skip(nth).step_by(count).collect();
    }
    text.lines().filter_map(|line| line.strip_prefix(tag)).collect()
}

fn is_finite(ty: ScalarTy, bits: u64) -> bool {
    !ty.is_float() || ty.real(bits).is_finite()
}

/// Whether `line` has one of the texts of each element. The opening bracket has a check of its own.
fn is_right(line: &str, allowed: &[Vec<String>]) -> bool {
    let line = line.strip_prefix('[').unwrap_or(line);
    let fields = Vec::from_iter(line.rsplit_once(']').into_iter().flat_map(|(all, _)| all.split(',')));
    let fits = |(field, texts): (&&str, &Vec<String>)| {
        // A NaN may be followed by anything in brackets.
        let is_nan = |text: &str, word| text.to_lowercase().contains(word);
        texts.iter().any(|text| text == field) || is_nan(field, "nan(") && is_nan(&texts[0], "nan")
    };
    fields.len() == allowed.len() && fields.iter().zip(allowed).all(fits)
}

fn values(ty: ScalarTy) -> Vec<u64> {
    if !ty.is_float() {
        let values =
            [1, 0, 42, u64::MAX, ty.sign(), ty.sign() - 1, 0xfedc_ba98_7654_32ab, 0x0123_4567_089a_0b0c, 100];
        return values.map(|bits| bits & ty.mask()).into();
    }
    // Among them are carries into a new digit, both limits of `%g`, and an exponent of three digits.
    let values = [
        1.0,
        -2.71,
        0.0,
        1234.56,
        0.000_123_456,
        9.9996,
        0.000_07,
        -60_000.0,
        0.3,
        -0.0,
        999_999.7,
        1e10,
        1.5e-200,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    values.map(|value| ty.nearest(value)).into()
}

pub fn register(suite: &mut Suite) {
    for (name, summary, is_real) in [
        ("printf_integer", "An integer is printed as its conversion, flags, width and precision say.", false),
        ("printf_float", "A real number is printed as its conversion, flags, width and precision say.", true),
    ] {
        in_frame::<Number>(suite, name, summary)
            .keep(move |p| {
                p.ty.is_float() == is_real && REAL.iter().any(|row| row.1 == p.conversion.1) == is_real
            })
            .needs(|p| Need::scalar(p.ty))
            .kernel(|p| Job::scalar(p.ty, p.conversion.1, p.optimized).unit())
            .run(|t, p| Job::scalar(p.ty, p.conversion.1, p.optimized).run(t));
    }
    in_frame::<Address>(
        suite,
        "printf_address_integer",
        "The modifiers z and t take every flag and all bits of a value.",
    )
    .needs(|_| Need::opencl_c(3, 1))
    .kernel(|p| Job::address(p, 64).unit())
    .run(|t, p| Job::address(p, t.caps().address_bits).run(t));
    in_frame::<Vector>(suite, "printf_vector", "A vector's elements are printed with commas between them.")
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| Job::vector(p).unit())
        .also_wimpy(|p| p.ty == Ulong && p.width == 16)
        .run(|t, p| Job::vector(p).run(t));
}

#[cfg(test)]
mod tests {
    use super::{is_right, lines_of};

    #[test]
    fn lines_are_found_with_or_without_their_letters() {
        assert_eq!(lines_of("a[1]0\nb[2]0\nb[3]1\n", 1, 2), ["[2]0", "[3]1"]);
        assert_eq!(lines_of("1]0\n2]0\nb]1\n4]1\n", 1, 2), ["2]0", "4]1"]);
    }

    #[test]
    fn a_line_needs_every_element() {
        let allowed = [vec!["1".into()], vec!["nan".into()]];
        assert!(is_right("[1,nan]3", &allowed) && is_right("1,nan(0x1)]3", &allowed));
        assert!(["1,nan", "1]3", "2,nan]3", ""].iter().all(|line| !is_right(line, &allowed)));
    }
}
