//! Turns a program into OpenCL C that a person can read.

mod control;
mod expression;
mod together;

use super::expr::{Expr, Op, Ty, Var};
use super::program::{Exit, Fence, LANES, Program, Qualifier, Stmt, Storage, free_variables, statements};

/// The name of the kernel in every generated source.
pub const KERNEL: &str = "test";

const INDENT: &str = "    ";

/// A source that stands alone.
pub fn source(program: &Program) -> String {
    print(program, str::to_owned)
}

/// A source for a `Unit`, which can share a program with others.
pub fn unit_source(program: &Program) -> String {
    print(program, |name| format!("SYM({name})"))
}

fn print(program: &Program, symbol: fn(&str) -> String) -> String {
    let mut printer = Printer {
        program,
        symbol,
        names: names(program),
        layouts: layouts(program),
        by_pointer: Vec::new(),
        initialised: Vec::new(),
        functions: Vec::new(),
    };
    let parameters = program.parameters();
    let own_locals = free_variables(&program.body).into_iter().filter(|var| !parameters.contains(var));
    let mut body: Vec<String> = own_locals
        .map(|var| {
            format!("{} {}[{}];", printer.element(var), printer.names[var], printer.storage(var).len())
        })
        .collect();
    body.extend(printer.block(&program.body));

    let mut lines = Vec::new();
    for layout in &printer.layouts {
        let fields = String::from_iter(layout.iter().enumerate().map(|(at, ty)| format!(" {ty} f{at};")));
        lines.push(format!("{} {{{fields} }};", printer.struct_name(layout)));
    }
    for (number, (parameters, body)) in printer.functions.iter().enumerate() {
        lines.extend(braced(format!("void {}({parameters})", printer.function_name(number)), body));
    }
    lines.extend(braced(
        format!("kernel void {}({})", symbol(KERNEL), printer.parameters(&parameters)),
        &body,
    ));
    lines.join("\n") + "\n"
}

/// The name of each variable in the source; empty for one that is not in it.
pub fn names(program: &Program) -> Vec<String> {
    let mut present = free_variables(&program.body);
    present.extend(statements(&program.body).into_iter().filter_map(Stmt::declares));
    let mut names = vec![String::new(); program.variables.len()];
    for (var, variable) in program.variables.iter().enumerate().filter(|(var, _)| present.contains(var)) {
        let is_namesake =
            |&other: &Var| !names[other].is_empty() && program.variables[other].stem == variable.stem;
        names[var] = match (0..var).filter(is_namesake).count() {
            0 => variable.stem.to_owned(),
            earlier => format!("{}{earlier}", variable.stem),
        };
    }
    names
}

/// The fields of each type of structure.
fn layouts(program: &Program) -> Vec<[Ty; LANES]> {
    let mut layouts = Vec::new();
    for var in statements(&program.body).into_iter().filter_map(Stmt::declares) {
        if let Storage::Struct(fields) = program.variables[var].storage
            && !layouts.contains(&fields)
        {
            layouts.push(fields);
        }
    }
    layouts
}

fn braced(head: String, body: &[String]) -> Vec<String> {
    let mut lines = vec![format!("{head} {{").trim_start().to_owned()];
    lines.extend(body.iter().map(|line| format!("{INDENT}{line}")));
    lines.push("}".to_owned());
    lines
}

struct Printer<'a> {
    program: &'a Program,
    /// Spells a name at file scope.
    symbol: fn(&str) -> String,
    names: Vec<String>,
    layouts: Vec<[Ty; LANES]>,
    /// The caller's private variables that the function being printed takes by address.
    by_pointer: Vec<Var>,
    /// The local arrays of C11 atomics that have been stored to.
    initialised: Vec<Var>,
    /// The parameters and lines of each function, callees first.
    functions: Vec<(String, Vec<String>)>,
}

