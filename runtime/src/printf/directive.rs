//! What a conversion specification may print for a number.

use harness::prelude::*;

/// The flags, width and precision of a conversion specification. A width of 0 is none.
#[derive(Clone, Copy)]
pub struct Style {
    /// The name of its finding.
    pub name: &'static str,
    pub flags: &'static str,
    pub width: usize,
    pub precision: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Directive {
    pub style: Style,
    pub conversion: char,
}

impl Directive {
    /// The specification as a kernel writes it.
    pub fn spelling(self, ty: VectorTy) -> String {
        let Style { flags, width, precision, .. } = self.style;
        let (element, is_vector) = (ty.element(), ty.width() > 1);
        let length = match element.size() {
            _ if element.is_float() && !is_vector => "",
            1 => "hh",
            2 => "h",
            4 if is_vector => "hl",
            4 => "",
            _ => "l",
        };
        let width = if width > 0 { width.to_string() } else { String::new() };
        let precision = precision.map(|digits| format!(".{digits}")).unwrap_or_default();
        let vector = if is_vector { format!("v{}", ty.width()) } else { String::new() };
        format!("%{flags}{width}{precision}{vector}{length}{}", self.conversion)
    }

    /// Every text that is right for a value with these bits, the usual one first.
    pub fn texts(self, ty: ScalarTy, bits: u64) -> Vec<String> {
        let texts = if ty.is_float() { self.real(ty.real(bits)) } else { vec![self.whole(ty, bits)] };
        let is_upper = self.conversion.is_ascii_uppercase();
        texts.into_iter().map(|text| if is_upper { text.to_uppercase() } else { text }).collect()
    }

    /// What nearly every driver prints, against the specification: no zeros where `%#g` rounds up to 1e+06.
    pub fn doubtful_texts(self, ty: ScalarTy, bits: u64) -> Option<Vec<String>> {
        let keeps_zeros = self.conversion.eq_ignore_ascii_case(&'g') && self.has('#');
        (keeps_zeros && self.style.precision.is_none() && (999_999.5..1e6).contains(&ty.real(bits).abs()))
            .then(|| Self { style: Style { precision: Some(0), ..self.style }, ..self }.texts(ty, bits))
    }

    fn has(self, flag: char) -> bool {
        self.style.flags.contains(flag)
    }

    fn sign(self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has('+') => "+",
            () if self.has(' ') => " ",
            () => "",
        }
    }

    fn pad(self, head: &str, digits: &str, takes_zeros: bool) -> String {
        let gap = self.style.width.saturating_sub(head.len() + digits.len());
        match () {
            () if self.has('-') => format!("{head}{digits}{}", " ".repeat(gap)),
            () if self.has('0') && takes_zeros => format!("{head}{}{digits}", "0".repeat(gap)),
            () => format!("{}{head}{digits}", " ".repeat(gap)),
        }
    }

    fn whole(self, ty: ScalarTy, bits: u64) -> String {
        let is_signed = matches!(self.conversion, 'd' | 'i');
        let number = if is_signed { ty.signed() } else { ty.unsigned() }.wrap(bits.into());
        let digits = match self.conversion {
            _ if number == 0 => String::new(),
            'o' => format!("{number:o}"),
            'x' | 'X' => format!("{number:x}"),
            _ => number.abs().to_string(),
        };
        let digits = format!("{digits:0>least$}", least = self.style.precision.unwrap_or(1));
        let head = match self.conversion {
            _ if is_signed => self.sign(number < 0),
            'o' if self.has('#') && !digits.starts_with('0') => "0",
            'x' | 'X' if self.has('#') && number != 0 => "0x",
            _ => "",
        };
        self.pad(head, &digits, self.style.precision.is_none())
    }

    fn real(self, value: f64) -> Vec<String> {
        let (sign, size) = (self.sign(value.is_sign_negative()), value.abs());
        if value.is_nan() {
            return [false, true].map(|is_negative| self.pad(self.sign(is_negative), "nan", false)).into();
        }
        if value.is_infinite() {
            return ["inf", "infinity"].map(|word| self.pad(sign, word, false)).into();
        }
        // A tie may be rounded either way.
        let near = if size == 0.0 { vec![size] } else { vec![size, size.next_up(), size.next_down()] };
        if self.conversion.eq_ignore_ascii_case(&'a') {
            let head = format!("{sign}0x");
            return self.hexadecimal(size).iter().map(|digits| self.pad(&head, digits, true)).collect();
        }
        near.into_iter().map(|size| self.pad(sign, &self.decimal(size), true)).collect()
    }

