//! Loops in which items combine pairs of elements, at a distance that doubles or halves with each round. Who owns an
//! element then depends on the counter, which `hazards` cannot follow, so each round has the array to itself.

use super::Builder;
use super::control::Flow;
use super::hazards::{Access, Mode};
use crate::generated::expr::{Expr, Op, Ty, Var};
use crate::generated::program::{Block, Fence, LoopForm, Stmt};

/// Which items work in a round, and on which element. Its partner is `gap` further on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pairing {
    /// The items below `gap`, each on its own element. The gap halves.
    Lower,
    /// The items at multiples of `2 * gap`, each on its own element.
    Spaced,
    /// The first items, on the elements at multiples of `2 * gap`.
    Packed,
}

impl Builder {
    pub(super) fn tree(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let mut arrays = self.arrays.clone();
        arrays.retain(|&array| !self.variables[array].ty.is_narrow());
        if self.rng.chance(0.8) {
            arrays.retain(|&array| !self.is_global(array));
        }
        self.rng.shuffle(&mut arrays);
        arrays.truncate(1 + self.rng.below(2));
        (!arrays.is_empty()).then_some(())?;
        let pairing = self.weighted(&[(1, Pairing::Lower), (3, Pairing::Spaced), (1, Pairing::Packed)]);
        // People mostly write these loops with unsigned numbers, whatever the type of their ids.
        let ty =
            Some(self.index_type()).filter(|&ty| ty != Ty::Int || self.rng.chance(0.4)).unwrap_or(Ty::Uint);
        let size = self.group_size_as_limit(ty);
        let (counter, head) = match pairing {
            Pairing::Lower => (ty, (LoopForm::Halving, size.with_constant(Op::Shr, 1))),
            _ => (self.counter_type(ty), (LoopForm::Doubling, size)),
        };
        // One barrier in each round fences all that the round may touch, and another fences the first or the last.
        let fence =
            if self.arrays.iter().any(|&array| self.is_global(array)) { Fence::Both } else { Fence::Local };
        let barrier_last = self.rng.chance(0.7);
        if barrier_last && !self.hazards.is_clear() {
            self.barrier(fence, block);
        }
        let inside = flow.in_whole_rounds();
        self.repeat_with((counter, self.launch.group_size()), head, true, block, |builder, counter| {
            let mut body = Block::new();
            if !barrier_last {
                builder.barrier(fence, &mut body);
            }
            body.push(builder.round(&arrays, pairing, builder.read(counter, None), ty));
            if builder.rng.chance(0.3) {
                body.extend(builder.block(inside));
            }
            if barrier_last {
                builder.barrier(fence, &mut body);
            }
            body
        })?;
        if barrier_last {
            self.hazards.fence(|_| true);
        }
        Some(())
    }

    /// `gap` is the counter, and `ty` the type of an index.
    fn round(&mut self, arrays: &[Var], pairing: Pairing, gap: Expr, ty: Ty) -> Stmt {
        let twice = Expr::constant(gap.ty, 2).with(Op::Mul, gap.clone()).cast(ty);
        let (id, gap) = (self.local_index(ty), gap.cast(ty));
        let own =
            if pairing == Pairing::Packed { twice.clone().with(Op::Mul, id.clone()) } else { id.clone() };
        let partner = own.clone().with(Op::Add, gap.clone());
        let exists = partner.clone().with(Op::Lt, self.group_size(ty));
        let guard = match pairing {
            Pairing::Lower => id.with(Op::Lt, gap),
            Pairing::Packed => exists,
            Pairing::Spaced => {
                let by_mask = self.rng.chance(0.25);
                let rest = if by_mask {
                    id.with(Op::And, twice.with_constant(Op::Sub, 1))
                } else {
                    id.with(Op::Rem, twice)
                };
                let mut tests = vec![rest.with_constant(Op::Eq, 0)];
                if !self.launch.group_size().is_power_of_two() || self.rng.chance(0.7) {
                    tests.insert(self.rng.below(2), exists);
                }
                tests.into_iter().reduce(|a, b| a.with(Op::AndThen, b)).expect("there is a test")
            }
        };
        let combine = |&array: &Var| {
            self.hazards.record(Access { array, mode: Mode::Round });
            let [target, other] = [&own, &partner].map(|slot| self.element_of_group(array, slot.clone()));
            let value = match self.rng.pick(&[Op::Add, Op::Add, Op::Add, Op::Add, Op::Min, Op::Max]) {
                Op::Add => self.sum(target.clone(), other),
                op => target.clone().with(op, other),
            };
            Stmt::Assign { target, value }
        };
        Stmt::when(guard, arrays.iter().map(combine).collect())
    }
}
