//! Private structures, and pointers to private memory.

use super::control::Flow;
use super::values::Reach;
use super::{Binding, Builder};
use crate::generated::expr::{Expr, Ty};
use crate::generated::program::{Block, LANES, Qualifier, Stmt, Storage};

impl Builder {
    /// Declares a structure with fields of mixed sizes, or a copy of one.
    pub(super) fn structure(&mut self, _: Flow, block: &mut Block) -> Option<()> {
        let original = self.pick_binding(|storage, _| matches!(storage, Storage::Struct(_)));
        let values: [Expr; LANES] = match original.filter(|_| self.rng.chance(0.4)) {
            Some(from) => {
                std::array::from_fn(|at| self.read(from.var, Some(Expr::constant(Ty::Int, at as i128))))
            }
            None => std::array::from_fn(|_| {
                let ty = if self.rng.chance(0.3) {
                    self.rng.pick(&[Ty::Uchar, Ty::Short])
                } else {
                    self.value_type()
                };
                self.storable(ty, Reach::Shared)
            }),
        };
        let fields = values.each_ref().map(|value| value.ty);
        let var = self.declare("s", fields[0], Storage::Struct(fields), Qualifier::None);
        self.scope.push(Binding { var, bound: 0, uniform: false, mutable: true });
        block.push(Stmt::Let { var, values: values.into() });
        Some(())
    }

    /// Declares a pointer or turns one elsewhere, and often stores through it.
    pub(super) fn pointer(&mut self, _: Flow, block: &mut Block) -> Option<()> {
        let old =
            self.pick_binding(|storage, _| storage == Storage::Pointer).filter(|_| self.rng.chance(0.7));
        let target = self.pick_binding(|storage, it| {
            storage != Storage::Vector
                && it.mutable
                && !it.uniform
                && old.is_none_or(|pointer| it.var < pointer.var)
        })?;
        let place = self.private_place(target.var, Reach::Shared);
        let bound = self.bound_of(&place);
        let pointer = match old {
            Some(old) => {
                let pointer = self.read(old.var, None);
                (pointer.ty == place.ty && bound <= old.bound).then_some(())?;
                let aim = Stmt::Aim { pointer: pointer.clone(), place };
                block.push(if self.rng.chance(0.6) {
                    Stmt::when(self.condition(Reach::Shared), vec![aim])
                } else {
                    aim
                });
                pointer
            }
            None => {
                let var = self.declare("p", place.ty, Storage::Pointer, Qualifier::None);
                self.scope.push(Binding { var, bound, uniform: false, mutable: true });
                block.push(Stmt::Let { var, values: vec![place] });
                self.read(var, None)
            }
        };
        if self.rng.chance(0.5) {
            block.push(self.assignment(pointer, Reach::Shared));
        }
        Some(())
    }

    fn pick_binding(&mut self, suits: impl Fn(Storage, &Binding) -> bool) -> Option<Binding> {
        let mut choices = self.scope.clone();
        choices.retain(|binding| suits(self.variables[binding.var].storage, binding));
        (!choices.is_empty()).then(|| self.rng.pick(&choices))
    }
}
