//! Specialization constants.

use super::{
    answer::{answering, answers, linked, logged, reloaded},
    spirv::{self, DEFAULTS, FIRST_ID},
};
use harness::{cl::Program, prelude::*};

axis! {
    enum Use {
        Unset = "unset", All = "all", Overridden = "overridden", Rebuilt = "rebuilt", OtherProgram = "other_program",
        Linked = "linked", Binary = "binary",
    }
}
params! { struct P { constants: Use } }

axis! { enum Mistake { UnknownId = "unknown_id", Short = "short", Long = "long", Null = "null", Source = "source" } }
params! { struct Wrong { mistake: Mistake } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_specialization", "A build takes the last value of each constant, or its default.")
        .spec("OpenCL_API#clSetProgramSpecializationConstant")
        .needs(|_| spirv::need() & Need::opencl(2, 2))
        .cost(|_| 150)
        .run(specialize);
    suite
        .test::<Wrong>("program_specialization_errors", "A wrong id, size or program is refused.")
        .of_misuse()
        .spec("OpenCL_API#clSetProgramSpecializationConstant")
        .needs(|_| spirv::need() & Need::opencl(2, 2))
        .isolated()
        .run(|t, p| {
            let program = match p.mistake {
                Mistake::Source => Program::from_text(t.context(), &answering(1))?,
                _ => new(t)?,
            };
            let (id, len, code) = match p.mistake {
                Mistake::UnknownId => (FIRST_ID - 1, Some(4), CL_INVALID_SPEC_ID),
                Mistake::Short => (FIRST_ID, Some(2), CL_INVALID_VALUE),
                Mistake::Long => (FIRST_ID, Some(8), CL_INVALID_VALUE),
                Mistake::Null => (FIRST_ID, None, CL_INVALID_VALUE),
                Mistake::Source => (FIRST_ID, Some(4), CL_INVALID_PROGRAM),
            };
            t.expect_error(p.mistake.name(), program.specialize(id, len.map(|len| &[0; 8][..len])), &[code])
        });
}

fn new(t: &Ctx) -> Result<Program> {
    Ok(Program::from_il(t.context(), &spirv::module(t.caps().address_bits))?)
}

/// Sets every constant, the `bool` to `truth`, and gives what the kernel must then store.
fn set_all(t: &Ctx, program: &Program, truth: u8) -> Result<[i32; 6]> {
    let bits = t.rng().u64();
    let (word, float) = (bits as u32, (bits % 1000) as f32 + 0.5);
    let (word_bytes, short_bytes) = (word.to_ne_bytes(), (word as u16).to_ne_bytes());
    let values: [&[u8]; 6] =
        [&word_bytes, &[word as u8], &short_bytes, &float.to_ne_bytes(), &[truth], &bits.to_ne_bytes()];
    (FIRST_ID..).zip(values).try_for_each(|(id, value)| program.specialize(id, Some(value)))?;
    let stored =
        [word, word & 0xff, word & 0xffff, float.to_bits(), (truth != 0).into(), (bits >> 16) as u32];
    Ok(stored.map(|value| value as i32))
}

fn specialize(t: &Ctx, p: P) -> Result<()> {
    let build = |program: &Program| logged(t, program, program.build(""));
    let expect = |program: &Program, stored: [i32; 6]| {
        t.expect_slice("the constants", &answers(t.queue(), program, stored.len())?, &stored)
    };
    let mut program = new(t)?;
    let mut stored = if p.constants == Use::Unset { DEFAULTS } else { set_all(t, &program, 0)? };
    if matches!(p.constants, Use::Rebuilt | Use::OtherProgram | Use::Binary) {
        build(&program)?;
        expect(&program, stored)?;
    }
    match p.constants {
        Use::Unset | Use::All => {}
        // Any value but 0 is true.
        Use::Overridden => stored = set_all(t, &program, 2)?,
        Use::Rebuilt => {
            stored[0] = !stored[0];
            program.specialize(FIRST_ID, Some(&stored[0].to_ne_bytes()))?;
        }
        Use::OtherProgram => (program, stored) = (new(t)?, DEFAULTS),
        Use::Binary => program = reloaded(t, &program)?,
        Use::Linked => {
            logged(t, &program, program.compile("", &[]))?;
            let verdict = expect(&linked(t, "", &[&program])?, stored);
            return t.advise("only clBuildProgram is said to use the values", verdict);
        }
    }
    build(&program)?;
    expect(&program, stored)
}