impl Printer<'_> {
    fn storage(&self, var: Var) -> Storage {
        self.program.variables[var].storage
    }

    fn function_name(&self, number: usize) -> String {
        (self.symbol)(&format!("phase{number}"))
    }

    fn struct_name(&self, fields: &[Ty; LANES]) -> String {
        let number = self.layouts.iter().position(|layout| layout == fields).expect("it is declared");
        format!("struct {}", (self.symbol)(&format!("record{number}")))
    }

    /// The type of a variable, or of an array's elements, with its address space and qualifier.
    fn element(&self, var: Var) -> String {
        let variable = &self.program.variables[var];
        let qualifier = match variable.qualifier {
            Qualifier::Volatile => "volatile ",
            Qualifier::Const => "const ",
            _ => "",
        };
        let atomic = if matches!(variable.qualifier, Qualifier::Atomic(..)) { "atomic_" } else { "" };
        let ty = format!("{atomic}{}", variable.ty);
        match variable.storage {
            Storage::Local { .. } => format!("{qualifier}local {ty}"),
            Storage::Global { .. } => format!("{qualifier}global {ty}"),
            Storage::Vector => format!("{ty}{LANES}"),
            Storage::Struct(fields) => self.struct_name(&fields),
            _ => ty,
        }
    }

    fn parameters(&self, vars: &[Var]) -> String {
        let declare = |&var: &Var| {
            let storage = self.storage(var);
            let pointer = match self.program.variables[var].qualifier {
                Qualifier::Restrict => "*restrict ",
                _ if self.by_pointer.contains(&var) && storage == Storage::Pointer => "**",
                _ if self.by_pointer.contains(&var) || storage == Storage::Pointer => "*",
                _ if storage.is_indexed() && !matches!(storage, Storage::Vector | Storage::Struct(_)) => "*",
                _ => "",
            };
            format!("{} {pointer}{}", self.element(var), self.names[var])
        };
        if vars.is_empty() {
            "void".to_owned()
        } else {
            vars.iter().map(declare).collect::<Vec<_>>().join(", ")
        }
    }

    fn block(&mut self, block: &[Stmt]) -> Vec<String> {
        block.iter().flat_map(|stmt| self.statement(stmt)).collect()
    }

    fn statement(&mut self, stmt: &Stmt) -> Vec<String> {
        let line = match stmt {
            Stmt::Let { var, values } => self.declaration(*var, values),
            Stmt::Assign { target, value } => {
                self.c11_store(target, value).unwrap_or_else(|| self.assignment(target, value))
            }
            Stmt::Aim { pointer, place } => {
                format!(
                    "{} = {}",
                    self.variable(pointer.var().expect("it is a pointer")),
                    self.address(place)
                )
            }
            Stmt::Collective { function, target } => self.collective(*function, target),
            Stmt::PooledAtomic { op, target, value } => return self.pooled_atomic(*op, target, value),
            Stmt::Switch { selector, arms } => return self.switch(selector, arms),
            Stmt::Atomic { op, target, value } => return self.atomic(*op, target, value),
            Stmt::Barrier(Fence::Local) => "barrier(CLK_LOCAL_MEM_FENCE)".to_owned(),
            Stmt::Barrier(Fence::Global) => "barrier(CLK_GLOBAL_MEM_FENCE)".to_owned(),
            Stmt::Barrier(Fence::Both) => "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)".to_owned(),
            Stmt::If { condition, then, otherwise } => return self.branch(condition, then, otherwise),
            Stmt::Loop { form, counter, limit, body } => return self.repeat(*form, *counter, limit, body),
            Stmt::Call(body) => self.call(body),
            Stmt::Exit(Exit::Break) => "break".to_owned(),
            Stmt::Exit(Exit::Continue) => "continue".to_owned(),
            Stmt::Exit(Exit::Return) => "return".to_owned(),
        };
        vec![line + ";"]
    }

    fn declaration(&self, var: Var, values: &[Expr]) -> String {
        let (ty, name) = (self.element(var), &self.names[var]);
        match self.storage(var) {
            Storage::Vector => format!("{ty} {name} = ({ty})({})", self.list(values)),
            Storage::PrivateArray => format!("{ty} {name}[{LANES}] = {{{}}}", self.list(values)),
            Storage::Struct(_) => match self.copied(var, values) {
                Some(from) => format!("{ty} {name} = {}", self.variable(from)),
                None => format!("{ty} {name} = {{{}}}", self.list(values)),
            },
            Storage::Pointer => format!("{ty} *{name} = {}", self.address(&values[0])),
            _ => format!("{ty} {name} = {}", self.converted(&values[0])),
        }
    }

    /// The structure like `var` whose fields these values are, in order.
    fn copied(&self, var: Var, values: &[Expr]) -> Option<Var> {
        let from = values[0].var().filter(|&from| self.storage(from) == self.storage(var))?;
        let is_field = |(at, value): (usize, &Expr)| {
            value.var() == Some(from) && value.args[0].op == Op::Const(at as i128)
        };
        values.iter().enumerate().all(is_field).then_some(from)
    }

    fn assignment(&self, target: &Expr, value: &Expr) -> String {
        match (expression::infix(value.op), value.args.as_slice()) {
            (Some(symbol), [left, right])
                if left == target && matches!(value.op, Op::Add | Op::Sub | Op::Xor) =>
            {
                format!("{} {symbol}= {}", self.expr(target), self.expr(right))
            }
            _ => format!("{} = {}", self.expr(target), self.converted(value)),
        }
    }
}
