//! Prints expressions, with parentheses where C needs them or a reader would want them.

use super::Printer;
use crate::generated::expr::{Expr, Op, Query, Ty, Var};
use crate::generated::program::Storage;

/// The symbol of a binary operator.
pub fn infix(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Rem => "%",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        Op::Shr => ">>",
        Op::Lt => "<",
        Op::Ge => ">=",
        Op::Eq => "==",
        Op::Ne => "!=",
        Op::AndThen => "&&",
        Op::OrElse => "||",
        _ => return None,
    })
}

/// Whether `inner` can stand without parentheses as the left or right operand of `outer`.
fn binds_tighter(inner: Op, outer: Op, left: bool) -> bool {
    let level = |op: Op| match op {
        Op::Mul | Op::Rem => Some(3),
        Op::Add | Op::Sub => Some(2),
        Op::AndThen | Op::OrElse => Some(0),
        _ => op.is_comparison().then_some(1),
    };
    level(inner)
        .zip(level(outer))
        .is_some_and(|(inner, outer)| inner > outer || (inner == outer && left && inner > 1))
}

fn literal(ty: Ty, value: i128) -> String {
    format!("{value}{}{}", if ty.is_float() { ".0" } else { "" }, ty.literal_suffix())
}

fn work_item_call(query: Query, dim: usize) -> String {
    let name = match query {
        Query::LocalId => "local_id",
        Query::GlobalId => "global_id",
        Query::GroupId => "group_id",
        Query::LocalSize => "local_size",
        Query::GlobalSize => "global_size",
        Query::NumGroups => "num_groups",
        Query::GlobalOffset => "global_offset",
    };
    format!("get_{name}({dim})")
}

impl Printer<'_> {
    pub(super) fn expr(&self, expr: &Expr) -> String {
        let ty = expr.ty.name();
        match (expr.op, expr.args.as_slice()) {
            (Op::Const(value), _) => literal(expr.ty, value),
            (Op::Read(var), index) => self.c11_load(expr).unwrap_or_else(|| self.place(var, index.first())),
            (Op::Item(query, dim), _) => format!("({ty}){}", work_item_call(query, dim)),
            (Op::Cast, [from]) => format!("({ty}){}", self.operand(from)),
            (Op::Neg, [from]) => match self.operand(from) {
                negative if negative.starts_with('-') => format!("-({negative})"),
                other => format!("-{other}"),
            },
            (Op::Min, args) => format!("min({})", self.list(args)),
            (Op::Max, args) => format!("max({})", self.list(args)),
            (Op::Fma, args) => format!("fma({})", self.list(args)),
            (Op::Select, [condition, a, b]) => {
                format!("{} ? {} : {}", self.operand(condition), self.operand(a), self.operand(b))
            }
            (op, args) => {
                let side = |arg: &Expr, left: bool| match binds_tighter(arg.op, op, left) {
                    true => self.expr(arg),
                    false => self.operand(arg),
                };
                let symbol = infix(op).expect("the other operators are matched above");
                format!("{} {symbol} {}", side(&args[0], true), side(&args[1], false))
            }
        }
    }

    /// An expression that any operator can take.
    pub(super) fn operand(&self, expr: &Expr) -> String {
        let text = self.expr(expr);
        if infix(expr.op).is_some() || expr.op == Op::Select { format!("({text})") } else { text }
    }

    /// An expression that is assigned, where C converts it without a cast.
    pub(super) fn converted(&self, expr: &Expr) -> String {
        if expr.op == Op::Cast { self.expr(&expr.args[0]) } else { self.uncast_item(expr) }
    }

    pub(super) fn list(&self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    fn uncast_item(&self, expr: &Expr) -> String {
        match expr.op {
            Op::Item(query, dim) if !expr.ty.is_narrow() => work_item_call(query, dim),
            _ => self.expr(expr),
        }
    }

    /// A variable as a whole.
    pub(super) fn variable(&self, var: Var) -> String {
        match self.by_pointer.contains(&var) {
            true => format!("(*{})", self.names[var]),
            false => self.names[var].clone(),
        }
    }

    pub(super) fn address(&self, place: &Expr) -> String {
        format!("&{}", self.place(place.var().expect("it is a place"), place.args.first()))
    }

    fn place(&self, var: Var, index: Option<&Expr>) -> String {
        let name = self.variable(var);
        match (index, self.storage(var)) {
            (None, Storage::Pointer) => format!("(*{name})"),
            (Some(Expr { op: Op::Const(field), .. }), Storage::Struct(_)) => format!("{name}.f{field}"),
            (None, _) => name,
            (Some(Expr { op: Op::Const(lane), .. }), Storage::Vector) => format!("{name}.s{lane}"),
            (Some(index), _) => format!("{name}[{}]", self.uncast_item(index)),
        }
    }
}
