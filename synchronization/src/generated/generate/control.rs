//! Branches, loops, calls and early exits, and where barriers may stand among them.

use super::values::Reach;
use super::{Binding, Builder, Feature};
use crate::generated::expr::{Expr, Op, Ty, Var};
use crate::generated::program::{Block, Exit, Fence, LoopForm, Qualifier, Stmt, Storage, statements};

/// Who may take an exit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leavers {
    /// There is no loop to leave.
    NoTarget,
    Nobody,
    /// Barriers may follow, so all items or none.
    WholeGroup,
    Anyone,
}

/// What is known about the control flow at a point of the program.
#[derive(Clone, Copy)]
pub struct Flow {
    pub depth: usize,
    /// All items of a group come here together, or none does: a barrier is legal.
    pub converged: bool,
    /// An item may come here more than once.
    pub repeats: bool,
    from_loop: Leavers,
    from_function: Leavers,
}

impl Flow {
    pub const FUNCTION: Flow = Flow {
        depth: 0,
        converged: true,
        repeats: false,
        from_loop: Leavers::NoTarget,
        from_function: Leavers::WholeGroup,
    };

    pub fn nested(self, stays_together: bool) -> Flow {
        Flow { depth: self.depth + 1, converged: self.converged && stays_together, ..self }
    }

    /// The body of a loop whose every round the whole group runs to its end.
    pub fn in_whole_rounds(self) -> Flow {
        Flow { from_loop: Leavers::Nobody, ..self.in_loop(true) }
    }

    fn in_loop(self, stays_together: bool) -> Flow {
        let body = self.nested(stays_together);
        Flow {
            repeats: true,
            from_loop: if body.converged { Leavers::WholeGroup } else { Leavers::Anyone },
            ..body
        }
    }
}

pub fn contains(block: &[Stmt], test: impl Fn(&Stmt) -> bool) -> bool {
    statements(block).into_iter().any(test)
}

/// The most rounds of a loop, and so the bound of its counter.
const MAX_ROUNDS: usize = 20;

impl Builder {
    pub(super) fn uniform_branch(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let condition = self.condition(Reach::Uniform);
        self.branch(condition, flow.nested(true), block)
    }

    pub(super) fn divergent_branch(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let condition = self.condition(Reach::Shared);
        self.branch(condition, flow.nested(false), block)
    }

    pub(super) fn disguised_branch(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let outcome = self.rng.chance(0.8);
        let condition = self.disguised(outcome);
        self.branch(condition, flow.nested(true), block)
    }

    fn branch(&mut self, condition: Expr, inside: Flow, block: &mut Block) -> Option<()> {
        let mark = self.hazards.mark();
        let then = self.block(inside);
        self.hazards.join(&mark);
        let otherwise = if self.rng.chance(0.35) { self.block(inside) } else { Block::new() };
        self.hazards.join(&mark);
        block.push(Stmt::If { condition, then, otherwise });
        Some(())
    }

    /// `least`, plus a computed number below `spread`.
    fn rounds(&mut self, least: usize, spread: usize, reach: Reach) -> Expr {
        let by_id =
            reach != Reach::Uniform && least + self.launch.group_size() <= MAX_ROUNDS && self.rng.chance(0.5);
        let extra =
            if by_id { self.local_index(Ty::Int) } else { self.index_below(spread, reach).cast(Ty::Int) };
        match extra.op {
            Op::Const(extra) => Expr::constant(Ty::Int, extra + least as i128),
            _ if least == 0 => extra,
            _ => extra.with_constant(Op::Add, least as i128),
        }
    }

    /// Adds a loop whose counter is in scope while `fill` makes the body.
    fn repeat(
        &mut self,
        (form, limit): (LoopForm, Expr),
        uniform: bool,
        block: &mut Block,
        fill: impl FnOnce(&mut Builder, Var) -> Block,
    ) -> Option<()> {
        self.repeat_with((Ty::Int, MAX_ROUNDS), (form, limit), uniform, block, fill)
    }

    /// The same with a counter of this type and bound.
    pub(super) fn repeat_with(
        &mut self,
        (ty, bound): (Ty, usize),
        (form, limit): (LoopForm, Expr),
        uniform: bool,
        block: &mut Block,
        fill: impl FnOnce(&mut Builder, Var) -> Block,
    ) -> Option<()> {
        let counter = self.declare("i", ty, Storage::Scalar, Qualifier::None);
        self.scope.push(Binding { var: counter, bound: bound as i128, uniform, mutable: false });
        let mark = self.hazards.mark();
        let body = fill(self, counter);
        self.hazards.join(&mark);
        self.scope.pop();
        block.push(Stmt::Loop { form, counter, limit, body });
        Some(())
    }

    fn loop_head(&mut self, reach: Reach) -> (LoopForm, Expr) {
        let form = self.weighted(&[(4, LoopForm::Up), (1, LoopForm::Halving), (1, LoopForm::DoWhile)]);
        let least = self.rng.below(3);
        (form, self.rounds(least, if form == LoopForm::Halving { 9 } else { 4 }, reach))
    }

    pub(super) fn uniform_loop(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let head = self.loop_head(Reach::Uniform);
        self.repeat(head, true, block, |builder, _| builder.uniform_body(flow))
    }

    fn uniform_body(&mut self, flow: Flow) -> Block {
        let mark = self.hazards.mark();
        let mut body = self.block(flow.in_loop(true));
        if self.hazards.races_when_repeated(&mark) {
            let skips_end = contains(&body, |stmt| *stmt == Stmt::Exit(Exit::Continue));
            let at = if skips_end || self.rng.chance(0.3) { 0 } else { body.len() };
            body.insert(at, Stmt::Barrier(Fence::Both));
        }
        body
    }

