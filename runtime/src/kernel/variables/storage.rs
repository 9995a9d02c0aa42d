//! The storage of variables at program scope: the largest, those of several objects, and those of blocks.

use harness::{cl::Program, prelude::*};

axis! { enum Form { Largest = "largest", Linked = "linked", Blocks = "blocks" } }
params! { struct P { form: Form } }

/// The largest variable that is tried.
const MOST_BYTES: usize = 16 << 20;
const PLACES: usize = 64;

/// Each form's `test` shows a word for each work-item, and then adds the item's id and 1 to it.
const LARGEST: &str = "uchar bytes[BYTES];
kernel void test(global uint *out)
{
    size_t me = get_global_id(0), at = (BYTES - 1) - (BYTES - 1) / (get_global_size(0) - 1) * me;
    out[me] = bytes[at];
    bytes[at] += me + 1;
}";
/// Each object has an `own` of its own.
const LINKED: [&str; 2] = [
    "struct Record { uchar tag; uint word; } record = {7, 10};
static uint own = 20;
uint other(void) { uint old = own; own += 2; return old; }",
    "extern struct Record { uchar tag; uint word; } record;
static uint own = 30;
uint other(void);
kernel void test(global uint *out)
{
    size_t me = get_global_id(0);
    if (me == 0) out[0] = record.tag == 7 ? record.word++ : 0;
    if (me == 1) out[1] = other();
    if (me == 2) { out[2] = own; own += 3; }
}",
];
const BLOCKS: &str = "typedef struct { char tag; uint16 lanes; } Record;
kernel void test(global uint *out)
{
    if (get_global_id(0) == 0) {
        static global Record kept = {1, (uint16)((uint8)(5), (uint8)(10))};
        out[0] = kept.lanes.sf++;
    } else {
        static Record kept = {2, (uint16)((uint8)(5), (uint8)(20))};
        out[1] = kept.lanes.sf;
        kept.lanes.sf += kept.tag;
    }
}";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_scope_storage",
            "The largest, external and static variables each have storage, which the program counts.",
        )
        .spec("OpenCL_C#global-or-global")
        .also_checks(&["OpenCL_API#clGetProgramBuildInfo"])
        .needs(|p| {
            Need::program_scope_variables() & Need::compiler() & Need::linker().when(p.form == Form::Linked)
        })
        .cost(|_| 200)
        .run(run);
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let limit = t.device().info::<usize>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)?;
    // The bytes are those that the kernel uses, since a compiler may drop the rest.
    let (program, bytes, initial) = match p.form {
        Form::Largest => {
            let bytes = limit.clamp(PLACES, MOST_BYTES);
            (t.build(&Unit::new(LARGEST).define("BYTES", bytes))?, bytes, vec![0; PLACES])
        }
        Form::Linked => (linked(t)?, 12, vec![10, 20, 30]),
        Form::Blocks => (t.build(&Unit::new(BLOCKS))?, 8, vec![10, 20]),
    };
    for launch in 0..3_u32 {
        let values = Vec::from_iter((1..).zip(&initial).map(|(step, value)| value + launch * step));
        let slots = [Slot::output("the variables", &values)];
        t.go_on(t.verify(&program.kernel("test")?, &Range::groups(values.len(), 1), &slots))?;
    }
    let total = program.build_info(t.device()).info::<usize>(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)?;
    t.expect(
        total >= bytes,
        format_args!(
            "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: {total} for variables of {bytes} bytes or more"
        ),
    )
    .impact(Impact::Query)
    .citing("OpenCL_API#clGetProgramBuildInfo")
}

fn linked(t: &Ctx) -> Result<Program> {
    let compiled = |text: &'static str| -> Result<Program> {
        let source = Unit::new(text).source(t.caps());
        let object = Program::from_text(t.context(), &source.text)?;
        object.compile(&source.options, &[])?;
        Ok(object)
    };
    Ok(Program::link(t.context(), "", &[&compiled(LINKED[0])?, &compiled(LINKED[1])?])?)
}
