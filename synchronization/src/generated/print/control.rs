//! Prints branches, loops and calls.

use super::{Printer, braced};
use crate::generated::expr::{Expr, Op, Var};
use crate::generated::program::{Arm, LoopForm, Stmt, Storage, free_variables, statements};

impl Printer<'_> {
    pub(super) fn switch(&mut self, selector: &Expr, arms: &[Arm]) -> Vec<String> {
        let mut lines = Vec::new();
        for arm in arms {
            let label = arm.label.map_or("default:".to_owned(), |label| format!("case {label}:"));
            lines.extend(braced(label, &self.block(&arm.body)));
        }
        braced(format!("switch ({})", self.expr(selector)), &lines)
    }

    pub(super) fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> Vec<String> {
        let head = format!("if ({})", self.expr(condition));
        let body = self.block(then);
        if let ([Stmt::Exit(_) | Stmt::Barrier(_)], []) = (then, otherwise) {
            return vec![format!("{head} {}", body[0])];
        }
        let mut lines = braced(head, &body);
        if !otherwise.is_empty() {
            lines.pop();
            lines.extend(braced("} else".to_owned(), &self.block(otherwise)));
        }
        lines
    }

    pub(super) fn repeat(
        &mut self,
        form: LoopForm,
        counter: Var,
        limit: &Expr,
        body: &[Stmt],
    ) -> Vec<String> {
        let body = self.block(body);
        let i = &self.names[counter];
        let ty = self.program.variables[counter].ty;
        let test = self.expr(&Expr::new(ty, Op::Read(counter), []).with(Op::Lt, limit.clone()));
        match form {
            LoopForm::Up => braced(format!("for ({ty} {i} = 0; {test}; {i}++)"), &body),
            LoopForm::Doubling => braced(format!("for ({ty} {i} = 1; {test}; {i} *= 2)"), &body),
            LoopForm::Strided => {
                braced(format!("for ({ty} {i} = get_local_id(0); {test}; {i} += get_local_size(0))"), &body)
            }
            LoopForm::Halving => {
                braced(format!("for ({ty} {i} = {}; {i} > 0; {i} >>= 1)", self.expr(limit)), &body)
            }
            LoopForm::DoWhile => {
                let mut lines = vec![format!("{ty} {i} = 0;")];
                lines.extend(braced("do".to_owned(), &body));
                lines.pop();
                lines.push(format!("}} while (++{test});"));
                lines
            }
        }
    }

    /// The variables whose address is taken. A function must not work on a copy of one.
    fn pointed_to(&self) -> Vec<Var> {
        let target = |stmt: &Stmt| match stmt {
            Stmt::Let { var, values } if self.storage(*var) == Storage::Pointer => values[0].var(),
            Stmt::Aim { place, .. } => place.var(),
            _ => None,
        };
        let targets = statements(&self.program.body).into_iter().filter_map(target);
        targets.filter(|&var| self.storage(var) != Storage::Pointer).collect()
    }

    /// Defines a function with this body, unless there is one already, and returns the call.
    pub(super) fn call(&mut self, body: &[Stmt]) -> String {
        let vars = free_variables(body);
        // A store through a pointer leaves the pointer as it is.
        let changes = |stmt: &Stmt| {
            stmt.writes()
                .filter(|&var| self.storage(var) != Storage::Pointer || matches!(stmt, Stmt::Aim { .. }))
        };
        let mut changed: Vec<Var> = statements(body).into_iter().filter_map(changes).collect();
        changed.extend(self.pointed_to());
        changed.retain(|&var| {
            vars.contains(&var)
                && self.storage(var).is_private()
                && self.storage(var) != Storage::PrivateArray
        });
        let pass = |var: &Var| match (changed.contains(var), self.by_pointer.contains(var)) {
            (true, false) => format!("&{}", self.names[*var]),
            (false, true) => format!("*{}", self.names[*var]),
            _ => self.names[*var].clone(),
        };
        let arguments = vars.iter().map(pass).collect::<Vec<_>>().join(", ");

        let callers = std::mem::replace(&mut self.by_pointer, changed);
        let function = (self.parameters(&vars), self.block(body));
        self.by_pointer = callers;
        let number = self.functions.iter().position(|known| *known == function).unwrap_or_else(|| {
            self.functions.push(function);
            self.functions.len() - 1
        });
        format!("{}({arguments})", self.function_name(number))
    }
}
