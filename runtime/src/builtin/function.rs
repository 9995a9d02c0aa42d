//! A row of a table of functions, and the overloads, operands and results that follow from it.

use super::{
    call::{Build, Call, Round, Space},
    value::{Allowed, Lanes, Promises, any},
};
use harness::{base::Label, prelude::*, types::ScalarTy::*};
use std::borrow::Cow;

const CONSTANT: &str = "constant";
const LITERAL: f64 = 7.0;

/// Where an operand's lanes come from.
#[derive(Clone, Copy, Debug)]
pub enum Draw {
    Any,
    /// Whole numbers, or for a floating-point type eighths other than zero, which every such type holds exactly.
    Between(f64, f64),
    /// These values in turn.
    List(&'static [f64]),
    /// In turn no lane is negative, all are, or just one differs from the others.
    Signs,
}

#[derive(Clone, Copy, Debug)]
pub enum Model {
    /// A lane's value from those of the operands.
    Real(fn([f64; 4]) -> f64),
    /// The same, and the value that is stored through the pointer.
    Pair(fn([f64; 4]) -> [f64; 2]),
    /// A lane's bits from the operands' whole numbers or bits.
    Whole(fn(VectorTy, [i128; 4]) -> i128),
    /// All lanes from whole operands. An integer result saturates.
    Across(fn(&[Vec<f64>]) -> Vec<f64>),
    /// No value is wrong.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: &'static str,
    /// What tells rows of one name apart.
    pub form: &'static str,
    /// `RESULT=OPERANDS`, then `*POINTEE` if there is a pointer; see [`type_of`] for the letters.
    pub signature: &'static str,
    /// One for each operand. The last is repeated.
    pub draws: &'static [Draw],
    pub model: Model,
    pub takes: fn(VectorTy) -> bool,
    /// For results other than halves, as in [`Allowed::Near`].
    pub error: f64,
    pub needs: fn() -> Need,
}

impl Label for &'static Function {
    fn label(&self) -> Cow<'static, str> {
        if self.form.is_empty() { self.name.into() } else { format!("{}_{}", self.name, self.form).into() }
    }
}

/// The type that a letter of a signature stands for in the overload for `ty`.
fn type_of(letter: char, ty: VectorTy) -> VectorTy {
    let (element, width) = (ty.element(), ty.width());
    match letter {
        'T' => ty,
        't' => element.vector(1),
        'S' => element.signed().vector(width),
        'U' => element.unsigned().vector(width),
        'I' => Int.vector(width),
        'i' => Int.vector(1),
        'u' => Uint.vector(1),
        // A truth value.
        'B' => if width == 1 { Int } else { element.signed() }.vector(width),
        // An integer of twice the size.
        'W' => {
            let wide = [Short, Int, Long][element.size().ilog2() as usize];
            if element.is_unsigned() { wide.unsigned() } else { wide }.vector(width)
        }
        _ => panic!("{letter} is no type"),
    }
}

impl Draw {
    fn lanes(self, rng: &mut Rng, round: usize, ty: VectorTy, promises: Promises) -> Lanes {
        let (element, width) = (ty.element(), ty.width());
        let bits = |real: f64| if element.is_float() { element.nearest(real) } else { real as i64 as u64 };
        let odd_lane = if round < 4 { width - 1 } else { rng.below(width) };
        Lanes::new(ty, |lane| match self {
            Self::Any => any(rng, element),
            Self::Between(low, high) => {
                let low = if element.is_unsigned() { low.max(0.0) } else { low };
                let step = if element.is_float() { 0.125 } else { 1.0 };
                let real = low + step * rng.range(0..=((high - low) / step) as usize) as f64;
                bits(if real == 0.0 && element.is_float() { high } else { real })
            }
            Self::List(list) => {
                let real = list[(round * width + lane) % list.len()];
                bits(if real.is_finite() || promises.infinities_and_nans { real } else { 2.0 })
            }
            Self::Signs => {
                let is_negative = (round % 2 == 1) != (round >= 2 && lane == odd_lane);
                rng.u64() & !element.sign() | if is_negative { element.sign() } else { 0 }
            }
        })
    }
}

impl Function {
    pub const fn new(
        name: &'static str,
        signature: &'static str,
        draws: &'static [Draw],
        model: Model,
    ) -> Self {
        Self {
            name,
            form: "",
            signature,
            draws,
            model,
            takes: |_| true,
            error: 1.0 / 4096.0,
            needs: Need::nothing,
        }
    }

    pub const fn form(self, form: &'static str) -> Self {
        Self { form, ..self }
    }

    /// The form that mixes vectors with scalars.
    pub const fn mixed(self, signature: &'static str) -> Self {
        Self { signature, ..self }.form("scalar").only(|ty| ty.width() > 1)
    }

    /// The same with the scalar 7 in the source, which a compiler may fold into the call.
    pub const fn constant(self, signature: &'static str) -> Self {
        Self { draws: &[Draw::Between(-20.0, 20.0), Draw::List(&[LITERAL])], ..self.mixed(signature) }
            .form(CONSTANT)
    }

    pub const fn only(self, takes: fn(VectorTy) -> bool) -> Self {
        Self { takes, ..self }
    }

    pub const fn within(self, error: f64) -> Self {
        Self { error, ..self }
    }

    pub const fn needing(self, needs: fn() -> Need) -> Self {
        Self { needs, ..self }
    }

    /// The types of the result, the operands and the pointee.
    fn types(&self, ty: VectorTy) -> (VectorTy, Vec<VectorTy>, Option<VectorTy>) {
        let mut parts = self.signature.split(['=', '*']);
        let mut next =
            || Vec::from_iter(parts.next().unwrap_or("").chars().map(|letter| type_of(letter, ty)));
        (next()[0], next(), next().pop())
    }

