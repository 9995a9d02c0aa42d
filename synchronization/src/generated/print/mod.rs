//! Turns a program into OpenCL C 1.2 that a person can read.

mod expression;

use super::expr::{Expr, Op, Ty, Var};
use super::program::{
    Atomic, Exit, Fence, LANES, LoopForm, Program, Qualifier, Stmt, Storage, free_variables, statements,
};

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
    let mut printer =
        Printer { program, symbol, names: names(program), by_pointer: Vec::new(), functions: Vec::new() };
    let parameters = program.parameters();
    let own_locals = free_variables(&program.body).into_iter().filter(|var| !parameters.contains(var));
    let mut body: Vec<String> = own_locals
        .map(|var| {
            format!("{} {}[{}];", printer.element(var), printer.names[var], printer.storage(var).len())
        })
        .collect();
    body.extend(printer.block(&program.body));

    let mut lines = Vec::new();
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

fn braced(head: String, body: &[String]) -> Vec<String> {
    let mut lines = vec![format!("{head} {{")];
    lines.extend(body.iter().map(|line| format!("{INDENT}{line}")));
    lines.push("}".to_owned());
    lines
}

struct Printer<'a> {
    program: &'a Program,
    /// Spells a name at file scope.
    symbol: fn(&str) -> String,
    names: Vec<String>,
    /// The caller's scalars and vectors that the function being printed changes.
    by_pointer: Vec<Var>,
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

    /// The type of a variable, or of an array's elements, with its address space and qualifier.
    fn element(&self, var: Var) -> String {
        let variable = &self.program.variables[var];
        let qualifier = match variable.qualifier {
            Qualifier::Volatile => "volatile ",
            Qualifier::Const => "const ",
            Qualifier::None | Qualifier::Restrict => "",
        };
        let ty = variable.ty.name();
        match variable.storage {
            Storage::Local { .. } => format!("{qualifier}local {ty}"),
            Storage::Global { .. } => format!("{qualifier}global {ty}"),
            Storage::Vector => format!("{ty}{LANES}"),
            _ => ty.to_owned(),
        }
    }

    fn parameters(&self, vars: &[Var]) -> String {
        let declare = |&var: &Var| {
            let storage = self.storage(var);
            let pointer = match self.program.variables[var].qualifier {
                Qualifier::Restrict => "*restrict ",
                _ if self.by_pointer.contains(&var) => "*",
                _ if storage.is_indexed() && storage != Storage::Vector => "*",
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
            Stmt::Assign { target, value } => self.assignment(target, value),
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
            _ => format!("{ty} {name} = {}", self.converted(&values[0])),
        }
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

    fn atomic(&self, op: Atomic, target: &Expr, value: &Expr) -> Vec<String> {
        let cell = self.expr(target);
        let name = match op {
            Atomic::Add => "add",
            Atomic::Sub => "sub",
            Atomic::Min => "min",
            Atomic::Max => "max",
            Atomic::And => "and",
            Atomic::Or => "or",
            Atomic::Xor => "xor",
            Atomic::AddByExchange => {
                let exchange = format!("atomic_cmpxchg(&{cell}, old, old + {})", self.operand(value));
                return vec![
                    format!("for ({} old = 0, seen; (seen = {exchange}) != old;)", target.ty.name()),
                    format!("{INDENT}old = seen;"),
                ];
            }
        };
        vec![format!("atomic_{name}(&{cell}, {});", self.expr(value))]
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> Vec<String> {
        let head = format!("if ({})", self.expr(condition));
        let body = self.block(then);
        if let ([Stmt::Exit(_) | Stmt::Barrier(_)], []) = (then, otherwise) {
            return vec![format!("{head} {}", body[0])];
        }
        let mut lines = braced(head, &body);
        if !otherwise.is_empty() {
            lines.pop();
            lines.extend(braced("} else".to_owned(), &self.block(otherwise)));
        }
        lines
    }

    fn repeat(&mut self, form: LoopForm, counter: Var, limit: &Expr, body: &[Stmt]) -> Vec<String> {
        let body = self.block(body);
        let i = &self.names[counter];
        let test = self.expr(&Expr::new(Ty::Int, Op::Read(counter), []).with(Op::Lt, limit.clone()));
        match form {
            LoopForm::Up => braced(format!("for (int {i} = 0; {test}; {i}++)"), &body),
            LoopForm::Halving => {
                braced(format!("for (int {i} = {}; {i} > 0; {i} >>= 1)", self.expr(limit)), &body)
            }
            LoopForm::DoWhile => {
                let mut lines = vec![format!("int {i} = 0;")];
                lines.extend(braced("do".to_owned(), &body));
                lines.pop();
                lines.push(format!("}} while (++{test});"));
                lines
            }
        }
    }

    /// Defines a function with this body, unless there is one already, and returns the call.
    fn call(&mut self, body: &[Stmt]) -> String {
        let vars = free_variables(body);
        let mut changed: Vec<Var> = statements(body).into_iter().filter_map(Stmt::writes).collect();
        changed.retain(|&var| {
            vars.contains(&var) && matches!(self.storage(var), Storage::Scalar | Storage::Vector)
        });
        let pass = |var: &Var| match (changed.contains(var), self.by_pointer.contains(var)) {
            (true, false) => format!("&{}", self.names[*var]),
            (false, true) => format!("*{}", self.names[*var]),
            _ => self.names[*var].clone(),
        };
        let arguments = vars.iter().map(pass).collect::<Vec<_>>().join(", ");

        let callers = std::mem::replace(&mut self.by_pointer, changed);
        let function = (self.parameters(&vars), self.block(body));
        self.by_pointer = callers;
        let number = self.functions.iter().position(|known| *known == function).unwrap_or_else(|| {
            self.functions.push(function);
            self.functions.len() - 1
        });
        format!("{}({arguments})", self.function_name(number))
    }
}
