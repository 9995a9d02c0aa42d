//! Drawn calls with several literal arguments, long precisions, and text between the conversions.

use super::{
    arm,
    directive::{Directive, Style},
    in_frame, print, rounded,
};
use harness::{prelude::*, types::ScalarTy::*};

params! { struct P { real: ScalarTy = [Half, Float, Double], sample: Sample = Sample::first(3) } }

const CALLS: usize = 8;
const TEXT: &[u8] = b" \t!#$&'()*+,-./09:;<=>@AZ[]^_`adlsvz{}~";

/// A part of a format with one conversion, its argument, and all that it may print.
struct Field {
    format: String,
    argument: String,
    texts: Vec<String>,
}

impl Field {
    fn draw(rng: &mut Rng, real: ScalarTy) -> Self {
        let (ty, conversions, precision, bits, argument) = if rng.chance(0.4) {
            let value = rng.u32();
            (Int, &b"diouxX"[..], None, value.into(), format!("(int){value}u"))
        } else {
            // Exact in its type and in 13 decimals, so that the long precisions need no rounding.
            let most = if real == Half { 1 << 10 } else { 1 << 22 };
            let value = (rng.below(2 * most) as f64 - most as f64) / 64.0;
            let precision = rng.pick(&[None, Some(13), Some(15)]);
            (real, &b"fFeEgGaA"[..], precision, real.nearest(value), format!("({real})({value:?}f)"))
        };
        let style = Style { name: "", flags: "", width: 0, precision };
        let directive = Directive { style, conversion: rng.pick(conversions).into() };
        let [before, after] =
            [(); 2].map(|()| String::from_iter((0..rng.below(4)).map(|_| char::from(rng.pick(TEXT)))));
        let around = |middle: &String| format!("{before}{middle}{after}");
        let format = around(&directive.spelling(ty.vector(1)));
        Self { format, argument, texts: directive.texts(ty, bits).iter().map(around).collect() }
    }
}

/// The source of a case must follow from its name, so the run's seed has no part in this.
fn calls(p: P) -> Vec<Vec<Field>> {
    let mut rng = Rng::for_case(p.sample.0.into(), &p.real.to_string());
    (0..CALLS).map(|_| (0..rng.range(2..=5)).map(|_| Field::draw(&mut rng, p.real)).collect()).collect()
}

fn join(fields: &[Field], separator: &str, part: fn(&Field) -> &str) -> String {
    Vec::from_iter(fields.iter().map(part)).join(separator)
}

fn statement(fields: &[Field]) -> String {
    format!(
        "printf(\"{}\\n\", {});",
        join(fields, "|", |it| &it.format),
        join(fields, ", ", |it| &it.argument)
    )
}

pub fn register(suite: &mut Suite) {
    in_frame::<P>(
        suite,
        "printf_mixed",
        "Each of several integers and real numbers in a call is printed in its place.",
    )
    .needs(|p| Need::scalar(p.real))
    .kernel(|p| arm(&(String::from_iter(calls(p).iter().map(|it| statement(it) + "\n")) + "return 0;"), true))
    .run(|t, p| {
        let (text, _) = print(t, &[0; 16], 1)?;
        t.expect_eq("the number of lines", text.lines().count(), CALLS)?;
        text.lines().zip(calls(p)).try_for_each(|(line, fields)| {
            let got = Vec::from_iter(line.split('|').map(String::from));
            let fits =
                got.len() == fields.len() && got.iter().zip(&fields).all(|(got, it)| it.texts.contains(got));
            let (call, usual) = (statement(&fields), join(&fields, "|", |it| &it.texts[0]));
            rounded(t, t.expect(fits, format_args!("the output: {call} gave {line:?}, not {usual:?}")))
        })
    });
}
