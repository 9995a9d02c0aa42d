//! Conversions, casts and reinterpretation.

use super::{
    WIDTHS,
    call::{Call, Round},
    integer::saturate,
    overloads,
    rounding::Rounding,
    value::{Allowed, Lanes, Promises, any},
};
use crate::language::plain;
use harness::{device::Version, prelude::*};

params! { struct Convert { to: ScalarTy, saturated: bool, rounding: Rounding, from: ScalarTy, width: usize = WIDTHS } }
params! { struct Cast { to: ScalarTy, from: ScalarTy } }
params! { struct AsType { to: ScalarTy, to_width: usize = WIDTHS, from: ScalarTy, width: usize = WIDTHS } }

impl Convert {
    fn call(self) -> Call {
        let to = self.to.vector(self.width);
        let name =
            format!("convert_{to}{}{}", if self.saturated { "_sat" } else { "" }, self.rounding.suffix());
        Call::new(&name, &[self.from.vector(self.width)], Some(to))
    }

    /// The operand's `index`th value. Its result is defined: out of range only with saturation or modulo 2^n.
    fn operand(self, rng: &mut Rng, index: usize, with_nan: bool) -> u64 {
        let (from, to) = (self.from, self.to);
        if from.is_float() && !to.is_float() {
            let huge = if from == ScalarTy::Half { 60_000.0 } else { 1e30 };
            let large = (0.7 * to.exact_max() as f64).min(huge);
            // The first three tell the four roundings apart.
            let real = [2.5, -1.75, 3.5, huge, -huge, f64::NAN, large, -large, 0.25, -6.5, 41.0][index % 11];
            let fits = (*to.exact_range().start() as f64..to.exact_max() as f64).contains(&real);
            let is_defined = fits || self.saturated && (with_nan || !real.is_nan());
            return from.nearest(if is_defined { real } else { large / (index % 3 + 1) as f64 });
        }
        let bits = any(rng, from);
        if from.is_float() {
            return bits;
        }
        let number = from.wrap(bits.into());
        match to {
            ScalarTy::Half => (number % 60_000) as u64,
            _ if to.is_float() || to.is_unsigned() || self.saturated => bits,
            _ => (number % (to.exact_max() + 1)) as u64,
        }
    }

    fn run(self, t: &Ctx, call: &Call) -> Result<()> {
        let (source, target) = (Promises::of(t, self.from), Promises::of(t, self.to));
        // An embedded device whose floats round toward zero may do so in every conversion.
        let to_nearest = target.rounds_to_nearest && Promises::of(t, ScalarTy::Float).rounds_to_nearest;
        // Before OpenCL 3.1 a NaN only "should" saturate to zero.
        let (width, with_nan) = (self.width, source.infinities_and_nans && t.caps().version >= Version(3, 1));
        call.run(t, |rng, round| {
            let from =
                Lanes::array(self.from, width, |lane| self.operand(rng, round * width + lane, with_nan));
            let convert = |lane| {
                if self.to.is_float() {
                    return self.rounding.real(&from, lane, self.to, to_nearest);
                }
                let number = if from.ty.is_float() {
                    self.rounding.whole(from.real(lane)) as i128
                } else {
                    from.whole(lane)
                };
                Allowed::Bits(if self.saturated { saturate(self.to, number) } else { number } as u64)
            };
            Round { result: (0..width).map(convert).collect(), operands: vec![from], memory: None }
        })
    }
}

impl Cast {
    fn call(self) -> Call {
        Call::new(&format!("({})", self.to), &[self.from.vector(1)], Some(self.to.vector(1)))
    }
}

impl AsType {
    fn call(self) -> Call {
        let to = self.to.vector(self.to_width);
        let is_defined = self.width == self.to_width || (self.width, self.to_width) == (4, 3);
        Call::new(&format!("as_{to}"), &[self.from.vector(self.width)], Some(to))
            .left_open((!is_defined).then_some("between two widths the implementation defines the result"))
    }

    /// The result has the operand's bytes, as far as it has any.
    fn round(self, rng: &mut Rng) -> Round {
        let shape = |byte: u8| if self.from.is_float() || self.to.is_float() { plain(byte) } else { byte };
        let bytes = Vec::from_iter(rng.vec::<u8>(self.width * self.from.size()).into_iter().map(shape));
        let whole = self.to.unpack(&bytes[..bytes.len() / self.to.size() * self.to.size()]);
        let result = whole.into_iter().take(self.to_width).map(Allowed::Bits).collect();
        Round {
            operands: vec![Lanes { ty: self.from, bits: self.from.unpack(&bytes) }],
            result,
            memory: None,
        }
    }
}

pub fn register(suite: &mut Suite) {
    overloads(
        suite,
        "convert",
        "Each conversion builds, rounds and saturates as its name says.",
        Convert::call,
    )
    .spec("OpenCL_C#explicit-conversions")
    .keep(|p| !(p.saturated && p.to.is_float()))
    .also_wimpy(|p| (p.from, p.width, p.rounding) == (ScalarTy::Float, 4, Rounding::Default))
    .run(|t, p| p.run(t, &p.call()));
    overloads(suite, "cast", "A cast between scalars converts with the default rounding.", Cast::call)
        .spec("OpenCL_C#conversions-and-type-casting")
        .run(|t, p| {
            Convert { to: p.to, saturated: false, rounding: Rounding::Default, from: p.from, width: 1 }
                .run(t, &p.call())
        });
    overloads(
        suite,
        "as_type",
        "Each reinterpretation between types of one size builds and keeps the bits.",
        AsType::call,
    )
    .spec("OpenCL_C#reinterpreting-types-using-as_type-and-as_typen")
    .keep(|p| p.from.vector(p.width).size() == p.to.vector(p.to_width).size())
    .run(|t, p| p.call().run(t, |rng, _| p.round(rng)));
}
