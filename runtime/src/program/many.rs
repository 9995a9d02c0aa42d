//! Links of many objects, libraries or headers, of objects that hold no code, and of a very long name.

use super::answer::{Variant, answering, answers, compiled, expect_result, linked, tools};
use harness::{cl::Program, prelude::*};

#[derive(Clone, Copy, Debug)]
enum Parts {
    Objects(usize),
    Headers(usize),
    Idle,
    Name(usize),
}

const PARTS: [Variant<Parts>; 4] = [
    Variant("headers", Parts::Headers(256)),
    Variant("objects", Parts::Objects(256)),
    Variant("without_code", Parts::Idle),
    Variant("long_name", Parts::Name(2048)),
];

/// Sources that only declare, or only define what nothing uses.
const IDLE: [&str; 3] = [
    "extern constant float far;\nextern constant struct Unknown unknown;\n\
     extern int elsewhere(int);\nextern kernel void absent(global int *out);\n",
    "static constant float near = 0.5f;\nstatic constant struct Pair { int a, b; } pair = {1};\n",
    "static int unused(int value) { return value + 1; }\n",
];

params! { struct P { parts: Variant<Parts> = PARTS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_link_many",
            "Every one of many headers, objects or libraries reaches the executable.",
        )
        .spec("OpenCL_API#clLinkProgram")
        .needs(|_| tools())
        .cost(|p| if let Parts::Objects(count) = p.parts.1 { count as u32 * 100 } else { 400 })
        .run(|t, p| match p.parts.1 {
            Parts::Objects(count) => objects(t, count),
            Parts::Headers(count) => headers(t, count),
            Parts::Name(length) => {
                t.advise("C99 makes only 31 characters of an external name significant", long_name(t, length))
            }
            Parts::Idle => {
                let texts = IDLE.into_iter().map(String::from).chain([answering(42)]);
                let objects = texts.map(|text| compiled(t, &text, "", &[])).collect::<Result<Vec<_>>>()?;
                expect_result(t, &linked(t, "", &Vec::from_iter(&objects))?, 42)
            }
        });
}

/// A kernel `answer` that calls the kernels `part0` and so on, each of which stores its number in its own place.
fn caller(count: usize, declaration: impl Fn(usize) -> String) -> String {
    let calls = String::from_iter((0..count).map(|n| format!("    part{n}(out);\n")));
    format!(
        "{}kernel void answer(global int *out)\n{{\n{calls}}}\n",
        String::from_iter((0..count).map(declaration))
    )
}

fn prototype(n: usize) -> String {
    format!("extern kernel void part{n}(global int *out);\n")
}

fn expect_all(t: &Ctx, program: &Program, count: usize) -> Result<()> {
    t.expect_slice(
        "the parts' results",
        &answers(t.queue(), program, count)?,
        &Vec::from_iter(0..count as i32),
    )
}

fn headers(t: &Ctx, count: usize) -> Result<()> {
    let names = Vec::from_iter((0..count).map(|n| format!("{}part{n}.h", "in/".repeat(n % 4))));
    let text = |n| format!("void part{n}(global int *out) {{ out[{n}] = {n}; }}\n");
    let headers =
        (0..count).map(|n| Program::from_text(t.context(), &text(n))).collect::<Result<Vec<_>, _>>()?;
    let named = Vec::from_iter(names.iter().map(String::as_str).zip(&headers));
    let object = compiled(t, &caller(count, |n| format!("#include \"{}\"\n", names[n])), "", &named)?;
    expect_all(t, &linked(t, "", &[&object])?, count)
}

fn long_name(t: &Ctx, length: usize) -> Result<()> {
    let name = "n".repeat(length);
    let object = compiled(t, &answering(42).replace("answer", &name), "", &[])?;
    let kernel = linked(t, "", &[&object])?.kernel(&name)?;
    t.expect(kernel.info_string(CL_KERNEL_FUNCTION_NAME)? == name, "the kernel's name is not whole")
}

/// The objects are compiled once, and linked in each way.
fn objects(t: &Ctx, count: usize) -> Result<()> {
    let text = |n| format!("kernel void part{n}(global int *out) {{ out[{n}] = {n}; }}\n");
    let parts = (0..count).map(|n| compiled(t, &text(n), "", &[])).collect::<Result<Vec<_>>>()?;
    let (parts, main) = (Vec::from_iter(&parts), compiled(t, &caller(count, prototype), "", &[])?);
    // How many objects stay loose, and how many of the others share a library.
    let packings =
        [("objects", count, 1), ("one library", 0, count), ("libraries", 0, 2), ("both", count / 2, 2)];
    packings.into_iter().try_for_each(|(name, loose, size)| {
        let link = || {
            let libraries = parts[loose..].chunks(size).map(|some| linked(t, "-create-library", some));
            let libraries = libraries.collect::<Result<Vec<_>>>()?;
            let inputs = [&main].into_iter().chain(parts[..loose].iter().copied()).chain(&libraries);
            let program = linked(t, "", &Vec::from_iter(inputs))?;
            expect_all(t, &program, count)?;
            // A kernel that another calls can still be launched itself.
            let out = t.buffer(&vec![0_i32; count])?;
            t.launch(&program.kernel(&format!("part{}", count - 1))?, &Range::groups(1, 1), &[&out])?;
            t.expect_eq("the last part's own result", t.read(&out)?[count - 1], count as i32 - 1)
        };
        t.go_on(link().context(name).named(format_args!("a link of {name}")))
    })
}
