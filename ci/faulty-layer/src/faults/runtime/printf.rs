//! `printf`. A format must be a literal, so a fault in one conversion is an edit of the program's source.

use crate::faults::prelude::*;
use crate::kernel::{source_of, with_source};

const FORMAT: Topic = Runtime.topic("OpenCL_C#printf-format-string", &["printf_*"]);

/// What each conversion becomes, without its `%`. `None` leaves it as it is.
type Edit = fn(&str) -> Option<String>;

/// The edited source of each program and the application's own. The first tells a reused handle.
static ORIGINALS: Memo<Handle, (Vec<u8>, Vec<u8>)> = Memo::new();

pub fn faults() -> Vec<Fault> {
    let fault = |name, description, edit: Edit| reformat(FORMAT.fault(name, description), edit);
    vec![
        fault("printf_octal_ignores_alternate", "The `#` flag adds no zero to an octal number.", |c| {
            c.ends_with('o').then(|| c.replace('#', ""))
        }),
        fault("printf_vector_ignores_plus", "The `+` flag is ignored for a vector.", |c| {
            c.contains('v').then(|| c.replace('+', ""))
        }),
        fault("printf_char_ignores_left", "The `-` flag is ignored for a character.", |c| {
            c.ends_with('c').then(|| c.replace('-', ""))
        }),
        fault("printf_string_ignores_precision", "A string is printed whole, whatever its precision.", |c| {
            c.strip_suffix('s')?.split_once('.').map(|(head, _)| format!("{head}s"))
        }),
        fault("printf_hh_not_narrowed", "A scalar with the modifier `hh` is not narrowed to 8 bits.", |c| {
            (!c.contains('v')).then(|| c.replace("hh", ""))
        }),
        fault(
            "printf_upper_g_in_lower_case",
            "`%G` prints its exponent, infinity and NaN in lower case.",
            |c| Some(c.replace('G', "g")),
        ),
        fault(
            "printf_zero_precision_is_default",
            "`%e` takes a precision of zero for the default of six.",
            |c| c.strip_suffix(".0e").map(|head| format!("{head}e")),
        ),
        fault(
            "printf_float_pads_with_spaces",
            "The `0` flag pads a floating-point number with spaces.",
            |c| {
                let (flags, rest) = c.split_at(c.find(|letter| !"-+ #0".contains(letter))?);
                c.ends_with('f').then(|| flags.replace('0', "") + rest)
            },
        ),
        fault(
            "printf_long16_prints_half",
            "Only eight components of a vector of sixteen 64-bit values are printed.",
            |c| Some(c.replace("v16l", "v8l")),
        ),
    ]
}

fn reformat(fault: Fault, edit: Edit) -> Fault {
    fault
        .hook(move |c: CreateProgram| {
            let source = source_of(c).and_then(|source| String::from_utf8(source).ok());
            let Some(source) = source.filter(|source| source.contains("printf")) else { return c.forward() };
            let edited = edit_source(&source, edit);
            if !fires(edited != source) {
                return c.forward();
            }
            let program = with_source(c, edited.clone().into_bytes());
            ORIGINALS.swap(program, ((edited + "\0").into_bytes(), (source + "\0").into_bytes()));
            program
        })
        .rewrite(CL_PROGRAM_SOURCE, |q: &ProgramInfo, held| {
            ORIGINALS.get(q.program).filter(|(edited, _)| edited == held).map(|(_, original)| original)
        })
}

/// Edits the conversions between double quotes. An escaped quote hides those that follow it in its literal.
fn edit_source(source: &str, edit: Edit) -> String {
    let edit_line = |line: &str| {
        let parts = line.split('"').enumerate();
        let parts =
            parts.map(|(index, part)| if index % 2 == 1 { edit_format(part, edit) } else { part.to_owned() });
        parts.collect::<Vec<_>>().join("\"")
    };
    source.split_inclusive('\n').map(edit_line).collect()
}

fn edit_format(mut format: &str, edit: Edit) -> String {
    let mut edited = String::new();
    while let Some((text, rest)) = format.split_once('%')
        && let Some((start, letter)) =
            rest.char_indices().find(|&(_, letter)| !"-+ #0123456789.vhl".contains(letter))
    {
        let conversion;
        (conversion, format) = rest.split_at(start + letter.len_utf8());
        edited += &format!("{text}%{}", edit(conversion).as_deref().unwrap_or(conversion));
    }
    edited + format
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_conversions_in_literals_are_edited() {
        let edited = edit_source("a %d; printf(\"%%d %-4v2hd d %\", a %d);\n", |c| Some(c.replace('d', "x")));
        assert_eq!(edited, "a %d; printf(\"%%d %-4v2hx d %\", a %d);\n");
    }
}
