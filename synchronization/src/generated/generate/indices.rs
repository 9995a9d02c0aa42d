//! The ways of writing an index. Compilers treat `a[get_global_id(0)]`, `a[gid]` and
//! `a[group * size + lid]` differently, so each use draws its own spelling.

use super::hazards::Owner;
use super::values::Reach;
use super::{Binding, Builder, Feature};
use crate::generated::expr::{Expr, Op, Query, Ty, Var};
use crate::generated::program::{Block, Qualifier, Stmt, Storage};

impl Builder {
    pub(super) fn declare_ids(&mut self, block: &mut Block) {
        if self.features.has(Feature::InPlace) {
            return;
        }
        let ty = self.index_type();
        if self.launch.dims > 1 || self.rng.chance(0.7) {
            let value = self.local_index(ty);
            self.local_id = Some(self.declare_id("lid", value, self.launch.group_size(), block));
        }
        if self.launch.dims > 1 || self.rng.chance(0.5) {
            let value = self.global_index(ty);
            self.global_id = Some(self.declare_id("gid", value, self.launch.items(), block));
        }
    }

    fn declare_id(&mut self, stem: &'static str, value: Expr, count: usize, block: &mut Block) -> Var {
        let var = self.declare(stem, value.ty, Storage::Scalar, Qualifier::None);
        self.scope.push(Binding { var, bound: count as i128 - 1, uniform: false, mutable: false });
        block.push(Stmt::Let { var, values: vec![value] });
        var
    }

    /// The type for an index: mostly that of the id variables, so that casts stay rare.
    pub(super) fn index_type(&mut self) -> Ty {
        match self.local_id.or(self.global_id) {
            Some(var) => self.variables[var].ty,
            // That is `size_t` to most compilers, so the calls stand as they do without a cast.
            None if self.features.has(Feature::InPlace) && self.features.has(Feature::Sizes) => Ty::Ulong,
            None => {
                let long = self.weight(Feature::Longs, 2);
                self.weighted(&[(3, Ty::Int), (2, Ty::Uint), (long, Ty::Ulong)])
            }
        }
    }

    fn id_variable(&mut self, var: Option<Var>, ty: Ty) -> Option<Expr> {
        var.filter(|_| self.launch.dims > 1 || self.rng.chance(0.85)).map(|var| self.read(var, None).cast(ty))
    }

    /// Flattens the ids of all dimensions into one index.
    fn linear(&self, ty: Ty, id: Query, size: Query) -> Expr {
        let top = self.launch.dims - 1;
        (0..top).rev().fold(Expr::item(ty, id, top), |outer, dim| {
            outer.with(Op::Mul, Expr::item(ty, size, dim)).with(Op::Add, Expr::item(ty, id, dim))
        })
    }

    pub(super) fn local_index(&mut self, ty: Ty) -> Expr {
        self.id_variable(self.local_id, ty)
            .unwrap_or_else(|| self.linear(ty, Query::LocalId, Query::LocalSize))
    }

    /// The index of the item in the launch, counted group by group.
    pub(super) fn global_index(&mut self, ty: Ty) -> Expr {
        if let Some(variable) = self.id_variable(self.global_id, ty) {
            return variable;
        }
        if self.launch.dims > 1 || self.rng.chance(0.15) {
            return self.group_start(ty).with(Op::Add, self.local_index(ty));
        }
        let id = Expr::item(ty, Query::GlobalId, 0);
        if self.launch.offset[0] == 0 { id } else { id.with(Op::Sub, Expr::item(ty, Query::GlobalOffset, 0)) }
    }

    pub(super) fn group_size(&mut self, ty: Ty) -> Expr {
        if self.launch.dims == 1 && self.rng.chance(0.5) {
            return Expr::item(ty, Query::LocalSize, 0);
        }
        Expr::constant(ty, self.launch.group_size() as i128)
    }

    /// The group's size as the limit of a loop. It is mostly a call, since a constant would let the loop be unrolled.
    pub(super) fn group_size_as_limit(&mut self, ty: Ty) -> Expr {
        if self.rng.chance(0.15) {
            return self.group_size(ty);
        }
        let sizes = (0..self.launch.dims).map(|dim| Expr::item(ty, Query::LocalSize, dim));
        sizes.reduce(|product, size| product.with(Op::Mul, size)).expect("there is a dimension")
    }

    fn group_start(&mut self, ty: Ty) -> Expr {
        self.linear(ty, Query::GroupId, Query::NumGroups).with(Op::Mul, self.group_size(ty))
    }

    /// The element of a shared array that `owner` gives to the item.
    pub(super) fn owned_element(&mut self, array: Var, owner: Owner) -> Expr {
        let ty = self.index_type();
        let slot = match owner {
            Owner::Same if self.is_global(array) => {
                let index = self.global_index(ty);
                return self.read(array, Some(index));
            }
            Owner::Same => self.local_index(ty),
            Owner::Mirrored => {
                let last = Expr::constant(ty, self.launch.group_size() as i128 - 1);
                last.with(Op::Sub, self.local_index(ty))
            }
            Owner::Rotated(by) => {
                self.local_index(ty).with_constant(Op::Add, by as i128).with(Op::Rem, self.group_size(ty))
            }
            Owner::Only(_) => return self.any_element(array, Reach::Private),
        };
        self.element_of_group(array, slot)
    }

    /// An element of the group's part of a shared array, at a computed index.
    pub(super) fn any_element(&mut self, array: Var, reach: Reach) -> Expr {
        let slot = self.index_below(self.launch.group_size(), reach);
        self.element_of_group(array, slot)
    }

    pub(super) fn element_of_group(&mut self, array: Var, slot: Expr) -> Expr {
        let sliced = self.is_global(array) && self.launch.group_count() > 1;
        let index = if sliced { self.group_start(slot.ty).with(Op::Add, slot) } else { slot };
        self.read(array, Some(index))
    }

    pub(super) fn is_global(&self, array: Var) -> bool {
        matches!(self.variables[array].storage, Storage::Global { .. })
    }

    pub(super) fn index_below(&mut self, end: usize, reach: Reach) -> Expr {
        if self.rng.chance(0.4) {
            return Expr::constant(Ty::Int, self.number(end));
        }
        self.value(Ty::Uint, 0, reach).expr.with_constant(Op::Rem, end as i128)
    }

    /// A private variable or one of its elements.
    pub(super) fn private_place(&mut self, var: Var, reach: Reach) -> Expr {
        let storage = self.variables[var].storage;
        let index = match storage {
            Storage::Vector | Storage::Struct(_) => Some(Expr::constant(Ty::Int, self.number(storage.len()))),
            Storage::PrivateArray => Some(self.index_below(storage.len(), reach)),
            _ => None,
        };
        self.read(var, index)
    }
}
