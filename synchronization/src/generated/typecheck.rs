//! The static rules. They cover code that never runs too, so a build failure is never our own.

use super::expr::{Expr, Op, Ty, Var};
use super::program::{Atomic, Exit, LANES, LoopForm, Program, Qualifier, Stmt, Storage};

pub fn is_well_formed(program: &Program) -> bool {
    let shared = (0..program.variables.len()).filter(|&var| !program.variables[var].storage.is_private());
    Checker { program, scope: shared.collect(), counters: Vec::new() }.block(&program.body, &[])
}

struct Checker<'a> {
    program: &'a Program,
    /// In the order of declaration.
    scope: Vec<Var>,
    counters: Vec<Var>,
}

impl Checker<'_> {
    /// `exits` are those that have a target here, beside `return`.
    fn block(&mut self, block: &[Stmt], exits: &[Exit]) -> bool {
        let outer = self.scope.len();
        let ok = block.iter().all(|stmt| self.statement(stmt, exits));
        self.scope.truncate(outer);
        ok
    }

    fn statement(&mut self, stmt: &Stmt, exits: &[Exit]) -> bool {
        if !stmt.exprs().into_iter().flat_map(Expr::nodes).all(|node| self.node(node)) {
            return false;
        }
        if let Some(var) = stmt.declares() {
            if self.scope.contains(&var) {
                return false;
            }
            self.scope.push(var);
        }
        let variables = &self.program.variables;
        let written = stmt.writes().map(|var| &variables[var]).filter(|variable| {
            variable.qualifier != Qualifier::Const && !matches!(variable.storage, Storage::Argument(_))
        });
        match stmt {
            Stmt::Let { var, values } => {
                let variable = &variables[*var];
                let element = |lane: usize| variable.element(Some(&Expr::constant(Ty::Int, lane as i128)));
                values.len() == variable.storage.len()
                    && values.iter().enumerate().all(|(lane, value)| value.ty == element(lane))
                    && (variable.storage != Storage::Pointer || self.can_point(*var, &values[0]))
            }
            Stmt::Aim { pointer, place } => pointer.var().is_some_and(|var| self.can_point(var, place)),
            Stmt::Collective { function, target } => {
                written.is_some_and(|variable| variable.storage.is_private()) && function.takes(target.ty)
            }
            Stmt::PooledAtomic { op, target, value } => {
                written.is_some_and(|variable| !variable.storage.is_private())
                    && matches!(
                        (op, target.ty),
                        (Atomic::Add, Ty::Uint) | (Atomic::Min | Atomic::Max, Ty::Int | Ty::Uint)
                    )
                    && target.ty == value.ty
            }
            Stmt::Switch { selector, arms } => {
                let exits = [exits, &[Exit::Break]].concat();
                let is_first = |at: usize| arms[..at].iter().all(|other| other.label != arms[at].label);
                selector.ty == Ty::Int
                    && (0..arms.len()).all(|at| is_first(at) && self.block(&arms[at].body, &exits))
            }
            Stmt::Assign { target, value } => written.is_some() && target.ty == value.ty,
            Stmt::Atomic { target, value, .. } => {
                written.is_some_and(|variable| !variable.storage.is_private())
                    && matches!(target.ty, Ty::Int | Ty::Uint)
                    && target.ty == value.ty
            }
            Stmt::Barrier(_) => true,
            Stmt::If { condition, then, otherwise } => {
                condition.ty == Ty::Int && self.block(then, exits) && self.block(otherwise, exits)
            }
            Stmt::Loop { form, counter, limit, body } => {
                // A counter that goes up is never negative, so C may widen it to the type of a size.
                let ty = variables[*counter].ty;
                let fits = limit.ty == ty || limit.ty == Ty::Ulong && *form != LoopForm::Halving;
                self.counters.push(*counter);
                let ok = fits && self.block(body, &[Exit::Break, Exit::Continue]);
                self.scope.pop();
                ok
            }
            Stmt::Call(body) => self.block(body, &[]),
            Stmt::Exit(exit) => exits.contains(exit) || *exit == Exit::Return,
        }
    }

    /// A pointer points only to private memory that was declared before it, and so outlives it.
    fn can_point(&self, pointer: Var, place: &Expr) -> bool {
        let (variables, age) = (&self.program.variables, |var| self.scope.iter().position(|&it| it == var));
        variables[pointer].storage == Storage::Pointer
            && variables[pointer].ty == place.ty
            && place.var().is_some_and(|var| {
                let storage = variables[var].storage;
                storage.is_private()
                    && storage != Storage::Vector
                    && !self.counters.contains(&var)
                    && age(var) < age(pointer)
            })
    }

    fn node(&self, node: &Expr) -> bool {
        let ty = node.ty;
        let all = |args: &[Expr], ty: Ty| !ty.is_narrow() && args.iter().all(|arg| arg.ty == ty);
        match node.op {
            Op::Const(value) => ty.exact_range().contains(&value),
            Op::Read(var) => self.scope.contains(&var) && self.access(node, var),
            Op::Item(..) => !ty.is_float(),
            Op::Cast => true,
            Op::Neg | Op::Add | Op::Sub | Op::Mul | Op::Min | Op::Max => all(&node.args, ty),
            Op::Rem | Op::And | Op::Or | Op::Xor | Op::Shr => !ty.is_float() && all(&node.args, ty),
            Op::Fma => ty.is_float() && all(&node.args, ty),
            Op::Lt | Op::Ge | Op::Eq | Op::Ne => ty == Ty::Int && all(&node.args, node.args[0].ty),
            Op::AndThen | Op::OrElse => ty == Ty::Int && all(&node.args, ty),
            Op::Select => node.args[0].ty == Ty::Int && all(&node.args[1..], ty),
        }
    }

    fn access(&self, node: &Expr, var: Var) -> bool {
        let variable = &self.program.variables[var];
        let index_fits = match (node.args.first(), variable.storage) {
            (Some(lane), Storage::Vector | Storage::Struct(_)) => {
                matches!(lane.op, Op::Const(n) if (0..LANES as i128).contains(&n))
            }
            (Some(index), storage) => storage.is_indexed() && !index.ty.is_float(),
            (None, storage) => !storage.is_indexed(),
        };
        let has_type =
            !matches!(variable.qualifier, Qualifier::Atomic(..)) || matches!(node.ty, Ty::Int | Ty::Uint);
        index_fits && has_type && node.ty == variable.element(node.args.first())
    }
}
