//! The oracle: runs a program on the host, and refuses one that is not legal.
//!
//! The items of a group run in lockstep, each statement under the set of items that reach it. A program
//! without races gives the same result in every schedule, so this one will do; and the specification's
//! rules for barriers in branches and loops become one rule, that the set is whole at a barrier.

mod control;

use super::arithmetic::{apply, convert, update};
use super::collective::Collective;
use super::expr::{Expr, Op, Ty, Var};
use super::illegal::{Illegal, require};
use super::memory::{Actor, Cell, Touch};
use super::program::{Atomic, Exit, Fence, LANES, Program, Qualifier, Stmt, Storage};
use super::typecheck::is_well_formed;

/// What each global buffer holds after the launch, by variable. Other variables' entries are empty.
pub type Buffers = Vec<Vec<i128>>;

pub fn interpret(program: &Program) -> Result<Buffers, Illegal> {
    let machine = run(program)?;
    let contents = |(variable, cells): (_, &Vec<Cell>)| match machine.storage(variable) {
        Storage::Global { .. } => cells.iter().filter_map(|cell| cell.value).collect(),
        _ => Vec::new(),
    };
    Ok(machine.cells.iter().enumerate().map(contents).collect())
}

/// Whether a group passes a barrier in a loop that some of its items leave before others.
pub fn has_uneven_loop(program: &Program) -> bool {
    run(program).is_ok_and(|machine| machine.has_uneven_loop)
}

fn run(program: &Program) -> Result<Machine<'_>, Illegal> {
    require(is_well_formed(program), Illegal::IllFormed)?;
    let size = program.launch.group_size();
    let cells = program.variables.iter().map(|variable| match variable.storage {
        Storage::Global { len, fill } => (0..len).map(|index| Cell::holding(fill.at(index))).collect(),
        Storage::Argument(value) => vec![Cell::holding(value)],
        Storage::Local { len, .. } => vec![Cell::default(); len],
        private => vec![Cell::default(); private.len() * size],
    });
    let mut machine = Machine {
        program,
        cells: cells.collect(),
        group: 0,
        exits: Vec::new(),
        barriers: 0,
        has_uneven_loop: false,
    };
    for group in 0..program.launch.group_count() {
        machine.run_group(group)?;
    }
    Ok(machine)
}

struct Machine<'a> {
    program: &'a Program,
    /// By variable. The items' copies of a private variable lie one after another. A pointer holds
    /// `LANES * variable + index`.
    cells: Vec<Vec<Cell>>,
    group: usize,
    /// By item: the exit that it has taken and that has not yet reached its loop or function.
    exits: Vec<Option<Exit>>,
    /// How many barriers and collective functions have been passed.
    barriers: usize,
    has_uneven_loop: bool,
}

