//! Expressions and conditions, each with a bound that rules out overflow and rounding.

use super::{Binding, Builder, Feature, INPUT};
use crate::generated::expr::{Expr, Op, Query, Ty};
use crate::generated::program::Fill;

/// The greatest magnitude of an operand of signed or floating-point arithmetic, and of what is stored in
/// such a variable. `OPERAND * OPERAND + OPERAND` is exact as a `float`.
const OPERAND: i128 = 4000;

/// What an expression may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only what is the same for all items of a group.
    Uniform,
    /// Anything but the arrays that items write.
    Private,
    Shared,
}

pub struct Bounded {
    pub expr: Expr,
    /// No value of the expression has a greater magnitude.
    pub bound: i128,
}

/// The bound of a variable or array of this type that is assigned to.
pub fn stored_bound(ty: Ty) -> i128 {
    if ty.is_unsigned() { ty.exact_max() } else { OPERAND }
}

impl Bounded {
    /// Brings the value within `limit`, by a remainder if its bound does not promise that.
    pub fn within(self, limit: i128) -> Bounded {
        if self.bound <= limit {
            return self;
        }
        let ty = self.expr.ty;
        let modulus = limit.min(996) + 1;
        let integer = if ty.is_float() || ty.is_narrow() { self.expr.cast(Ty::Int) } else { self.expr };
        Bounded { expr: integer.with_constant(Op::Rem, modulus).cast(ty), bound: modulus - 1 }
    }

    pub fn to(self, ty: Ty) -> Bounded {
        let from = self.expr.ty;
        if !ty.is_unsigned() {
            let Bounded { expr, bound } = self.within(ty.exact_max().min(Ty::Float.exact_max()));
            return Bounded { expr: expr.cast(ty), bound };
        }
        let integer = if from.is_float() { self.expr.cast(Ty::Int) } else { self.expr };
        Bounded {
            expr: integer.cast(ty),
            bound: if from.is_unsigned() { self.bound.min(ty.exact_max()) } else { ty.exact_max() },
        }
    }
}

impl Builder {
    pub(super) fn value_type(&mut self) -> Ty {
        let narrow = self.weight(Feature::NarrowIntegers, 1);
        self.weighted(&[
            (3, Ty::Int),
            (2, Ty::Uint),
            (narrow, Ty::Uchar),
            (narrow, Ty::Short),
            (self.weight(Feature::Longs, 2), Ty::Ulong),
            (self.weight(Feature::Floats, 6), Ty::Float),
            (self.weight(Feature::Doubles, 4), Ty::Double),
        ])
    }

    /// A value that may be assigned to a variable or array of this type.
    pub(super) fn storable(&mut self, ty: Ty, reach: Reach) -> Expr {
        let depth = self.rng.below(3);
        self.value(ty, depth, reach).within(stored_bound(ty)).expr
    }

    pub(super) fn value(&mut self, ty: Ty, depth: usize, reach: Reach) -> Bounded {
        if depth == 0 {
            return self.leaf(ty, reach).to(ty);
        }
        if ty.is_narrow() {
            return self.value(Ty::Int, depth, reach).to(ty);
        }
        let (unsigned, float) = (usize::from(ty.is_unsigned()), usize::from(ty.is_float()));
        let op = self.weighted(&[
            (4, Op::Add),
            (2, Op::Sub),
            (3, Op::Mul),
            (1 + 2 * float, Op::Neg),
            (1, Op::Min),
            (1, Op::Max),
            (self.weight(Feature::ShortCircuits, 2), Op::Select),
            (3 * float, Op::Fma),
            (2 * unsigned, Op::Xor),
            (unsigned, Op::And),
            (unsigned, Op::Or),
            (unsigned, Op::Shr),
        ]);
        self.operation(op, ty, depth, reach)
    }

