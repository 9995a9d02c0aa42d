//! Loops and `switch`: which items run which part, and where their exits land.

use super::Machine;
use crate::generated::arithmetic::apply;
use crate::generated::expr::{Expr, Op, Query, Var};
use crate::generated::illegal::{Illegal, require};
use crate::generated::program::{Arm, Exit, LoopForm, Stmt};

const MAX_ROUNDS: usize = 100;

impl Machine<'_> {
    pub(super) fn switch(&mut self, selector: &Expr, arms: &[Arm], items: &[usize]) -> Result<(), Illegal> {
        let arm_of = |label| arms.iter().position(|arm| arm.label == label);
        let mut entries = Vec::new();
        for &item in items {
            entries.push(arm_of(Some(self.eval(selector, item)?)).or(arm_of(None)));
        }
        let barriers = self.barriers;
        for (at, arm) in arms.iter().enumerate() {
            let entered = items.iter().zip(&entries).filter(|(_, entry)| entry.is_some_and(|it| it <= at));
            self.block(&arm.body, entered.map(|(&item, _)| item).collect())?;
        }
        self.land(Exit::Break, items);
        // Items that come by different labels may not count as having entered one conditional.
        require(
            self.barriers == barriers || entries.iter().all(|&entry| entry == entries[0]),
            Illegal::DivergentBarrier,
        )
    }

    pub(super) fn repeat(
        &mut self,
        form: LoopForm,
        counter: Var,
        limit: &Expr,
        body: &[Stmt],
        entered: &[usize],
    ) -> Result<(), Illegal> {
        let (mut items, barriers) = (entered.to_vec(), self.barriers);
        for round in 0..MAX_ROUNDS {
            let mut staying = Vec::new();
            for &item in &items {
                if self.exits[item].is_none() && self.step(form, counter, limit, item, round == 0)? {
                    staying.push(item);
                }
            }
            items = staying;
            if items.is_empty() {
                self.land(Exit::Break, entered);
                return Ok(());
            }
            self.has_uneven_loop |= items.len() < entered.len() && self.barriers > barriers;
            self.block(body, items.clone())?;
            self.land(Exit::Continue, &items);
        }
        Err(Illegal::TooLong)
    }

    /// Sets an item's loop counter for its next round, and says whether it runs that round.
    fn step(
        &mut self,
        form: LoopForm,
        counter: Var,
        limit: &Expr,
        item: usize,
        first: bool,
    ) -> Result<bool, Illegal> {
        let (ty, launch) = (self.program.variables[counter].ty, self.program.launch);
        let value = match (form, self.cells[counter][item].value.filter(|_| !first)) {
            (LoopForm::Halving, None) => self.eval(limit, item)?,
            (LoopForm::Halving, Some(last)) => apply(Op::Shr, ty, &[last, 1])?,
            (LoopForm::Doubling, None) => 1,
            (LoopForm::Doubling, Some(last)) => apply(Op::Mul, ty, &[last, 2])?,
            (LoopForm::Strided, None) => launch.query(Query::LocalId, 0, self.group, item) as i128,
            (LoopForm::Strided, Some(last)) => apply(Op::Add, ty, &[last, launch.local[0] as i128])?,
            (_, None) => 0,
            (_, Some(last)) => apply(Op::Add, ty, &[last, 1])?,
        };
        self.cells[counter][item].value = Some(value);
        Ok(match form {
            LoopForm::Halving => value > 0,
            LoopForm::DoWhile if first => true,
            _ => value < self.eval(limit, item)?,
        })
    }

    /// Lets the items that took `exit` go on from here.
    pub(super) fn land(&mut self, exit: Exit, items: &[usize]) {
        for &item in items {
            self.exits[item].take_if(|taken| *taken == exit);
        }
    }
}