impl Machine<'_> {
    fn storage(&self, var: Var) -> Storage {
        self.program.variables[var].storage
    }

    fn run_group(&mut self, group: usize) -> Result<(), Illegal> {
        let size = self.program.launch.group_size();
        self.group = group;
        self.exits = vec![None; size];
        for (variable, cells) in self.program.variables.iter().zip(&mut self.cells) {
            match variable.storage {
                Storage::Local { .. } => cells.fill(Cell::default()),
                _ => cells.iter_mut().for_each(Cell::fence),
            }
        }
        self.block(&self.program.body, (0..size).collect())
    }

    fn block(&mut self, block: &[Stmt], mut items: Vec<usize>) -> Result<(), Illegal> {
        for stmt in block {
            items.retain(|&item| self.exits[item].is_none());
            if items.is_empty() {
                break;
            }
            self.statement(stmt, &items)?;
        }
        Ok(())
    }

    fn statement(&mut self, stmt: &Stmt, items: &[usize]) -> Result<(), Illegal> {
        match stmt {
            Stmt::Let { var, values } if self.storage(*var) == Storage::Pointer => {
                self.aim(*var, &values[0], items)?
            }
            Stmt::Aim { pointer, place } => {
                self.aim(pointer.var().ok_or(Illegal::IllFormed)?, place, items)?
            }
            Stmt::Let { var, values } => {
                for &item in items {
                    for (lane, value) in values.iter().enumerate() {
                        self.cells[*var][item * values.len() + lane].value = Some(self.eval(value, item)?);
                    }
                }
            }
            Stmt::Assign { target, value } => {
                for &item in items {
                    let value = self.eval(value, item)?;
                    self.cell(target, item, Touch::Write)?.value = Some(value);
                }
            }
            Stmt::Atomic { op, target, value } => self.atomic(*op, target, value, items)?,
            Stmt::PooledAtomic { op, target, value } => {
                self.meet(items)?;
                let first = self.locate(target, 0)?;
                for &item in items {
                    require(self.locate(target, item)? == first, Illegal::DependsOnSubGroups)?;
                }
                // Any item may be the one that acts for its sub-group, so all count as touching the target.
                self.atomic(*op, target, value, items)?;
            }
            Stmt::Collective { function, target } => self.collective(*function, target, items)?,
            Stmt::Switch { selector, arms } => self.switch(selector, arms, items)?,
            Stmt::Barrier(fence) => self.barrier(*fence, items)?,
            Stmt::If { condition, then, otherwise } => {
                let (mut taken, mut others) = (Vec::new(), Vec::new());
                for &item in items {
                    if self.eval(condition, item)? != 0 { &mut taken } else { &mut others }.push(item);
                }
                self.block(then, taken)?;
                self.block(otherwise, others)?;
            }
            Stmt::Loop { form, counter, limit, body } => self.repeat(*form, *counter, limit, body, items)?,
            Stmt::Call(body) => {
                self.block(body, items.to_vec())?;
                self.land(Exit::Return, items);
            }
            Stmt::Exit(exit) => items.iter().for_each(|&item| self.exits[item] = Some(*exit)),
        }
        Ok(())
    }

    fn aim(&mut self, pointer: Var, place: &Expr, items: &[usize]) -> Result<(), Illegal> {
        for &item in items {
            let (var, index) = self.locate(place, item)?;
            self.cells[pointer][item].value = Some((LANES * var + index) as i128);
        }
        Ok(())
    }

    fn atomic(&mut self, op: Atomic, target: &Expr, value: &Expr, items: &[usize]) -> Result<(), Illegal> {
        for &item in items {
            let operand = self.eval(value, item)?;
            let cell = self.cell(target, item, Touch::Atomic(op))?;
            cell.value = Some(update(op, target.ty, cell.value.ok_or(Illegal::Uninitialised)?, operand)?);
        }
        Ok(())
    }

    /// It orders no memory.
    fn collective(&mut self, function: Collective, target: &Expr, items: &[usize]) -> Result<(), Illegal> {
        self.meet(items)?;
        let values: Vec<i128> =
            items.iter().map(|&item| self.eval(target, item)).collect::<Result<_, _>>()?;
        for (&item, result) in items.iter().zip(function.results(target.ty, &values)?) {
            self.cell(target, item, Touch::Write)?.value = Some(result);
        }
        Ok(())
    }

    /// A point that the whole group must reach together. Then so does every sub-group, whatever its members.
    fn meet(&mut self, items: &[usize]) -> Result<(), Illegal> {
        self.barriers += 1;
        require(items.len() == self.program.launch.group_size(), Illegal::DivergentBarrier)
    }

    fn barrier(&mut self, fence: Fence, items: &[usize]) -> Result<(), Illegal> {
        self.meet(items)?;
        for (variable, cells) in self.program.variables.iter().zip(&mut self.cells) {
            // `restrict` can be read as a promise that no other item touches what this one writes.
            if fence.covers(variable.storage) && variable.qualifier != Qualifier::Restrict {
                cells.iter_mut().for_each(Cell::fence);
            }
        }
        Ok(())
    }

    /// The variable and the index of the element that `place` stands for.
    fn locate(&mut self, place: &Expr, item: usize) -> Result<(Var, usize), Illegal> {
        let var = place.var().ok_or(Illegal::IllFormed)?;
        let storage = self.storage(var);
        if storage == Storage::Pointer {
            let address = self.cells[var][item].value.ok_or(Illegal::Uninitialised)? as usize;
            return Ok((address / LANES, address % LANES));
        }
        let index = place.args.first().map_or(Ok(0), |index| self.eval(index, item))?;
        let index = usize::try_from(index).ok().filter(|&i| i < storage.len()).ok_or(Illegal::OutOfBounds)?;
        Ok((var, index))
    }

    fn cell(&mut self, place: &Expr, item: usize, touch: Touch) -> Result<&mut Cell, Illegal> {
        let (var, index) = self.locate(place, item)?;
        let storage = self.storage(var);
        if storage.is_private() {
            return Ok(&mut self.cells[var][item * storage.len() + index]);
        }
        let cell = &mut self.cells[var][index];
        cell.touch(Actor { group: self.group, item }, touch)?;
        Ok(cell)
    }

    fn eval(&mut self, expr: &Expr, item: usize) -> Result<i128, Illegal> {
        match (expr.op, expr.args.as_slice()) {
            (Op::Const(value), _) => Ok(value),
            (Op::Read(_), _) => self.cell(expr, item, Touch::Read)?.value.ok_or(Illegal::Uninitialised),
            (Op::Item(query, dim), _) => {
                convert(Ty::Uint, expr.ty, self.program.launch.query(query, dim, self.group, item) as i128)
            }
            (Op::Cast, [from]) => convert(from.ty, expr.ty, self.eval(from, item)?),
            (Op::AndThen, [a, b]) => Ok((self.eval(a, item)? != 0 && self.eval(b, item)? != 0).into()),
            (Op::OrElse, [a, b]) => Ok((self.eval(a, item)? != 0 || self.eval(b, item)? != 0).into()),
            (Op::Select, [condition, a, b]) => {
                let chosen = if self.eval(condition, item)? != 0 { a } else { b };
                self.eval(chosen, item)
            }
            (op, args) => {
                let mut operands = [0; 3];
                for (operand, arg) in operands.iter_mut().zip(args) {
                    *operand = self.eval(arg, item)?;
                }
                apply(op, expr.ty, &operands[..args.len()])
            }
        }
    }
}
