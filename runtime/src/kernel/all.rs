//! All kernels of a program at once.

use harness::{cl::object::all_kernels, prelude::*};

axis! {
    enum Form {
        Exact = "exact", Roomy = "roomy", CountOnly = "count_only", KernelsOnly = "kernels_only",
        Short = "short",
    }
}
params! { struct P { form: Form } }

/// Only what is declared `kernel` counts, and only once.
const SOURCE: &str = "uint helper(uint x) { return x + 1; }
kernel void one(global uint *out);
kernel void two(global uint *out) { one(out); *out = helper(*out); }
kernel void one(global uint *out) { *out = 1; }
kernel void none(void) {}";
const NAMES: [&str; 3] = ["none", "one", "two"];

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_create_all",
            "A program gives each of its kernels once, whichever pointer is NULL.",
        )
        .impact(|p| if p.form == Form::Short { Impact::Misuse } else { Impact::Program })
        .spec("OpenCL_API#clCreateKernelsInProgram")
        .needs(|_| Need::compiler())
        .cost(|_| 100)
        .run(create);
}

fn create(t: &Ctx, P { form }: P) -> Result<()> {
    let (program, len) = (t.build(&Unit::new(SOURCE))?, NAMES.len());
    let room = match form {
        Form::Short => {
            return t.expect_error("short", all_kernels(&program, Some(len - 1), true), &[CL_INVALID_VALUE]);
        }
        Form::CountOnly => None,
        Form::Roomy => Some(len + 2),
        Form::Exact | Form::KernelsOnly => Some(len),
    };
    let (kernels, count) = all_kernels(&program, room, form != Form::KernelsOnly)?;
    count
        .into_iter()
        .try_for_each(|count| t.go_on(t.expect_eq("the number of kernels", count as usize, len)))?;
    let names = kernels
        .iter()
        .map(|kernel| kernel.info_string(CL_KERNEL_FUNCTION_NAME))
        .collect::<Result<Vec<_>, _>>()?;
    let mut sorted = Vec::from_iter(names.iter().map(String::as_str));
    sorted.sort_unstable();
    t.expect_eq("the kernels' names", &sorted[..], &NAMES[..room.map_or(0, |_| len)])?;
    if form != Form::Exact {
        return Ok(());
    }
    for (kernel, name) in kernels.iter().zip(&names) {
        let value = NAMES.iter().position(|known| known == name).unwrap_or(0) as u32;
        let slots = Vec::from_iter((value > 0).then(|| Slot::output("the kernel's number", &[value])));
        t.go_on(t.verify(kernel, &Range::groups(1, 1), &slots))?;
    }
    Ok(())
}
