//! The edits that the reducer tries. They know nothing about legality: the interpreter judges each result.

use super::rewrite::{
    edit_nodes, in_any_block, replace_statement, retain_statements, substitute, with_bodies,
};
use crate::generated::expr::{Expr, Op, Query, TYPES, Ty, Var};
use crate::generated::program::{
    Atomic, Block, Exit, Fence, LoopForm, Program, Qualifier, Stmt, Storage, free_variables, nodes,
    statements,
};

/// Lists the programs that one kind of edit makes of a program, the boldest first.
pub type Pass = fn(&Program) -> Vec<Program>;

pub const PASSES: [Pass; 7] =
    [delete, unwrap, shrink_launch, plain_variables, inline, forward, simplify_expressions];

/// Deletes a run of statements. Assignments to the variables that it declared go too, and reads become 1.
fn delete(program: &Program) -> Vec<Program> {
    let runs = |block: &Block| {
        let lengths = std::iter::successors(Some(block.len()), |&len| (len > 1).then(|| len.div_ceil(2)));
        let starts = |len: usize| (0..block.len()).step_by(len.max(1)).rev().map(move |start| (start, len));
        let without =
            |(start, len): (usize, usize)| [&block[..start], &block[block.len().min(start + len)..]].concat();
        lengths.flat_map(starts).map(without).collect()
    };
    let mut bodies = in_any_block(&program.body, &runs);
    for body in &mut bodies {
        let mut lost = free_variables(body);
        lost.retain(|&var| program.variables[var].storage.is_private());
        retain_statements(body, &|stmt| !stmt.writes().is_some_and(|var| lost.contains(&var)));
        edit_nodes(body, &mut |node| {
            if node.var().is_some_and(|var| lost.contains(&var)) {
                *node = Expr::constant(node.ty, 1);
            }
        });
    }
    with_bodies(program, bodies)
}

/// Replaces a statement by its body, or by a plainer statement.
fn unwrap(program: &Program) -> Vec<Program> {
    replace_statement(program, |stmt| match stmt.clone() {
        Stmt::If { condition, then, otherwise } => {
            let inverse = condition.with_constant(Op::Eq, 0);
            let spread = spread_over_items(then.clone());
            vec![then, otherwise.clone(), spread, vec![Stmt::when(inverse, otherwise)]]
        }
        Stmt::Loop { form, counter, limit, body } => {
            let first = Expr::constant(program.variables[counter].ty, (form == LoopForm::Doubling).into());
            let once = [vec![Stmt::Let { var: counter, values: vec![first] }], body.clone()];
            vec![once.concat(), vec![Stmt::Loop { form: LoopForm::Up, counter, limit, body }]]
        }
        Stmt::Switch { selector, arms } => {
            let alone = |at: usize| {
                let mut body = arms[at].body.clone();
                body.pop_if(|last| *last == Stmt::Exit(Exit::Break));
                let chosen = selector.clone().with_constant(Op::Eq, arms[at].label.unwrap_or(0));
                let others = Stmt::Switch {
                    selector: selector.clone(),
                    arms: [&arms[..at], &arms[at + 1..]].concat(),
                };
                [body.clone(), vec![Stmt::when(chosen, body)], vec![others]]
            };
            (0..arms.len()).flat_map(alone).collect()
        }
        Stmt::PooledAtomic { op, target, value } => vec![vec![Stmt::Atomic { op, target, value }]],
        Stmt::Collective { .. } => vec![vec![Stmt::Barrier(Fence::Local)]],
        Stmt::Call(body) => vec![body],
        Stmt::Atomic { target, value, .. } => vec![
            vec![Stmt::Assign { target: target.clone(), value: value.clone() }],
            vec![Stmt::Atomic { op: Atomic::Add, target, value }],
        ],
        Stmt::Barrier(_) => vec![vec![Stmt::Barrier(Fence::Local)], vec![Stmt::Barrier(Fence::Global)]],
        _ => Vec::new(),
    })
}

/// Turns constant indices into the local id, so that what one item did, all can do without a race.
fn spread_over_items(mut block: Block) -> Block {
    edit_nodes(&mut block, &mut |node| {
        if let (Op::Read(_), [index @ Expr { op: Op::Const(_), .. }]) = (node.op, node.args.as_mut_slice()) {
            *index = Expr::item(Ty::Int, Query::LocalId, 0);
        }
    });
    block
}

fn shrink_launch(program: &Program) -> Vec<Program> {
    let launch = program.launch;
    let mut launches = vec![launch; 3];
    launches[0].groups = [1; 3];
    launches[1].offset = [0; 3];
    launches[2].dims = 1;
    launches[2].local = [launch.group_size(), 1, 1];
    launches[2].groups = [launch.group_count(), 1, 1];
    launches[2].offset = [launch.offset[0], 0, 0];
    for dim in 0..launch.dims {
        for size in [1, 2, 4, 8, 16].into_iter().filter(|&size| size < launch.local[dim]) {
            let mut smaller = launch;
            smaller.local[dim] = size;
            launches.push(smaller);
        }
    }
    // With one item nothing diverges, and a value that the driver mislays tends to be right by luck.
    launches.retain(|smaller| smaller.group_size() >= launch.group_size().min(2));
    launches.into_iter().map(|launch| Program { launch, ..program.clone() }).collect()
}

