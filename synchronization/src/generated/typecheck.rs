//! The static rules. They cover code that never runs too, so a build failure is never our own.

use super::expr::{Expr, Op, Ty, Var};
use super::program::{Exit, LANES, Program, Qualifier, Stmt, Storage};

pub fn is_well_formed(program: &Program) -> bool {
    let shared = (0..program.variables.len()).filter(|&var| !program.variables[var].storage.is_private());
    Checker { program, scope: shared.collect() }.block(&program.body, false)
}

struct Checker<'a> {
    program: &'a Program,
    scope: Vec<Var>,
}

impl Checker<'_> {
    fn block(&mut self, block: &[Stmt], in_loop: bool) -> bool {
        let outer = self.scope.len();
        let ok = block.iter().all(|stmt| self.statement(stmt, in_loop));
        self.scope.truncate(outer);
        ok
    }

    fn statement(&mut self, stmt: &Stmt, in_loop: bool) -> bool {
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
                values.len() == variables[*var].storage.len()
                    && values.iter().all(|value| value.ty == variables[*var].ty)
            }
            Stmt::Assign { target, value } => written.is_some() && target.ty == value.ty,
            Stmt::Atomic { target, value, .. } => {
                written.is_some_and(|variable| !variable.storage.is_private())
                    && matches!(target.ty, Ty::Int | Ty::Uint)
                    && target.ty == value.ty
            }
            Stmt::Barrier(_) => true,
            Stmt::If { condition, then, otherwise } => {
                condition.ty == Ty::Int && self.block(then, in_loop) && self.block(otherwise, in_loop)
            }
            Stmt::Loop { limit, body, .. } => {
                let ok = limit.ty == Ty::Int && self.block(body, true);
                self.scope.pop();
                ok
            }
            Stmt::Call(body) => self.block(body, false),
            Stmt::Exit(exit) => in_loop || *exit == Exit::Return,
        }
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
            (Some(lane), Storage::Vector) => {
                matches!(lane.op, Op::Const(n) if (0..LANES as i128).contains(&n))
            }
            (Some(index), storage) => storage.is_indexed() && !index.ty.is_float(),
            (None, storage) => !storage.is_indexed(),
        };
        index_fits && node.ty == variable.ty
    }
}
