//! Statements, calls, pointer casts and constant memory, in work-items that take different paths.

use harness::prelude::*;

axis! {
    /// With `CalledKernel` the host launches the kernel that another one calls.
    enum Form {
        IfChain = "if_chain", Switch = "switch", ForLoop = "for_loop", Jumps = "jumps",
        PointerCast = "pointer_cast", ConstantArguments = "constant_arguments",
        ConstantVariables = "constant_variables", ConstantPointer = "constant_pointer",
        FunctionCall = "function_call", KernelCall = "kernel_call", CalledKernel = "called_kernel",
    }
}
params! { struct P { form: Form, optimized: bool } }

const LEN: usize = 96;
const FORMS: &str = "#define IF_CHAIN 0\n#define SWITCH 1\n#define FOR_LOOP 2\n#define JUMPS 3
#define POINTER_CAST 4\n#define CONSTANT_ARGUMENTS 5\n#define CONSTANT_VARIABLES 6
#define FUNCTION_CALL 7\n#define KERNEL_CALL 8\n#define CALLED_KERNEL 9\n#define CONSTANT_POINTER 10";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "language_constructs",
            "Branches, loops, calls, casts of pointers and constants work as in C.",
        )
        .spec("OpenCL_C#the-opencl-c-programming-language")
        .needs(|p| {
            // Each constant variable may count as an argument, of which an embedded device may have only four.
            let full = Need::asking("the full profile", |device| Some(!device.is_embedded()));
            full.condition().when(matches!(p.form, Form::ConstantVariables | Form::ConstantPointer))
        })
        .kernel(|p| {
            let unit = Unit::new(include_str!("constructs.cl"))
                .header(FORMS)
                .define("FORM", p.form.name().to_uppercase())
                .define("LEN", LEN);
            if p.optimized { unit } else { unit.option("-cl-opt-disable") }
        })
        .cost(|_| 40)
        .also_wimpy(|p| p.optimized)
        .run(|t, p| {
            let kernel = t.kernel_named(if p.form == Form::CalledKernel { "callee" } else { "test" })?;
            let size = 1 << t.max_group_size(&kernel)?.min(32).ilog2();
            let words = t.rng().vec::<u32>(LEN);
            let reals = Vec::from_iter(words.iter().map(|&word| f32::from(word as u8)));
            let results = Vec::from_iter((0..LEN).map(|me| result(p.form, &words, me)));
            let out = Slot::in_out("the results", &[START; LEN], &results);
            let slots = [out, Slot::input(&words), Slot::input(&words), Slot::input(&reals)];
            t.verify(&kernel, &Range::groups(LEN / size, size), &slots)
        });
}

/// What the results hold before the launch.
const START: u32 = 0xa5a5_a5a5;

fn result(form: Form, words: &[u32], me: usize) -> u32 {
    const TABLE: [u32; 8] = [2, 3, 5, 7, 11, 13, 0, 0];
    let (word, sum) =
        (words[me], |words: &mut dyn Iterator<Item = &u32>| words.copied().fold(0, u32::wrapping_add));
    let (choice, before) = (word as usize % 8, sum(&mut words[..me].iter()));
    match form {
        Form::IfChain => [0x8000_0001, !word, words[0], word >> 8, word >> 8, word >> 8, 77, 77][choice],
        Form::Switch => [11, 10, 1100, 1100, 1100, 1000, 1100, 0][choice],
        Form::ForLoop => sum(&mut words.iter().cycle().skip(word as usize % LEN).take(word as usize >> 27)),
        Form::Jumps => {
            let even = Vec::from_iter(words[me..].iter().map(|word| word % 16).filter(|low| low % 2 == 0));
            let end = even.iter().position(|&low| low <= 2);
            end.unwrap_or(even.len()) as u32 + if end.is_some_and(|at| even[at] == 2) { 0 } else { 1000 }
        }
        Form::PointerCast => words[LEN - 1 - me].wrapping_add(word.to_ne_bytes()[me % 4].into()),
        Form::ConstantArguments => {
            let terms = words.iter().step_by(3).take(words[0] as usize % 8 + 8);
            word.wrapping_add(terms.map(|word| word % 256).sum::<u32>() * (word % 256))
        }
        Form::ConstantVariables => TABLE[choice] * 3 + TABLE[3] + u32::from(b"OpenCL\0"[me % 7]) + 30 - 5,
        Form::ConstantPointer => TABLE[2 + me % 4],
        Form::FunctionCall | Form::KernelCall => before.wrapping_mul(word % 4).wrapping_add(1),
        Form::CalledKernel => before.wrapping_add(START),
    }
}
