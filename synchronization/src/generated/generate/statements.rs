//! Chooses statements; declares and assigns private variables, and copies them to the output.

use super::control::Flow;
use super::values::{Bounded, Reach, stored_bound};
use super::{Binding, Builder, Feature, OUTPUT};
use crate::generated::expr::{Expr, Op, Ty};
use crate::generated::program::{Block, Fence, Qualifier, Stmt, Storage};

/// Adds a statement to a block, or returns `None` if there is none of its kind to be had there.
type Production = fn(&mut Builder, Flow, &mut Block) -> Option<()>;

const MAX_DEPTH: usize = 3;

impl Builder {
    pub(super) fn statement(&mut self, flow: Flow, block: &mut Block) {
        let nests = usize::from(flow.depth < MAX_DEPTH && self.budget > 1);
        let converged = usize::from(flow.converged);
        let exits = if flow.depth == 0 { 1 } else { 5 };
        let productions: [(usize, Production); 23] = [
            (3, Builder::private_variable),
            (3, Builder::private_assignment),
            (3 * converged, Builder::spare_barrier),
            (4, Builder::load),
            (4, Builder::store),
            (self.weight(Feature::Atomics, 4), Builder::atomic),
            (self.weight(Feature::UniformBranch, 3 * nests), Builder::uniform_branch),
            (self.weight(Feature::DivergentBranch, 4 * nests), Builder::divergent_branch),
            (self.weight(Feature::DisguisedBranch, 3 * nests), Builder::disguised_branch),
            (self.weight(Feature::UniformLoop, 3 * nests), Builder::uniform_loop),
            (self.weight(Feature::DivergentLoop, 3 * nests), Builder::divergent_loop),
            (self.weight(Feature::RaggedLoop, 3 * nests * converged), Builder::ragged_loop),
            (self.weight(Feature::Call, 3 * nests), Builder::call),
            (self.weight(Feature::UntakenExit, exits), Builder::untaken_exit),
            (self.weight(Feature::TakenExit, exits), Builder::taken_exit),
            (self.weight(Feature::Strides, 3 * nests), Builder::striding_loop),
            (self.weight(Feature::Trees, 6 * nests * converged), Builder::tree),
            (self.weight(Feature::Switch, 4 * nests), Builder::switch),
            (self.weight(Feature::Structs, 4), Builder::structure),
            (self.weight(Feature::Pointers, 7), Builder::pointer),
            (self.weight(Feature::WorkGroupFunctions, 6 * converged), Builder::work_group_function),
            (self.weight(Feature::SubGroupFunctions, 4 * converged), Builder::sub_group_function),
            (self.weight(Feature::SubGroupFunctions, 4 * converged), Builder::pooled_atomic),
        ];
        self.budget = self.budget.saturating_sub(1);
        while self.weighted(&productions)(self, flow, block).is_none() {}
    }

    /// A few statements in a scope of their own.
    pub(super) fn block(&mut self, flow: Flow) -> Block {
        self.scoped(flow, |builder, block| builder.some_statements(flow, block))
    }

    pub(super) fn some_statements(&mut self, flow: Flow, block: &mut Block) {
        self.statement(flow, block);
        for _ in 0..self.rng.below(4) {
            if self.budget > 0 {
                self.statement(flow, block);
            }
        }
    }

    /// A block whose variables reach the output before they go out of scope.
    pub(super) fn scoped(&mut self, flow: Flow, fill: impl FnOnce(&mut Builder, &mut Block)) -> Block {
        let (first, mut block) = (self.scope.len(), Block::new());
        fill(self, &mut block);
        self.observe_from(first, flow, &mut block);
        self.scope.truncate(first);
        block
    }

    fn spare_barrier(&mut self, _: Flow, block: &mut Block) -> Option<()> {
        let fence = self.rng.pick(&[Fence::Local, Fence::Global]);
        self.barrier(fence, block);
        Some(())
    }

    pub(super) fn private_variable(&mut self, _: Flow, block: &mut Block) -> Option<()> {
        let storage = self.weighted(&[
            (5, Storage::Scalar),
            (self.weight(Feature::PrivateArrays, 2), Storage::PrivateArray),
            (self.weight(Feature::Vectors, 2), Storage::Vector),
        ]);
        let ty = self.value_type();
        let uniform = storage == Storage::Scalar && self.rng.chance(0.2);
        let values = (0..storage.len()).map(|_| {
            let depth = self.rng.below(if storage == Storage::Scalar { 3 } else { 2 });
            self.value(ty, depth, if uniform { Reach::Uniform } else { Reach::Shared })
        });
        let values = values.collect();
        self.bind(storage, values, uniform, block);
        Some(())
    }

