//! Statements that use local and global memory, and the barriers that they need.

use harness::kits::atomic::{Order, Scope};

use super::control::Flow;
use super::hazards::{Access, Mode, Owner};
use super::values::{Bounded, Reach, stored_bound};
use super::{Builder, Feature};
use crate::generated::expr::{Op, Ty, Var};
use crate::generated::program::{Atomic, Block, Fence, Qualifier, Stmt, Storage};

impl Builder {
    pub(super) fn declare_arrays(&mut self, block: &mut Block) {
        let atomics = self.features.has(Feature::Atomics);
        let count = 1 + self.rng.below(2);
        for _ in 0..self.weight(Feature::GlobalMemory, count) {
            let ty = self.rng.pick(&[Ty::Int, Ty::Uint]);
            let storage = self.ramp();
            let qualifier = self.array_qualifier(ty);
            let array = self.declare("data", ty, storage, qualifier);
            self.arrays.push(array);
        }
        for number in 0..self.weight(Feature::LocalMemory, count) {
            let ty =
                if atomics && number == 0 { self.rng.pick(&[Ty::Int, Ty::Uint]) } else { self.value_type() };
            let storage = Storage::Local { len: self.launch.group_size(), argument: self.rng.chance(0.3) };
            let qualifier = self.array_qualifier(ty);
            let array = self.declare("tile", ty, storage, qualifier);
            self.hazards.record(Access { array, mode: Mode::Write(Owner::Same) });
            let target = self.owned_element(array, Owner::Same);
            block.push(Stmt::Assign { target, value: self.storable(ty, Reach::Private) });
            self.arrays.push(array);
        }
    }

    fn array_qualifier(&mut self, ty: Ty) -> Qualifier {
        if !matches!(ty, Ty::Int | Ty::Uint) || !self.sometimes(Feature::C11Atomics, 0.8) {
            return self.qualifier(&[Qualifier::None, Qualifier::Volatile]);
        }
        // Half are of the one kind that every device with C11 atomics has.
        if self.rng.chance(0.5) {
            return Qualifier::Atomic(Order::Relaxed, Scope::WorkGroup);
        }
        let order = self.rng.pick(&[Order::Relaxed, Order::AcqRel, Order::SeqCst]);
        Qualifier::Atomic(order, self.rng.pick(&[Scope::WorkGroup, Scope::Device]))
    }

    /// A barrier with at least these flags.
    pub(super) fn barrier(&mut self, least: Fence, block: &mut Block) {
        let fence = if self.rng.chance(0.2) { Fence::Both } else { least };
        self.hazards.fence(|array| fence.covers(self.variables[array].storage));
        block.push(Stmt::Barrier(fence));
    }

    /// Makes an access legal, after a barrier if it needs one. Fails if no barrier may stand here.
    pub(super) fn claim(&mut self, access: Access, flow: Flow, block: &mut Block) -> bool {
        if !self.hazards.allows(access) {
            if !flow.converged {
                return false;
            }
            self.barrier(if self.is_global(access.array) { Fence::Global } else { Fence::Local }, block);
        }
        self.hazards.record(access);
        true
    }

    fn owner(&mut self) -> Owner {
        let by = 1 + self.rng.below(3);
        self.weighted(&[(4, Owner::Same), (1, Owner::Mirrored), (2, Owner::Rotated(by))])
    }

    pub(super) fn array(&mut self) -> Option<Var> {
        (!self.arrays.is_empty()).then(|| self.rng.pick(&self.arrays))
    }

    /// A load for use inside an expression, if one is legal as things stand.
    pub(super) fn load_without_barrier(&mut self) -> Option<Bounded> {
        let (array, owner) = (self.array()?, self.owner());
        let access = Access { array, mode: Mode::Read(owner) };
        self.hazards.allows(access).then(|| {
            self.hazards.record(access);
            let expr = self.owned_element(array, owner);
            Bounded { bound: stored_bound(expr.ty), expr }
        })
    }

    /// Copies an element to a new private variable.
    pub(super) fn load(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let (array, owner) = (self.array()?, self.owner());
        let mode = if self.rng.chance(0.3) { Mode::ReadAny } else { Mode::Read(owner) };
        self.claim(Access { array, mode }, flow, block).then_some(())?;
        let uniform = mode == Mode::ReadAny && self.rng.chance(0.5);
        let expr = match mode {
            Mode::ReadAny => self.any_element(array, if uniform { Reach::Uniform } else { Reach::Private }),
            _ => self.owned_element(array, owner),
        };
        self.bind(Storage::Scalar, vec![Bounded { bound: stored_bound(expr.ty), expr }], uniform, block);
        Some(())
    }

    pub(super) fn store(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let array = self.array()?;
        let alone = self.sometimes(Feature::DivergentBranch, 0.2);
        let owner = if alone { Owner::Only(self.rng.below(self.launch.group_size())) } else { self.owner() };
        self.claim(Access { array, mode: Mode::Write(owner) }, flow, block).then_some(())?;
        let target = self.owned_element(array, owner);
        let store = self.assignment(target, Reach::Shared);
        block.push(match owner {
            Owner::Only(item) => {
                let ty = self.index_type();
                Stmt::when(self.local_index(ty).with_constant(Op::Eq, item as i128), vec![store])
            }
            _ => store,
        });
        Some(())
    }

    pub(super) fn atomic(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        use Atomic::{Add, AddByExchange, And, Max, Min, Or, Sub, Xor};
        let array = self.array()?;
        let ty = self.variables[array].ty;
        let op = match ty {
            Ty::Uint => self.rng.pick(&[Add, Add, Sub, Min, Max, And, Or, Xor, AddByExchange, AddByExchange]),
            // Only these keep the elements within the bound of a signed array.
            Ty::Int => self.rng.pick(&[Min, Max]),
            _ => return None,
        };
        self.claim(Access { array, mode: Mode::Atomic(op) }, flow, block).then_some(())?;
        let target = self.any_element(array, Reach::Private);
        block.push(Stmt::Atomic { op, target, value: self.storable(ty, Reach::Shared) });
        Some(())
    }

    /// Copies the local arrays to the output, since the host cannot see them.
    pub(super) fn observe_local_arrays(&mut self, block: &mut Block) {
        for array in self.arrays.clone() {
            let owner = self.owner();
            if !self.is_global(array)
                && self.claim(Access { array, mode: Mode::Read(owner) }, Flow::FUNCTION, block)
            {
                let element = self.owned_element(array, owner);
                self.observe(vec![element], Flow::FUNCTION, block);
            }
        }
    }
}
