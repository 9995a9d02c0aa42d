//! Source in pieces, and text that is awkward to read.

use super::answer::{Variant, answering, expect_result, logged};
use harness::{cl::Program, prelude::*};

axis! {
    enum Pieces {
        Terminated = "terminated", ZeroLengths = "zero_lengths", Counted = "counted", Mixed = "mixed",
        Characters = "characters", CountedFirst = "counted_first",
    }
}

/// The text that begins with a function of thousands of lines.
const LONG: &str = "long_function";

/// The text before and after the kernel, which stores `VALUE`.
const TEXTS: [Variant<[&str; 2]>; 7] = [
    Variant("mixed", ["// a comment\n#define VAL\\\nUE 40 \\\n\t+ 2\n\x0c", "/* %s%n */\n"]),
    Variant("plain", ["#define VALUE 42\n", ""]),
    Variant("crlf", ["#define VALUE 40 \\\r\n + 2\r\n// a comment\r\n", "\r\n"]),
    Variant("utf8_comment", ["// Größe 大小\n#define VALUE 42\n", ""]),
    Variant("no_last_newline", ["#define VALUE 42\n", "// the end"]),
    Variant("line_macro", ["#line 41\n#define VALUE __LINE__\n", ""]),
    Variant(LONG, ["#define VALUE steps(get_global_id(0))\n", ""]),
];

params! { struct P { pieces: Pieces, text: Variant<[&'static str; 2]> = TEXTS } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("program_source", "The strings of a source are copied and joined, each to its own length.")
        .spec("OpenCL_API#clCreateProgramWithSource")
        .keep(|p| p.text.0 == "mixed" || p.pieces == Pieces::Counted)
        .needs(|_| Need::compiler())
        .cost(|p| if p.text.0 == LONG { 2000 } else { 150 })
        .run(|t, p| {
            let before = if p.text.0 == LONG { long_function() } else { String::new() };
            let text = before + &p.text.1.join(&answering("VALUE"));
            let (mut strings, lens) = cut(text.as_bytes(), p.pieces);
            let pieces = Vec::from_iter(strings.iter().map(|string| Some(&string[..])));
            let lens = Some(&lens[..]).filter(|_| p.pieces != Pieces::Terminated);
            let program = Program::from_pieces(t.context(), &pieces, lens)?;
            strings.iter_mut().for_each(|string| string.fill(b'@'));
            let source = program.info_vec::<u8>(CL_PROGRAM_SOURCE).map(|it| it.escape_ascii().to_string());
            t.expect_answer("CL_PROGRAM_SOURCE", source, format!("{}\\x00", text.as_bytes().escape_ascii()))?;
            let verdict = logged(t, &program, harness::cl::Build::default().build(&program))
                .and_then(|()| expect_result(t, &program, 42));
            match p.text.0 {
                "crlf" | "utf8_comment" => {
                    t.advise("C99 leaves line ends and encodings to the compiler", verdict)
                }
                "no_last_newline" => t.advise("C99 requires a source to end in a newline", verdict),
                _ => verdict,
            }
        });
}

/// The function `steps`, which makes 42 of 0.
fn long_function() -> String {
    const LINES: u32 = 4096;
    let lines = String::from_iter((0..LINES).map(|n| format!("    v += v >> 3 ^ {n};\n")));
    let last = (0..LINES).fold(0_u32, |v, n| v.wrapping_add(v >> 3 ^ n));
    format!("int steps(uint v)\n{{\n{lines}    return v - {last}u + 42;\n}}\n")
}

/// Strings that end inside tokens, with their lengths. Behind the end of each lies text that does not compile.
fn cut(text: &[u8], pieces: Pieces) -> (Vec<Vec<u8>>, Vec<usize>) {
    let mut parts = Vec::from_iter(text.chunks(if pieces == Pieces::Characters { 1 } else { 13 }));
    if matches!(pieces, Pieces::Terminated | Pieces::Mixed) {
        parts.insert(2, &[]);
    }
    let string = |(index, part): (usize, &[u8])| match pieces {
        Pieces::Terminated | Pieces::ZeroLengths => ([part, b"\0@@"].concat(), 0),
        Pieces::Mixed if index % 2 == 0 => ([part, b"\0@@"].concat(), 0),
        Pieces::CountedFirst if index % 2 == 1 => ([part, b"\0@@"].concat(), 0),
        _ => ([part, b"@@\0"].concat(), part.len()),
    };
    parts.into_iter().enumerate().map(string).unzip()
}