    fn decimal(self, size: f64) -> String {
        let precision = self.style.precision.unwrap_or(6);
        let scientific = |digits: usize| {
            let text = format!("{size:.digits$e}");
            let (mantissa, exponent) = text.split_once('e').expect("the format has an exponent");
            (mantissa.to_owned(), Some(exponent.parse::<i32>().expect("an exponent is a number")))
        };
        let conversion = self.conversion.to_ascii_lowercase();
        let (mut digits, exponent) = match (conversion, precision.max(1) as i32) {
            ('f', _) => (format!("{size:.precision$}"), None),
            ('e', _) => scientific(precision),
            (_, figures) => match scientific(figures as usize - 1) {
                (_, Some(power)) if (-4..figures).contains(&power) => {
                    (format!("{size:.*}", (figures - 1 - power) as usize), None)
                }
                other => other,
            },
        };
        if self.has('#') && !digits.contains('.') {
            digits.push('.');
        } else if conversion == 'g' && !self.has('#') && digits.contains('.') {
            digits = digits.trim_end_matches('0').trim_end_matches('.').into();
        }
        digits + &exponent.map(|power| format!("e{power:+03}")).unwrap_or_default()
    }

    /// The first digit may be any but 0, and without a precision any number of digits that is exact will do.
    fn hexadecimal(self, size: f64) -> Vec<String> {
        let precisions = self.style.precision.map_or(0..=15, |digits| digits..=digits);
        let mut texts = Vec::new();
        for digits in precisions {
            // The value in units of the last digit, and the exponent, with `spare` more bits in the first digit.
            let scale = |size: f64, spare: i32| {
                let power = if size == 0.0 { 0 } else { (size.to_bits() >> 52) as i32 - 1023 - spare };
                (size / 2_f64.powi(power) * 16_f64.powi(digits as i32), power)
            };
            let round = |spare| {
                let (units, power) = scale(size, spare);
                [units.round_ties_even(), units.round()]
                    .map(|units| units / 16_f64.powi(digits as i32) * 2_f64.powi(power))
            };
            let rounded =
                (0..4).flat_map(round).filter(|&near| self.style.precision.is_some() || near == size);
            for (units, power) in rounded.flat_map(|near| (0..4).map(move |spare| scale(near, spare))) {
                if units.fract() == 0.0 {
                    let all = format!("{:0len$x}", units as u64, len = digits + 1);
                    let point = if digits > 0 || self.has('#') { "." } else { "" };
                    texts.push(format!("{}{point}{}p{power:+}", &all[..1], &all[1..]));
                }
            }
        }
        texts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn directive(flags: &'static str, width: usize, precision: Option<usize>, conversion: char) -> Directive {
        Directive { style: Style { name: "", flags, width, precision }, conversion }
    }

    #[test]
    fn integers_follow_their_flags() {
        let text = |it: Directive, bits| it.texts(ScalarTy::Char, bits).remove(0);
        assert_eq!(text(directive("+0", 6, None, 'd'), 0xfb), "-00005");
        assert_eq!(text(directive("#0", 8, Some(3), 'X'), 0xfb), "   0X0FB");
        assert_eq!(
            [directive("#", 0, Some(0), 'o'), directive("", 0, Some(0), 'u')].map(|it| text(it, 0)),
            ["0", ""]
        );
        assert_eq!(directive("-", 4, Some(2), 'x').spelling(ScalarTy::Uint.vector(3)), "%-4.2v3hlx");
    }

    #[test]
    fn reals_may_differ_only_in_ties_and_in_the_first_hexadecimal_digit() {
        let allows = |it: Directive, value: f64, text: &str| it.real(value).contains(&text.into());
        let (general, hex) = (directive("", 0, None, 'g'), directive("", 0, None, 'a'));
        assert!(
            allows(general, 999_999.7, "1e+06")
                && allows(general, 0.0001, "0.0001")
                && !allows(general, 1.0, "1.0")
        );
        assert!(["2", "3"].iter().all(|text| allows(directive("", 0, Some(0), 'f'), 2.5, text)));
        assert!(["0x1.8p+1", "0xcp-2", "0x1.800p+1"].iter().all(|text| allows(hex, 3.0, text)));
        assert!(!allows(hex, 3.0, "0x2p+1") && !allows(directive("0", 5, None, 'f'), f64::INFINITY, "00inf"));
    }
}
