//! Prints atomic, work-group and sub-group functions.

use harness::kits::atomic::{Order, Scope};
use harness::types::coordinates;

use super::{INDENT, Printer, braced};
use crate::generated::collective::{Collective, Identity};
use crate::generated::expr::{Expr, Op};
use crate::generated::program::{Atomic, Qualifier, Storage};

fn name(op: Atomic) -> &'static str {
    match op {
        Atomic::Add | Atomic::AddByExchange => "add",
        Atomic::Sub => "sub",
        Atomic::Min => "min",
        Atomic::Max => "max",
        Atomic::And => "and",
        Atomic::Or => "or",
        Atomic::Xor => "xor",
    }
}

/// A call of a C11 atomic function, without `_explicit` where that means the same.
fn c11_call(function: &str, arguments: &str, (order, scope): (Order, Scope)) -> String {
    let order = match (order, function) {
        (Order::SeqCst, _) if scope == Scope::Device => return format!("atomic_{function}({arguments})"),
        (Order::AcqRel, "load") => Order::Acquire,
        (Order::AcqRel, "store") => Order::Release,
        _ => order,
    };
    let on_failure = if function.starts_with("compare") { ", memory_order_relaxed" } else { "" };
    format!("atomic_{function}_explicit({arguments}, {}{on_failure}, {})", order.cl(), scope.cl())
}

impl Printer<'_> {
    /// The order and scope of an element of a C11 atomic array.
    fn c11(&self, place: &Expr) -> Option<(Order, Scope)> {
        let Qualifier::Atomic(order, scope) = self.program.variables[place.var()?].qualifier else {
            return None;
        };
        Some((order, scope))
    }

    pub(super) fn c11_load(&self, place: &Expr) -> Option<String> {
        self.c11(place).map(|how| c11_call("load", &self.address(place), how))
    }

    /// The first store to a local array initialises it.
    pub(super) fn c11_store(&mut self, place: &Expr, value: &Expr) -> Option<String> {
        let (how, var) = (self.c11(place)?, place.var()?);
        let arguments = format!("{}, {}", self.address(place), self.expr(value));
        if matches!(self.storage(var), Storage::Local { .. }) && !self.initialised.contains(&var) {
            self.initialised.push(var);
            return Some(format!("atomic_init({arguments})"));
        }
        Some(c11_call("store", &arguments, how))
    }

    fn update(&self, op: Atomic, target: &Expr, operand: &str) -> String {
        let arguments = format!("{}, {operand}", self.address(target));
        match self.c11(target) {
            Some(how) => c11_call(&format!("fetch_{}", name(op)), &arguments, how) + ";",
            None => format!("atomic_{}({arguments});", name(op)),
        }
    }

    pub(super) fn atomic(&self, op: Atomic, target: &Expr, value: &Expr) -> Vec<String> {
        if op != Atomic::AddByExchange {
            return vec![self.update(op, target, &self.expr(value))];
        }
        let (ty, cell, sum) = (target.ty, self.address(target), format!("old + {}", self.operand(value)));
        if let Some(how) = self.c11(target) {
            let exchange = c11_call("compare_exchange_strong", &format!("{cell}, &old, {sum}"), how);
            return vec![format!("for ({ty} old = 0; !{exchange};) {{}}")];
        }
        vec![
            format!("for ({ty} old = 0, seen; (seen = atomic_cmpxchg({cell}, old, {sum})) != old;)"),
            format!("{INDENT}old = seen;"),
        ]
    }

    pub(super) fn pooled_atomic(&self, op: Atomic, target: &Expr, value: &Expr) -> Vec<String> {
        let lines = [
            format!("{} pooled = sub_group_reduce_{}({});", value.ty, name(op), self.expr(value)),
            format!("if (get_sub_group_local_id() == 0) {}", self.update(op, target, "pooled")),
        ];
        braced(String::new(), &lines)
    }

    pub(super) fn collective(&self, function: Collective, target: &Expr) -> String {
        let (x, launch) = (self.expr(target), &self.program.launch);
        let fold =
            |kind: &str, op: Op| format!("{x} = work_group_{kind}_{}({x})", format!("{op:?}").to_lowercase());
        match function {
            Collective::Reduce(op) => fold("reduce", op),
            Collective::Inclusive(op) => fold("scan_inclusive", op),
            Collective::Exclusive(op) => fold("scan_exclusive", op),
            Collective::Broadcast(from) => {
                let id = coordinates(from, launch.local).map(|id| id.to_string());
                format!("{x} = work_group_broadcast({x}, {})", id[..launch.dims].join(", "))
            }
            Collective::All => format!("{x} = work_group_all({x} != 0) != 0"),
            Collective::Any => format!("{x} = work_group_any({x} != 0) != 0"),
            Collective::SubGroup(Identity::Scans) => {
                format!("{x} = sub_group_scan_inclusive_add({x}) - sub_group_scan_exclusive_add({x})")
            }
            Collective::SubGroup(Identity::Leader) => format!(
                "{x} += sub_group_broadcast({x}, 0u) - sub_group_reduce_add(get_sub_group_local_id() == 0 ? {x} : 0)"
            ),
            Collective::SubGroup(Identity::Bounds) => {
                format!("{x} = max(sub_group_reduce_min({x}), min({x}, sub_group_scan_inclusive_max({x})))")
            }
            Collective::SubGroup(Identity::Votes) => format!(
                "{x} += ((sub_group_all({x} % 2 == 1) != 0) > {x} % 2) | ((sub_group_any({x} % 2 == 1) != 0) < {x} % 2)"
            ),
            Collective::SubGroup(Identity::Barrier) => "sub_group_barrier(CLK_LOCAL_MEM_FENCE)".to_owned(),
        }
    }
}