    /// Declares a private variable with these elements.
    pub(super) fn bind(&mut self, storage: Storage, values: Vec<Bounded>, uniform: bool, block: &mut Block) {
        let ty = values[0].expr.ty;
        let initial = values.iter().map(|value| value.bound).max().unwrap_or(0);
        let mutable = storage != Storage::Scalar || self.rng.chance(0.6);
        let bound = if mutable { initial.max(stored_bound(ty)) } else { initial };
        let var = self.declare(if uniform { "u" } else { "v" }, ty, storage, Qualifier::None);
        self.scope.push(Binding { var, bound, uniform, mutable });
        block.push(Stmt::Let { var, values: values.into_iter().map(|value| value.expr).collect() });
    }

    fn private_assignment(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let mut targets = self.scope.clone();
        targets.retain(|binding| binding.mutable && (flow.converged || !binding.uniform));
        let binding = (!targets.is_empty()).then(|| self.rng.pick(&targets))?;
        let reach = if binding.uniform { Reach::Uniform } else { Reach::Shared };
        let target = self.private_place(binding.var, reach);
        block.push(self.assignment(target, reach));
        Some(())
    }

    /// Overwrites `target`, or adds to it.
    pub(super) fn assignment(&mut self, target: Expr, reach: Reach) -> Stmt {
        let ty = target.ty;
        let mut value = self.storable(ty, reach);
        if !ty.is_narrow() && self.rng.chance(0.5) {
            value = self.sum(target.clone(), value);
        }
        Stmt::Assign { target, value }
    }

    /// What `place` holds plus a storable value, as a storable value.
    pub(super) fn sum(&self, place: Expr, value: Expr) -> Expr {
        let ty = place.ty;
        let old = Bounded { bound: self.bound_of(&place), expr: place };
        let sum = old.within(stored_bound(ty)).expr.with(Op::Add, value);
        let bound = if ty.is_unsigned() { ty.exact_max() } else { 2 * stored_bound(ty) };
        Bounded { expr: sum, bound }.within(stored_bound(ty)).expr
    }

    /// The bound of a variable or element. Shared arrays and structures hold only storable values.
    pub(super) fn bound_of(&self, place: &Expr) -> i128 {
        let binding = self.scope.iter().find(|binding| Some(binding.var) == place.var());
        let binding = binding.filter(|it| !matches!(self.variables[it.var].storage, Storage::Struct(_)));
        binding.map_or(stored_bound(place.ty), |binding| binding.bound)
    }

    /// Copies the variables in scope, from the `first` on, to the output.
    pub(super) fn observe_from(&mut self, first: usize, flow: Flow, block: &mut Block) {
        for position in first..self.scope.len() {
            let var = self.scope[position].var;
            let storage = self.variables[var].storage;
            let lane = |lane: usize| storage.is_indexed().then(|| Expr::constant(Ty::Int, lane as i128));
            let elements = (0..storage.len()).map(|index| self.read(var, lane(index))).collect();
            self.observe(elements, flow, block);
        }
    }

    /// Writes a digest of the values to a new row of the output.
    pub(super) fn observe(&mut self, values: Vec<Expr>, flow: Flow, block: &mut Block) {
        let ty = self.index_type();
        let mut index = self.global_index(ty);
        if self.rows > 0 {
            index = index.with_constant(Op::Add, (self.rows * self.launch.items()) as i128);
        }
        self.rows += 1;
        let target = self.read(OUTPUT, Some(index));
        let word = |value: Expr| match value.ty {
            Ty::Ulong => value.clone().with(Op::Xor, value.with_constant(Op::Shr, 32)).cast(Ty::Uint),
            Ty::Float | Ty::Double => value.cast(Ty::Int).cast(Ty::Uint),
            _ => value.cast(Ty::Uint),
        };
        let earlier_rounds = flow.repeats.then(|| target.clone());
        let words = earlier_rounds.into_iter().chain(values.into_iter().map(word));
        let digest = words.reduce(|digest, word| digest.with_constant(Op::Mul, 31).with(Op::Add, word));
        block.extend(digest.map(|value| Stmt::Assign { target, value }));
    }
}