/// Turns a type into `int` everywhere, drops qualifiers, and turns the other private variables into scalars.
fn plain_variables(program: &Program) -> Vec<Program> {
    let mut results = Vec::new();
    let mut try_edit = |edit: &dyn Fn(&mut Program)| {
        let mut edited = program.clone();
        edit(&mut edited);
        results.push(edited);
    };
    for ty in TYPES {
        try_edit(&|program| retype(program, ty, Ty::Int));
    }
    try_edit(&|program| retype(program, Ty::Double, Ty::Float));
    for (var, variable) in program.variables.iter().enumerate() {
        try_edit(&|program| program.variables[var].qualifier = Qualifier::None);
        match variable.storage {
            Storage::Pointer => try_edit(&|program| program.variables[var].storage = Storage::Scalar),
            Storage::Vector | Storage::PrivateArray | Storage::Struct(_) => {
                (0..variable.storage.len())
                    .for_each(|lane| try_edit(&|program| keep_lane(program, var, lane)));
            }
            Storage::Local { len, argument: true } => {
                try_edit(&|program| program.variables[var].storage = Storage::Local { len, argument: false });
            }
            _ => {}
        }
    }
    results
}

fn retype(program: &mut Program, from: Ty, to: Ty) {
    let new = |ty: Ty| if ty == from { to } else { ty };
    for variable in &mut program.variables {
        variable.ty = new(variable.ty);
        if let Storage::Struct(fields) = &mut variable.storage {
            *fields = fields.map(new);
        }
    }
    edit_nodes(&mut program.body, &mut |node| {
        while node.op == Op::Cast && new(node.ty) == new(node.args[0].ty) {
            *node = node.args.remove(0);
        }
        node.ty = new(node.ty);
    });
}

fn keep_lane(program: &mut Program, var: Var, lane: usize) {
    fn trim(block: &mut Block, var: Var, lane: usize) {
        for stmt in block {
            match stmt {
                Stmt::Let { var: declared, values } if *declared == var => {
                    *values = vec![values[lane].clone()]
                }
                _ => stmt.blocks_mut().into_iter().for_each(|inner| trim(inner, var, lane)),
            }
        }
    }
    let variable = &mut program.variables[var];
    variable.ty = variable.element(Some(&Expr::constant(Ty::Int, lane as i128)));
    variable.storage = Storage::Scalar;
    trim(&mut program.body, var, lane);
    edit_nodes(&mut program.body, &mut |node| {
        if node.var() == Some(var) {
            node.args.clear();
        }
    });
}

/// Removes a scalar that is read once by putting its initial value there, and declares a scalar where it
/// is assigned instead of earlier.
fn inline(program: &Program) -> Vec<Program> {
    let mut results = Vec::new();
    for stmt in statements(&program.body) {
        let Stmt::Let { var, values } = stmt else { continue };
        let [value] = values.as_slice() else { continue };
        let mut without = program.clone();
        retain_statements(&mut without.body, &|other| other != stmt);
        results.extend(replace_statement(&without, |other| match other {
            Stmt::Assign { value, .. } if other.writes() == Some(*var) => {
                vec![vec![Stmt::Let { var: *var, values: vec![value.clone()] }]]
            }
            _ => Vec::new(),
        }));
        let reads = nodes(&program.body).into_iter().filter(|node| node.var() == Some(*var)).count();
        let is_name = value.var().is_some()
            && (value.args.is_empty() || program.variables[*var].storage == Storage::Pointer);
        if reads == 1 || matches!(value.op, Op::Const(_)) || is_name {
            results.push(Program { body: substitute(without.body, *var, value), ..without });
        }
    }
    results
}

/// Removes an assignment, and puts its value wherever its variable or array is read.
fn forward(program: &Program) -> Vec<Program> {
    let bypass = |stmt: &Stmt| {
        let Stmt::Assign { target, value } = stmt else { return None };
        let (var, mut body) = (target.var()?, program.body.clone());
        retain_statements(&mut body, &|other| other.writes() != Some(var));
        let recursive = value.nodes().iter().any(|node| node.var() == Some(var));
        (!recursive).then(|| substitute(body, var, value))
    };
    with_bodies(program, statements(&program.body).into_iter().filter_map(bypass).collect())
}

/// Replaces one node of an expression by a constant, the local id or one of its operands.
fn simplify_expressions(program: &Program) -> Vec<Program> {
    let mut results = Vec::new();
    for (position, node) in nodes(&program.body).into_iter().enumerate() {
        let mut simpler = vec![Expr::constant(node.ty, 0), Expr::constant(node.ty, 1)];
        simpler.extend(node.args.iter().map(|arg| arg.clone().cast(node.ty)));
        simpler.extend(node.args.iter().filter(|arg| arg.ty != node.ty).cloned());
        simpler.push(Expr::item(Ty::Int, Query::LocalId, 0).cast(node.ty));
        simpler.push(Expr::constant(node.ty, 2));
        for replacement in simpler {
            let (mut edited, mut seen) = (program.clone(), 0);
            edit_nodes(&mut edited.body, &mut |node| {
                if seen == position {
                    *node = replacement.clone();
                }
                seen += 1;
            });
            results.push(edited);
        }
    }
    results
}