    fn operation(&mut self, op: Op, ty: Ty, depth: usize, reach: Reach) -> Bounded {
        let count = match op {
            Op::Neg | Op::Shr => 1,
            Op::Fma => 3,
            _ => 2,
        };
        let (mut args, mut bounds) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let depth = self.rng.below(depth);
            let operand = self.value(ty, depth, reach).within(stored_bound(ty));
            args.push(operand.expr);
            bounds.push(operand.bound);
        }
        match op {
            Op::Shr => args.push(Expr::constant(ty, 1 + self.number(12))),
            Op::Select => args.insert(0, self.comparison(reach)),
            _ => {}
        }
        let bound = match op {
            _ if ty.is_unsigned() => ty.exact_max(),
            Op::Mul => bounds[0] * bounds[1],
            Op::Fma => bounds[0] * bounds[1] + bounds[2],
            _ => bounds.iter().sum(),
        };
        Bounded { expr: Expr::new(ty, op, args), bound }
    }

    /// A constant, variable, load or work-item function; preferably of the `wanted` type.
    fn leaf(&mut self, wanted: Ty, reach: Reach) -> Bounded {
        if reach == Reach::Shared
            && self.rng.chance(0.25)
            && let Some(load) = self.load_without_barrier()
        {
            return load;
        }
        let mut visible: Vec<Binding> = self.scope.clone();
        visible.retain(|binding| binding.uniform || reach != Reach::Uniform);
        let same_type = |binding: &Binding| self.variables[binding.var].ty == wanted;
        if visible.iter().any(same_type) && self.rng.chance(0.6) {
            visible.retain(same_type);
        }
        match self.rng.below(10) {
            0 => {
                let bound = 1 + self.number(9);
                Bounded { expr: Expr::constant(wanted, bound), bound }
            }
            1 => self.work_item_function(reach),
            2..=4 => self.input(reach),
            _ => {
                let binding = self.rng.pick(&visible);
                let expr = self.private_place(binding.var, reach);
                Bounded { bound: self.bound_of(&expr), expr }
            }
        }
    }

    fn work_item_function(&mut self, reach: Reach) -> Bounded {
        let per_item = if reach == Reach::Uniform { 0 } else { 4 };
        let query = self.weighted(&[
            (per_item, Query::LocalId),
            (per_item, Query::GlobalId),
            (3, Query::GroupId),
            (1, Query::LocalSize),
            (1, Query::GlobalSize),
            (1, Query::NumGroups),
            (1, Query::GlobalOffset),
        ]);
        let dim = self.rng.below(self.launch.dims);
        let bound = self.launch.offset[dim] + self.launch.global()[dim];
        Bounded { expr: Expr::item(Ty::Int, query, dim), bound: bound as i128 }
    }

    /// An element of the read-only buffer, whose value the compiler cannot know.
    fn input(&mut self, reach: Reach) -> Bounded {
        let ty = self.index_type();
        let index = match reach {
            Reach::Uniform => Expr::constant(Ty::Int, self.number(self.launch.items())),
            _ if self.rng.chance(0.7) => self.global_index(ty),
            _ => self.local_index(ty),
        };
        Bounded { expr: self.read(INPUT, Some(index)), bound: Fill::MODULUS as i128 - 1 }
    }

    /// A condition that holds about half of the time.
    pub(super) fn condition(&mut self, reach: Reach) -> Expr {
        let first = self.comparison(reach);
        if !self.sometimes(Feature::ShortCircuits, 0.4) {
            return first;
        }
        let op = self.rng.pick(&[Op::AndThen, Op::OrElse]);
        first.with(op, self.comparison(reach))
    }

    pub(super) fn comparison(&mut self, reach: Reach) -> Expr {
        let order = self.rng.pick(&[Op::Lt, Op::Ge]);
        let equality = self.rng.pick(&[Op::Eq, Op::Ne]);
        if reach != Reach::Uniform && self.rng.chance(0.5) {
            let ty = self.index_type();
            let (id, size) = (self.local_index(ty), self.launch.group_size());
            return match self.rng.below(4) {
                0 => id.with_constant(equality, self.number(size)),
                1 => id.with_constant(Op::And, 1).with_constant(equality, 0),
                _ => id.with_constant(order, 1 + self.number(size.max(2) - 1)),
            };
        }
        let ty = Some(self.value_type()).filter(|ty| !ty.is_narrow()).unwrap_or(Ty::Int);
        let left = self.value(ty, 0, reach);
        match self.rng.below(3) {
            0 => left.to(Ty::Uint).expr.with_constant(Op::And, 1).with_constant(equality, 0),
            1 => left.expr.with_constant(order, self.number(thresholds(left.bound))),
            _ => left.expr.with(order, self.value(ty, 0, reach).expr),
        }
    }

    /// A condition that depends on the item, yet has this outcome for every item.
    pub(super) fn disguised(&mut self, outcome: bool) -> Expr {
        let (value, beyond) = if self.rng.chance(0.7) {
            let input = self.input(Reach::Private);
            (input.expr, Expr::constant(Ty::Int, input.bound + 1 + self.number(40)))
        } else {
            let ty = self.index_type();
            (self.local_index(ty), self.group_size(ty))
        };
        let ops = if outcome { [Op::Lt, Op::Ne] } else { [Op::Ge, Op::Eq] };
        value.with(self.rng.pick(&ops), beyond)
    }
}

/// How many thresholds are worth comparing with: values are mostly as small as the inputs.
fn thresholds(bound: i128) -> usize {
    bound.min(Fill::MODULUS as i128) as usize + 1
}