    /// A loop that doubles its counter up to the group's size, or shares out a range among the items.
    pub(super) fn striding_loop(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let ty = self.index_type();
        let counter = self.counter_type(ty);
        if self.rng.chance(0.5) {
            let (head, bound) =
                ((LoopForm::Doubling, self.group_size_as_limit(ty)), self.launch.group_size());
            return self
                .repeat_with((counter, bound), head, true, block, |builder, _| builder.uniform_body(flow));
        }
        let least = self.rng.below(3 * self.launch.local[0]);
        let head = (LoopForm::Strided, self.rounds(least, 4, Reach::Uniform).cast(ty));
        self.repeat_with((counter, least + 4), head, false, block, |builder, _| {
            builder.block(flow.in_loop(false))
        })
    }

    /// People count in 32 bits even up to a `size_t`.
    pub(super) fn counter_type(&mut self, limit: Ty) -> Ty {
        if limit == Ty::Ulong { self.rng.pick(&[Ty::Int, Ty::Uint, Ty::Uint, Ty::Ulong]) } else { limit }
    }

    pub(super) fn divergent_loop(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let head = self.loop_head(Reach::Private);
        self.repeat(head, false, block, |builder, _| builder.block(flow.in_loop(false)))
    }

    /// A loop that some items leave before others, with barriers only in the rounds that all of them run.
    pub(super) fn ragged_loop(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let common = 1 + self.rng.below(3);
        let own_rounds = self.rounds(common, 4, Reach::Private);
        let form = self.rng.pick(&[LoopForm::Up, LoopForm::Up, LoopForm::DoWhile]);
        let by_break = self.sometimes(Feature::TakenExit, 0.5);
        let limit = if by_break { Expr::constant(Ty::Int, common as i128 + 3) } else { own_rounds.clone() };
        let apart = Flow { from_loop: Leavers::Nobody, ..flow.in_loop(false) };
        let together = Flow { converged: true, ..apart.nested(true) };
        self.repeat((form, limit), true, block, |builder, counter| {
            builder.scoped(apart, |builder, body| {
                let round = builder.read(counter, None);
                if by_break {
                    body.push(Stmt::when(
                        round.clone().with(Op::Ge, own_rounds),
                        vec![Stmt::Exit(Exit::Break)],
                    ));
                }
                let mark = builder.hazards.mark();
                builder.statement(apart, body);
                let mut then = builder.block(together);
                builder.hazards.join(&mark);
                let guard = body.len();
                if builder.rng.chance(0.5) {
                    builder.statement(apart, body);
                }
                if builder.hazards.races_when_repeated(&mark) {
                    then.insert(0, Stmt::Barrier(Fence::Both));
                    then.push(Stmt::Barrier(Fence::Both));
                } else if !contains(&then, |stmt| matches!(stmt, Stmt::Barrier(_))) {
                    then.push(Stmt::Barrier(Fence::Local));
                }
                body.insert(guard, Stmt::when(round.with_constant(Op::Lt, common as i128), then));
            })
        })
    }

    /// Calls a new function, and sometimes calls it again, so that one barrier has two call sites.
    pub(super) fn call(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let twice = self.rng.chance(0.3);
        let inside = Flow {
            repeats: flow.repeats || twice,
            from_loop: Leavers::NoTarget,
            from_function: if flow.converged { Leavers::WholeGroup } else { Leavers::Anyone },
            ..flow.nested(true)
        };
        let mark = self.hazards.mark();
        let body = self.scoped(inside, |builder, body| {
            builder.some_statements(inside, body);
            builder.tail(inside, body);
        });
        if twice || contains(&body, |stmt| *stmt == Stmt::Exit(Exit::Return)) {
            self.hazards.join(&mark);
        }
        if twice {
            block.push(Stmt::Call(body.clone()));
            if self.hazards.races_when_repeated(&mark) {
                block.push(Stmt::Barrier(Fence::Both));
            }
        }
        block.push(Stmt::Call(body));
        Some(())
    }

    /// The end of a function, past its last barrier, where any item may return.
    pub(super) fn tail(&mut self, flow: Flow, block: &mut Block) {
        if self.sometimes(Feature::TakenExit, 0.5) {
            let flow = Flow { converged: false, from_function: Leavers::Anyone, ..flow };
            block.push(Stmt::when(self.condition(Reach::Shared), vec![Stmt::Exit(Exit::Return)]));
            self.statement(flow, block);
        }
    }

    fn exit(&mut self, flow: Flow) -> (Exit, Leavers) {
        if flow.from_loop == Leavers::NoTarget || self.rng.chance(0.25) {
            return (Exit::Return, flow.from_function);
        }
        (self.rng.pick(&[Exit::Break, Exit::Continue]), flow.from_loop)
    }

    pub(super) fn untaken_exit(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let (exit, _) = self.exit(flow);
        block.push(Stmt::when(self.disguised(false), vec![Stmt::Exit(exit)]));
        self.statement(flow, block);
        Some(())
    }

    pub(super) fn taken_exit(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let (exit, leavers) = self.exit(flow);
        let condition = match leavers {
            Leavers::Anyone => self.condition(Reach::Shared),
            // A return from the kernel leaves the rest of it untested, so it is made rare.
            Leavers::WholeGroup if flow.converged && exit == Exit::Return => {
                self.condition(Reach::Uniform).with(Op::AndThen, self.condition(Reach::Uniform))
            }
            Leavers::WholeGroup if flow.converged => self.condition(Reach::Uniform),
            _ => return None,
        };
        block.push(Stmt::when(condition, vec![Stmt::Exit(exit)]));
        Some(())
    }
}
