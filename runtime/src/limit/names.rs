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
        .run(|t, p| {
            let verdict = run(t, p.length);
            if p.length <= SIGNIFICANT {
                verdict
            } else {
                t.advise("C99 makes only 31 characters of such a name significant", verdict)
            }
        });
}

fn run(t: &Ctx, length: usize) -> Result<()> {
    let (name, argument) = (|number: u32| format!("{}{number}", "k".repeat(length - 1)), "a".repeat(length));
    let define = |number| {
        format!("kernel void {}(\nglobal uint *{argument})\n{{ *{argument} = {number}; }}\n", name(number))
    };
    let program = t.build(&Unit::new(define(1) + &define(2)).option("-cl-kernel-arg-info"))?;
    for number in [1, 2] {
        let kernel = program.kernel(&name(number))?;
        let own = kernel.info_string(CL_KERNEL_FUNCTION_NAME)?;
        t.expect(own == name(number), "CL_KERNEL_FUNCTION_NAME: not the whole name").impact(Impact::Query)?;
        if is_online(t.settings()) {
            let own = argument_info(&kernel, 0).info_string(CL_KERNEL_ARG_NAME)?;
            t.expect(own == argument, "CL_KERNEL_ARG_NAME: not the whole name").impact(Impact::Query)?;
        }
        t.verify(&kernel, &Range::groups(1, 1), &[Slot::output("the kernel's number", &[number])])?;
    }
    Ok(())
}
