//! Separate compilation and linking.

use super::{SHIFT, SOURCE, expect_runs, expect_type};
use harness::{cl::Program, prelude::*};

axis! {
    enum Route { Objects = "objects", Header = "header", Library = "library", ObjectBinary = "object_binary", LibraryBinary = "library_binary" }
}
params! { struct P { route: Route } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_link", "Objects, libraries and their binaries link into a working program.")
        .spec("OpenCL_API#clLinkProgram")
        .needs(|_| Need::compiler() & Need::linker())
        .cost(|_| 300)
        .run(link);
}

fn compiled(t: &Ctx, text: &str, options: &str, headers: &[(&str, &Program)]) -> Result<Program> {
    let program = super::answer::compiled(t, text, options, headers)?;
    expect_type(t, &program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)?;
    Ok(program)
}

fn link(t: &Ctx, p: P) -> Result<()> {
    let main = if p.route == Route::Header {
        let header = Program::from_text(t.context(), "#define FACTOR 3\n")?;
        compiled(t, &format!("#include \"factor.h\"\n{SOURCE}"), "", &[("factor.h", &header)])?
    } else {
        compiled(t, SOURCE, "-D FACTOR=3", &[])?
    };
    let (mut helper, mut kind) = (compiled(t, SHIFT, "", &[])?, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    if matches!(p.route, Route::Library | Route::LibraryBinary) {
        (helper, kind) =
            (Program::link(t.context(), "-create-library", &[&helper])?, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    }
    if matches!(p.route, Route::ObjectBinary | Route::LibraryBinary) {
        helper = Program::from_binary(t.context(), &helper.binary()?)?.0;
    }
    expect_type(t, &helper, kind)?;
    let program = Program::link(t.context(), "", &[&main, &helper])?;
    drop((main, helper));
    expect_runs(t, t.queue(), &program, 3)
}