    /// `space` matters only to a function with a pointer.
    pub fn call(&self, ty: VectorTy, space: Space, build: Build) -> Call {
        let (result, operands, pointee) = self.types(ty);
        let call = Call::new(self.name, &operands, Some(result)).built(build).needing((self.needs)());
        let call = if self.form == CONSTANT { call.with_literal(LITERAL) } else { call };
        let call = if result.element().is_float() && !matches!(self.model, Model::Whole(_)) {
            call.heavy()
        } else {
            call
        };
        match pointee {
            Some(pointee) => call.with_pointer(space, &pointee.to_string(), false),
            None => call,
        }
    }

    /// Wimpy mode has each function for each type, at a short width that differs between them. Libraries most often
    /// lack a function of halves, so it has their scalar too.
    pub fn is_wimpy(&self, ty: ScalarTy, width: usize) -> bool {
        let turn = self.name.bytes().map(usize::from).sum::<usize>() + ty as usize;
        let widths = Vec::from_iter((1..=4).filter(|&width| (self.takes)(ty.vector(width))));
        let first = usize::from(ty == Half && widths.len() > 1 && widths[0] == 1);
        width == widths.get(first + turn % (widths.len() - first).max(1)).copied().unwrap_or(0)
            || first == 1 && width == 1
    }

    pub fn run(&self, t: &Ctx, ty: VectorTy, space: Space, build: Build) -> Result<()> {
        let promises = Promises::of(t, ty.element());
        self.call(ty, space, build).run(t, |rng, round| self.round(rng, round, ty, promises))
    }

    fn round(&self, rng: &mut Rng, round: usize, ty: VectorTy, promises: Promises) -> Round {
        let (result, types, pointee) = self.types(ty);
        let draw = |(index, &ty)| {
            self.draws[usize::min(index, self.draws.len() - 1)].lanes(rng, round, ty, promises)
        };
        let operands = Vec::from_iter(types.iter().enumerate().map(draw));
        let reals = |lane| std::array::from_fn(|index| operands.get(index).map_or(0.0, |it| it.real(lane)));
        let wholes = |lane| std::array::from_fn(|index| operands.get(index).map_or(0, |it| it.whole(lane)));
        let allow = |ty: VectorTy, real: f64| match ty.element() {
            _ if real.is_nan() && promises.infinities_and_nans => Allowed::Nan,
            _ if real.is_nan() => Allowed::Anything,
            Half => Allowed::Near(real, self.error.max(1.0 / 64.0)),
            Float | Double => Allowed::Near(real, self.error),
            // A vector's truth has all bits set.
            _ if self.signature.starts_with('B') && ty.width() > 1 => Allowed::Bits(-real as i64 as u64),
            integer => {
                Allowed::Bits((real as i128).clamp(*integer.exact_range().start(), integer.exact_max()) as u64)
            }
        };
        let lanes = 0..result.width();
        let allowed = match self.model {
            Model::Real(model) => lanes.map(|lane| allow(result, model(reals(lane)))).collect(),
            Model::Pair(model) => lanes.map(|lane| allow(result, model(reals(lane))[0])).collect(),
            Model::Whole(model) => lanes.map(|lane| Allowed::Bits(model(ty, wholes(lane)) as u64)).collect(),
            Model::Across(model) => {
                let whole = |it: &Lanes| Vec::from_iter((0..it.bits.len()).map(|lane| it.real(lane)));
                let reals = model(&Vec::from_iter(operands.iter().map(whole)));
                lanes.map(|lane| allow(result, reals[lane])).collect()
            }
            Model::Unknown => vec![Allowed::Anything],
        };
        let memory = pointee.map(|pointee| {
            let Model::Pair(model) = self.model else { panic!("{} stores nothing", self.name) };
            let before =
                Lanes::array(pointee.element(), 2 * pointee.stored_width(), |_| 0x5a5a_5a5a_5a5a_5a5a);
            let mut after = before.exactly();
            after[..pointee.stored_width()].fill(Allowed::Anything);
            (0..pointee.width()).for_each(|lane| after[lane] = allow(pointee, model(reals(lane))[1]));
            (before, after)
        });
        Round { operands, result: allowed, memory }
    }
}

/// Declares the test of a table of functions without pointers, over the types whose elements are `$elements`.
macro_rules! table_test {
    ($suite:expr, $name:literal, $description:literal, $clause:literal, $table:expr, $elements:expr) => {{
        use $crate::builtin::{
            call::{Build, Space},
            function::Function,
            overloads, types,
        };
        params! {
            struct P {
                function: &'static Function = $table,
                ty: ScalarTy = types($elements),
                width: usize = VectorTy::WIDTHS,
                build: Build = [Build::Newest, Build::Unoptimised],
            }
        }
        overloads($suite, $name, $description, |p: P| {
            p.function.call(p.ty.vector(p.width), Space::Global, p.build)
        })
        .spec($clause)
        .keep(|p| (p.function.takes)(p.ty.vector(p.width)))
        // Without inlining, the odd and the widest vectors test how arguments are passed.
        .keep(|p| p.build == Build::Newest || matches!(p.width, 3 | 16))
        .also_wimpy(|p| {
            // Of the reals `float` needs least, so wimpy mode picks it for each function by itself.
            let is_picked = p.ty == ScalarTy::Float && types($elements).all(ScalarTy::is_float);
            p.build == Build::Newest && !is_picked && p.function.is_wimpy(p.ty, p.width)
        })
        .run(|t, p| p.function.run(t, p.ty.vector(p.width), Space::Global, p.build));
    }};
}
pub(super) use table_test;
