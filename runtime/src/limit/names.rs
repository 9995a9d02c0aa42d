//! Very long names, of which drivers make the names of files and symbols.

use crate::is_online;
use harness::{cl::object::argument_info, prelude::*};

params! { struct P { length: usize = [31, 250, 2000] } }

/// The characters of an external name that C99 makes significant.
const SIGNIFICANT: usize = 31;

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("limit_name_length", "Kernels with long names that differ only at the end are told apart.")
        .spec("OpenCL_API#clCreateKernel")
        .needs(|_| Need::compiler())
        .cost(|_| 300)
        .run(|t, p| run(t, p.length));
}

fn run(t: &Ctx, length: usize) -> Result<()> {
    let judge = |verdict| match length {
        ..=SIGNIFICANT => verdict,
        _ => t.advise("C99 makes only 31 characters of such a name significant", verdict),
    };
    let (names, argument) =
        ([1, 2].map(|number| format!("{}{number}", "k".repeat(length - 1))), "a".repeat(length));
    let kernels = match told_apart(t, &names, &argument) {
        Ok(kernels) => kernels,
        Err(error) => return judge(Err(error)),
    };
    for (kernel, name) in kernels.iter().zip(names) {
        // The driver has shown that the last character is significant to it.
        let own = kernel.info_string(CL_KERNEL_FUNCTION_NAME)?;
        t.expect(own == name, "CL_KERNEL_FUNCTION_NAME: not the whole name").impact(Impact::Query)?;
        if is_online(t.settings()) {
            let own = argument_info(kernel, 0).info_string(CL_KERNEL_ARG_NAME)?;
            judge(t.expect(own == argument, "CL_KERNEL_ARG_NAME: not the whole name").impact(Impact::Query))?;
        }
    }
    Ok(())
}

/// Kernels of these names, each of which has run its own code.
fn told_apart(t: &Ctx, names: &[String], argument: &str) -> Result<Vec<Kernel>> {
    let numbered = || names.iter().zip(1_u32..);
    let source = String::from_iter(numbered().map(|(name, number)| {
        format!("kernel void {name}(\nglobal uint *{argument})\n{{ *{argument} = {number}; }}\n")
    }));
    let program = t.build(&Unit::new(source).option("-cl-kernel-arg-info"))?;
    let run = |(name, number): (&String, u32)| {
        let kernel = program.kernel(name)?;
        t.verify(&kernel, &Range::groups(1, 1), &[Slot::output("the kernel's number", &[number])])?;
        Ok(kernel)
    };
    numbered().map(run).collect()
}
