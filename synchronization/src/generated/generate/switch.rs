//! `switch`, with gaps between its labels, a `default` anywhere, and arms that fall through.

use super::Builder;
use super::control::Flow;
use super::values::Reach;
use crate::generated::expr::{Op, Ty};
use crate::generated::program::{Arm, Block, Exit, Stmt};

impl Builder {
    /// A `break` that was drawn for a loop around it leaves the `switch` instead. That skips less, so it is legal too.
    pub(super) fn switch(&mut self, flow: Flow, block: &mut Block) -> Option<()> {
        let uniform = self.rng.chance(0.5);
        let (count, spacing) = (2 + self.rng.below(3), self.rng.pick(&[1, 1, 1, 37]));
        let number = self.value(Ty::Uint, 0, if uniform { Reach::Uniform } else { Reach::Shared }).expr;
        let mut selector = number.with_constant(Op::Rem, count as i128 + self.number(2)).cast(Ty::Int);
        if spacing > 1 {
            selector = selector.with_constant(Op::Mul, spacing);
        }
        let mut labels = Vec::from_iter((0..count).map(|at| Some(at as i128 * spacing)));
        if self.rng.chance(0.6) {
            labels[count - 1] = None;
        }
        if self.rng.chance(0.3) {
            self.rng.shuffle(&mut labels);
        }
        let (mark, mut arms) = (self.hazards.mark(), Vec::new());
        for label in labels {
            let mut body =
                if self.rng.chance(0.15) { Block::new() } else { self.block(flow.nested(uniform)) };
            self.hazards.join(&mark);
            if self.rng.chance(0.7) {
                body.push(Stmt::Exit(Exit::Break));
            }
            arms.push(Arm { label, body });
        }
        block.push(Stmt::Switch { selector, arms });
        Some(())
    }
}
