//! Generic pointers as the arguments of a function that has very many, or that was compiled apart.

use super::{CLAUSE, QUALIFIER_FUNCTIONS, range, unit};
use harness::{cl::Program, prelude::*};

axis! {
    enum Callee {
        Object = "object", Library = "library",
        /// With the 127 parameters that C99 promises.
        Long = "c99_parameters",
        /// With as many pointers as fit a kernel's parameters.
        Longest = "kernel_parameters",
    }
}
params! { struct P { callee: Callee } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "generic_pointer_call",
            "Generic pointers pass to a linked function, and to one that takes very many.",
        )
        .spec(CLAUSE)
        .also_checks(&[QUALIFIER_FUNCTIONS])
        .needs(|p| {
            Need::generic_address_space() & Need::compiler() & Need::linker().when(p.callee < Callee::Long)
        })
        .cost(|_| 300)
        .run(|t, p| match p.callee {
            Callee::Object | Callee::Library => call(t, p.callee, 3),
            Callee::Long => call(t, p.callee, 126),
            Callee::Longest => {
                let bytes = t.device().info::<usize>(CL_DEVICE_MAX_PARAMETER_SIZE)?;
                let count = (bytes * 8 / t.caps().address_bits as usize).clamp(3, 1024) + 1;
                t.advise("only a kernel is promised more than 127 parameters", call(t, p.callee, count))
            }
        });
}

/// The program in which `fold` takes `count` pointers. It gives 0 unless the first points into the space `first`.
fn program(t: &Ctx, callee: Callee, count: usize) -> Result<Program> {
    let list = |each: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(each)).join(", ");
    let parameters = list(&|index| format!("const uint *p{index}"));
    let steps = list(&|index| format!("sum = sum * 31 + *p{index}"));
    let fold = format!(
        "__attribute__((noinline)) uint fold(uint first, {parameters})\n\
         {{\n    uint sum = 0;\n    {steps};\n    return IS_IN(first, p0) ? sum : 0;\n}}\n"
    );
    let caller = |rest: &str| {
        unit(format!("{}{rest}", include_str!("calls.cl")))
            .define("PARAMETERS", &parameters)
            .define("ARGUMENTS(a, b, c)", list(&|index| ["a", "b", "c"][index % 3].into()))
    };
    if callee >= Callee::Long {
        return t.build(&caller(&fold));
    }
    let compiled = |unit: Unit| -> Result<Program> {
        let source = unit.source(t.caps());
        let program = Program::from_text(t.context(), &source.text)?;
        program
            .compile(&source.options, &[])
            .inspect_err(|_| t.note("build log", program.log().trim_end()))?;
        t.still_alive();
        Ok(program)
    };
    let (main, mut helper) = (compiled(caller(""))?, compiled(unit(fold))?);
    if callee == Callee::Library {
        helper = Program::link(t.context(), "-create-library", &[&helper])?;
    }
    Ok(Program::link(t.context(), "", &[&main, &helper])?)
}

fn call(t: &Ctx, callee: Callee, count: usize) -> Result<()> {
    let kernel = program(t, callee, count)?.kernel("test")?;
    let range = range(t, &kernel)?;
    let words = t.rng().vec::<u32>(3 * range.len());
    let fold = |own: &[u32], first: usize| {
        (first..first + count).fold(0_u32, |sum, index| sum.wrapping_mul(31).wrapping_add(own[index % 3]))
    };
    let expected = Vec::from_iter(words.chunks(3).flat_map(|own| [0, 1, 2].map(|first| fold(own, first))));
    let sums = t.poisoned_buffer::<u32>(expected.len())?;
    t.launch(&kernel, &range, &[&t.buffer(&words)?, &sums])?;
    t.expect_contents("what the function returned", &sums, &expected)
}
