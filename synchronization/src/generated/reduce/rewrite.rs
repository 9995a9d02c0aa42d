//! Ways to rewrite a syntax tree, from which the edits are made.

use crate::generated::expr::{Expr, Var};
use crate::generated::program::{Block, Program, Stmt};

/// Every block that comes of applying `edit` to this block or to one inside it.
pub fn in_any_block(block: &Block, edit: &impl Fn(&Block) -> Vec<Block>) -> Vec<Block> {
    let mut results = edit(block);
    for (at, stmt) in block.iter().enumerate() {
        for (arm, inner) in stmt.blocks().into_iter().enumerate() {
            for edited in in_any_block(inner, edit) {
                let mut outer = block.clone();
                *outer[at].blocks_mut()[arm] = edited;
                results.push(outer);
            }
        }
    }
    results
}

/// Every program in which one statement has made way for one of its `replacements`.
pub fn replace_statement(program: &Program, replacements: impl Fn(&Stmt) -> Vec<Block>) -> Vec<Program> {
    let edit = |block: &Block| {
        let splice = |at: usize, new: Block| [&block[..at], &new, &block[at + 1..]].concat();
        let at_each =
            (0..block.len()).map(|at| replacements(&block[at]).into_iter().map(move |new| splice(at, new)));
        at_each.flatten().collect()
    };
    with_bodies(program, in_any_block(&program.body, &edit))
}

pub fn with_bodies(program: &Program, bodies: Vec<Block>) -> Vec<Program> {
    bodies
        .into_iter()
        .map(|body| Program { body, variables: program.variables.clone(), ..*program })
        .collect()
}

pub fn edit_nodes(block: &mut Block, visit: &mut impl FnMut(&mut Expr)) {
    for stmt in block {
        stmt.exprs_mut().into_iter().for_each(|expr| expr.edit(visit));
        stmt.blocks_mut().into_iter().for_each(|inner| edit_nodes(inner, visit));
    }
}

pub fn retain_statements(block: &mut Block, keep: &impl Fn(&Stmt) -> bool) {
    block.retain(keep);
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| retain_statements(inner, keep));
}

/// Puts `value`, which must not read `var` itself, in place of every read of `var`.
pub fn substitute(mut block: Block, var: Var, value: &Expr) -> Block {
    edit_nodes(&mut block, &mut |node| {
        if node.var() == Some(var) {
            *node = value.clone();
        }
    });
    block
}
