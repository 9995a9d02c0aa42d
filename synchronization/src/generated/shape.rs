//! Tells which reduced kernels show the same fault, as far as their form can.

use super::collective::Collective;
use super::expr::Op;
use super::program::{Exit, Program, Qualifier, Stmt, Storage, Variable, free_variables, nodes};

/// The words that shapes are made of.
pub const WORDS: [&str; 19] = [
    "if",
    "loop",
    "call",
    "break",
    "continue",
    "return",
    "barrier",
    "atomic",
    "local memory",
    "private array",
    "vector",
    "floating point",
    "negation",
    "switch",
    "work-group",
    "sub-group",
    "struct",
    "pointer",
    "c11",
];

/// The nesting of branches, loops, calls, exits and barriers, then the ingredients that the reducer could
/// not remove. Names, constants, the launch and the number of plain statements make no difference.
///
/// For example `if{return} barrier`, or `barrier with floating point, negation`.
pub fn shape(program: &Program) -> String {
    let variables = || nodes(&program.body).into_iter().filter_map(|node| node.var());
    let any = |test: &dyn Fn(&Variable) -> bool| variables().any(|var| test(&program.variables[var]));
    let stored_in = |storage: Storage| any(&|variable| variable.storage == storage);
    let float_op = |op: Op| nodes(&program.body).iter().any(|node| node.ty.is_float() && node.op == op);
    let is_local = |var: &usize| matches!(program.variables[*var].storage, Storage::Local { .. });
    let ingredients = [
        (free_variables(&program.body).iter().any(is_local), "local memory"),
        (stored_in(Storage::PrivateArray), "private array"),
        (stored_in(Storage::Vector), "vector"),
        (any(&|variable| matches!(variable.storage, Storage::Struct(_))), "struct"),
        (stored_in(Storage::Pointer), "pointer"),
        (any(&|variable| matches!(variable.qualifier, Qualifier::Atomic(..))), "c11"),
        (nodes(&program.body).iter().any(|node| node.ty.is_float()), "floating point"),
        (float_op(Op::Neg), "negation"),
    ];
    let present: Vec<&str> =
        ingredients.iter().filter(|(present, _)| *present).map(|(_, name)| *name).collect();
    match (skeleton(&program.body), present.join(", ")) {
        (skeleton, present) if skeleton.is_empty() => {
            format!("straight-line {present}").trim_end().to_owned()
        }
        (skeleton, present) if present.is_empty() => skeleton,
        (skeleton, present) => format!("{skeleton} with {present}"),
    }
}

fn skeleton(block: &[Stmt]) -> String {
    let word = |stmt: &Stmt| {
        Some(match stmt {
            Stmt::Let { .. } | Stmt::Assign { .. } | Stmt::Aim { .. } => return None,
            Stmt::Collective { function: Collective::SubGroup(_), .. } => "sub-group".to_owned(),
            Stmt::Collective { .. } => "work-group".to_owned(),
            Stmt::PooledAtomic { .. } => "sub-group atomic".to_owned(),
            Stmt::Switch { arms, .. } => {
                format!("switch{{{}}}", Vec::from_iter(arms.iter().map(|arm| skeleton(&arm.body))).join("|"))
            }
            Stmt::Atomic { .. } => "atomic".to_owned(),
            Stmt::Barrier(_) => "barrier".to_owned(),
            Stmt::If { then, otherwise, .. } if otherwise.is_empty() => format!("if{{{}}}", skeleton(then)),
            Stmt::If { then, otherwise, .. } => {
                format!("if{{{}}}else{{{}}}", skeleton(then), skeleton(otherwise))
            }
            Stmt::Loop { body, .. } => format!("loop{{{}}}", skeleton(body)),
            Stmt::Call(body) => format!("call{{{}}}", skeleton(body)),
            Stmt::Exit(Exit::Break) => "break".to_owned(),
            Stmt::Exit(Exit::Continue) => "continue".to_owned(),
            Stmt::Exit(Exit::Return) => "return".to_owned(),
        })
    };
    let mut words: Vec<String> = block.iter().filter_map(word).collect();
    words.dedup();
    words.join(" ")
}
