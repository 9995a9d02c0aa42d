//! `-D`, `-I` and embedded headers.

use super::{
    answer::{Stage, Variant, answering, compiled, executable, expect_result, linked, tools},
    folder::Folder,
};
use harness::{cl::Program, prelude::*};

/// Options with `@` for the folder, and the source before the kernel. `VALUE` must come to 42. The last is why a
/// driver may refuse the form, if it may.
type Form = Variant<(&'static str, &'static str, Option<&'static str>)>;

const fn form(name: &'static str, options: &'static str, text: &'static str) -> Form {
    Variant(name, (options, text, None))
}

const fn usual(name: &'static str, options: &'static str, text: &'static str, why: &'static str) -> Form {
    Variant(name, (options, text, Some(why)))
}

const INCLUDE: &str = "#include \"value.h\"";
const BOTH: &str = "#include <left.h>\n#include \"right.h\"\n#define VALUE LEFT + RIGHT";
const UNSPECIFIED: &str = "the specification does not describe this form";
const FILES: [(&str, &str); 7] = [
    ("plain/value.h", "#define VALUE 42\n"),
    ("plain/outer.h", "#include \"inner/most.h\"\n"),
    ("plain/inner/most.h", "#define VALUE 42\n"),
    ("with a  space/value.h", "#define VALUE 42\n"),
    ("with a  space/left.h", "#define LEFT 40\n"),
    ("not -D an option/right.h", "#define RIGHT TWO\n"),
    ("other/value.h", "#define VALUE 13\n"),
];

const FORMS: [Form; 28] = [
    form("define_mixed", "  -D ONE   -D NONE= -w -D SUM=(2==2)*40+ONE  -D VALUE=SUM+ONE ", "NONE"),
    form("define_name", "-D ONE", "#define VALUE 41 + ONE"),
    form("define_value", "-D VALUE=42", ""),
    form("define_empty", "-D NONE=", "#define VALUE NONE 42"),
    form("define_equals", "-D VALUE=(2==2)*42", ""),
    form("define_punctuation", "-D VALUE=(1<2&&3>2?42:0%1|0);", ""),
    form(
        "define_like_option",
        "-D VALUE=48-g-w-cl-fast-relaxed-math",
        "#ifndef __FAST_RELAXED_MATH__\nenum { g = 1, w = 1, cl = 1, fast = 1, relaxed = 1, math = 1 };\n#endif",
    ),
    form("define_many", "", "#define VALUE M0 + M42 + M1999 - 1999"),
    form("define_long", "", ""),
    usual("define_again", "-D VALUE=13 -D VALUE=42", "", "C forbids defining a macro again"),
    usual("define_joined", "-DVALUE=42", "", "the form without a space is implementation-defined"),
    usual("define_function", "-D TWICE(x)=2*x", "#define VALUE TWICE(21)", UNSPECIFIED),
    usual("define_quoted", "-D VALUE=\"40 + 2\"", "", UNSPECIFIED),
    usual("define_tabs_and_lines", "-D\tLEFT=40\t-D RIGHT=2\n-D VALUE=LEFT+RIGHT\n", "", UNSPECIFIED),
    form("include", "-I @/plain", INCLUDE),
    form("include_slash", "-I @/other/../plain/", "#include <value.h>"),
    form("include_nested", "-I @/plain", "#include \"outer.h\""),
    form("include_quoted", "-I \"@/plain\"", INCLUDE),
    form("include_space", "-I \"@/with a  space\"", INCLUDE),
    form("include_several", "-I \"@/with a  space\" -D TWO=2 -I @/plain -I \"@/not -D an option\"", BOTH),
    usual("include_order", "-I @/plain -I @/other", INCLUDE, "the order of the search is not specified"),
    usual("include_missing_folder", "-I @/missing -I @/plain", INCLUDE, UNSPECIFIED),
    usual("include_joined", "-I@/plain", INCLUDE, UNSPECIFIED),
    usual("include_dot", "-I @/plain", "#include \"./value.h\"", "C99 leaves the search to the compiler"),
    usual("include_absolute", "", "#include \"@/plain/value.h\"", "C99 leaves the search to the compiler"),
    form(
        "undefine",
        "-D GIVEN",
        "#define OWN\n#if defined GIVEN && defined OWN\n#undef GIVEN\n#undef OWN\n#ifndef GIVEN\n#ifndef OWN\n#define VALUE 42\n#endif\n#endif\n#endif",
    ),
    form("pragma_unknown", "", "#pragma\n#pragma no compiler knows this, 1 + 1.\n#define VALUE 42"),
    form(
        "pragma_in_function",
        "",
        "int value(void)\n{\n#pragma nor this\n#pragma\nreturn 42;\n}\n#define VALUE value()",
    ),
];

/// Embedded headers by name, the source before the kernel, and the options.
type Headers = Variant<(&'static [(&'static str, &'static str)], &'static str, &'static str)>;

const RIGHT: &str = "#define VALUE 42\n";
const HEADERS: [Headers; 8] = [
    Variant("angled", (&[("in/value.h", RIGHT)], "#include <in/value.h>", "")),
    Variant("nested", (&[("a.h", "#include \"in/b.h\"\n"), ("in/b.h", RIGHT)], "#include \"a.h\"", "")),
    Variant("folders", (&[("x/y/v.h", RIGHT), ("x/v.h", "#error\n")], "#include \"x/y/v.h\"", "")),
    Variant("same_name", (&[("value.h", RIGHT), ("value.h", "#define VALUE 13\n")], INCLUDE, "")),
    Variant("before_files", (&[("value.h", RIGHT)], INCLUDE, "-I @/other")),
    Variant("beside_files", (&[("a.h", "#include \"value.h\"\n")], "#include \"a.h\"", "-I @/plain")),
    Variant("unused", (&[("junk.h", "#error unused\n"), ("value.h", RIGHT)], INCLUDE, "")),
    Variant("twice", (&[("a.h", "+ 21\n")], "enum { VALUE =\n#include \"a.h\"\n#include \"a.h\"\n};", "")),
];

params! { struct P { form: Form = FORMS, call: Stage } }
params! { struct Embedded { headers: Headers = HEADERS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "program_preprocessor",
            "`-D` defines macros and `-I` finds headers, however they are spelt.",
        )
        .spec("OpenCL_API#preprocessor-options")
        .needs(|_| tools())
        .also_wimpy(|p| {
            let chosen =
                ["define_mixed", "define_like_option", "define_many", "include_space", "include_several"];
            p.call == Stage::Build && chosen.contains(&p.form.0)
        })
        .impact(|p| if p.form.1.2.is_some() { Impact::Misuse } else { Impact::Program })
        .company(|p| if p.form.1.2.is_some() { Company::Isolated } else { Company::Any })
        .cost(|_| 250)
        .run(preprocess);
    suite
        .test::<Embedded>(
            "program_headers",
            "Embedded headers are found by name, the first first, before files.",
        )
        .spec("OpenCL_API#clCompileProgram")
        .needs(|_| tools())
        .also_wimpy(|p| ["angled", "nested", "same_name"].contains(&p.headers.0))
        .cost(|_| 250)
        .run(|t, p| {
            let (headers, text, options) = p.headers.1;
            let programs = headers.iter().map(|header| Program::from_text(t.context(), header.1));
            let (programs, folder) = (programs.collect::<Result<Vec<_>, _>>()?, files(t)?);
            let named = Vec::from_iter(headers.iter().map(|header| header.0).zip(&programs));
            let object = compiled(t, &source(text), &folder.fill_in(options), &named)?;
            drop(programs);
            expect_result(t, &linked(t, "", &[&object])?, 42)
        });
}

fn files(t: &Ctx) -> Result<Folder> {
    let folder = Folder::new(t)?;
    FILES.iter().try_for_each(|(name, text)| folder.write(t, name, text)).map(|()| folder)
}

fn source(before: &str) -> String {
    format!("{before}\n{}", answering("VALUE"))
}

fn preprocess(t: &Ctx, p: P) -> Result<()> {
    let (Variant(name, (options, text, latitude)), folder) = (p.form, files(t)?);
    let options = match name {
        "define_many" => (0..2000).map(|index| format!("-D M{index}={index} ")).collect(),
        "define_long" => format!("-D VALUE={}42", "0000000000+".repeat(200)),
        _ => folder.fill_in(options),
    };
    let verdict = executable(t, p.call, &source(&folder.fill_in(text)), &options)
        .and_then(|it| expect_result(t, &it, 42));
    match latitude {
        Some(why) => t.advise(why, verdict),
        None if options.contains('"') => t.since(2, 2, verdict),
        None => verdict,
    }
}
