//! The range and the arguments of a program's launch, for the harness and in words.

use bytemuck::cast_slice;
use harness::cl::Source;
use harness::prelude::{Range, Slot};
use harness::source::Recipe;

use super::expr::Ty;
use super::interpret::Buffers;
use super::print;
use super::program::{Fill, Program, Storage};

pub fn range(program: &Program) -> Range {
    let (launch, dims) = (&program.launch, program.launch.dims);
    let range = Range::new(&launch.global()[..dims]).local(&launch.local[..dims]);
    if launch.offset == [0; 3] { range } else { range.offset(&launch.offset[..dims]) }
}

/// Every buffer is compared whole, so a store that should not have happened shows too.
pub fn slots(program: &Program, expected: &Buffers) -> Vec<Slot> {
    let names = print::names(program);
    let slot = |var: usize| {
        let ty = program.variables[var].ty;
        match program.variables[var].storage {
            Storage::Argument(value) => Slot::value(value as i32),
            Storage::Global { len, fill } => {
                let before: Vec<u32> = (0..len).map(|index| fill.at(index) as u32).collect();
                let after: Vec<u32> = expected[var].iter().map(|&value| value as u32).collect();
                match ty {
                    Ty::Int => Slot::in_out::<i32>(&names[var], cast_slice(&before), cast_slice(&after)),
                    _ => Slot::in_out(&names[var], &before, &after),
                }
            }
            local => Slot::Local { bytes: local.len() * ty.size() },
        }
    };
    program.parameters().into_iter().map(slot).collect()
}

pub fn recipe(program: &Program, expected: &Buffers, source: Source) -> Recipe {
    Recipe {
        source,
        kernel: print::KERNEL.to_owned(),
        range: range(program),
        slots: slots(program, expected),
    }
}

/// A line per argument, for someone who writes a host program of their own.
pub fn describe_arguments(program: &Program) -> Vec<String> {
    let names = print::names(program);
    let describe = |var: usize| {
        let contents = match program.variables[var].storage {
            Storage::Argument(value) => value.to_string(),
            Storage::Global { len, fill: Fill::Poison } => {
                format!("{len} elements, each {:#x}", Fill::Poison.at(0))
            }
            Storage::Global { len, fill: Fill::Ramp(first) } => {
                format!("{len} elements, element i is ({first} + {} * i) % {}", Fill::STEP, Fill::MODULUS)
            }
            local => format!("{} elements of local memory", local.len()),
        };
        format!("{}: {contents}", names[var])
    };
    program.parameters().into_iter().map(describe).collect()
}
