//! Work-group and sub-group functions. Both stand only where a barrier may.

use super::control::Flow;
use super::hazards::{Access, Mode};
use super::values::{Reach, stored_bound};
use super::{Binding, Builder};
use crate::generated::collective::{Collective, Identity};
use crate::generated::expr::{Expr, Op, Ty};
use crate::generated::program::{Atomic, Block, Qualifier, Stmt, Storage};

impl Builder {
    pub(super) fn work_group_function(&mut self, _: Flow, block: &mut Block) -> Option<()> {
        use Collective::{All, Any, Broadcast, Exclusive, Inclusive, Reduce};
        let (op, from) =
            (self.rng.pick(&[Op::Add, Op::Add, Op::Min, Op::Max]), self.rng.below(self.launch.group_size()));
        let choices = [
            (3, Reduce(op)),
            (2, Inclusive(op)),
            (2, Exclusive(op)),
            (2, Broadcast(from)),
            (1, All),
            (1, Any),
        ];
        let function = self.weighted(&choices);
        let value = match function {
            All | Any => self.condition(Reach::Shared),
            // The first item's result would be beyond the bounds of a signed type.
            Exclusive(Op::Min | Op::Max) => self.storable(Ty::Uint, Reach::Shared),
            _ => self.operand_of(function),
        };
        // Branches and loops with barriers may then depend on the result.
        let uniform = !matches!(function, Inclusive(_) | Exclusive(_));
        self.apply(function, value, uniform, block)
    }

    pub(super) fn sub_group_function(&mut self, _: Flow, block: &mut Block) -> Option<()> {
        use Identity::{Barrier, Bounds, Leader, Scans, Votes};
        let function = Collective::SubGroup(self.rng.pick(&[Scans, Leader, Bounds, Votes, Barrier]));
        let value = self.operand_of(function);
        self.apply(function, value, false, block)
    }

    pub(super) fn pooled_atomic(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let array = self.array()?;
        let ty = self.variables[array].ty;
        let op = match ty {
            Ty::Uint => self.rng.pick(&[Atomic::Add, Atomic::Add, Atomic::Add, Atomic::Min, Atomic::Max]),
            Ty::Int => self.rng.pick(&[Atomic::Min, Atomic::Max]),
            _ => return None,
        };
        self.claim(Access { array, mode: Mode::Atomic(op) }, flow, block).then_some(())?;
        let target = self.any_element(array, Reach::Uniform);
        block.push(Stmt::PooledAtomic { op, target, value: self.storable(ty, Reach::Shared) });
        Some(())
    }

    fn operand_of(&mut self, function: Collective) -> Expr {
        let ty = Some(self.value_type()).filter(|&ty| function.takes(ty)).unwrap_or(Ty::Uint);
        self.storable(ty, Reach::Shared)
    }

    /// Puts the value in a new variable, and the function's result in its place.
    fn apply(&mut self, function: Collective, value: Expr, uniform: bool, block: &mut Block) -> Option<()> {
        let ty = value.ty;
        let var = self.declare(if uniform { "u" } else { "v" }, ty, Storage::Scalar, Qualifier::None);
        let bound = ty.exact_max().min(stored_bound(ty) * self.launch.group_size() as i128);
        self.scope.push(Binding { var, bound, uniform, mutable: false });
        block.push(Stmt::Let { var, values: vec![value] });
        block.push(Stmt::Collective { function, target: self.read(var, None) });
        Some(())
    }
}
