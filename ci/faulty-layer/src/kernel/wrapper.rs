//! Writes the macros that put a fault into every call of a built-in function.
//!
//! A fault is two OpenCL C expressions: when it applies, and what the call then does. Besides the
//! macros of `prelude.cl` and the operands of the function's [`Signature`], they may use:
//!
//! | Word | Meaning |
//! |---|---|
//! | `$real` | The unchanged call |
//! | `$self` | The real function |
//! | `$rest` | The arguments after the operands, each preceded by a comma |
//! | `$leading`, `$last` | The arguments before the last, and the last |
//! | `$suffix` | `_explicit` or nothing, to call a sibling function in the same form |
//! | `$explicit` | 1 if there is such a suffix, else 0 |
//! | `$arguments` | The number of arguments |
//! | `$order`, `$failure`, `$scope`, `$flags`, `$x`, `$y`, `$z` | That argument, or its default |
//!
//! Both expressions must compile for every type and form, even where the fault does not apply.

use super::builtins::Signature;

const DEFAULTS: [(&str, &str); 7] = [
    ("order", "CLV_SEQ_CST"),
    ("failure", "CLV_SEQ_CST"),
    ("scope", "CLV_DEVICE"),
    ("flags", "0"),
    ("x", "0"),
    ("y", "0"),
    ("z", "0"),
];

/// The text to put before a program. The guard is for embedded headers, which are programs too.
pub fn preamble(macros: &str) -> String {
    format!(
        "#ifndef CLV_PREAMBLE\n#define CLV_PREAMBLE\n{}{macros}#endif\n#line 1\n",
        include_str!("prelude.cl")
    )
}

/// Macros that make calls of `functions` (separated by spaces) evaluate `wrong` if `when` holds.
pub fn macros(signature: Signature, functions: &str, when: &str, wrong: &str) -> String {
    let mut text = String::new();
    for function in functions.split_whitespace() {
        for forms in signature.forms.chunk_by(|a, b| a.0 == b.0) {
            let name = format!("{function}{}", forms[0].0);
            for &(suffix, rest) in forms {
                text += &form(signature, &name, suffix, rest, when, wrong);
            }
            let head = if signature.operands.is_empty() && forms[0].1.is_empty() {
                format!("() clv_{name}0()")
            } else {
                format!("(...) CLV_FORM(clv_{name}, __VA_ARGS__)(__VA_ARGS__)")
            };
            // PoCL's headers rename a built-in with a macro, which must stay: wrap the new name.
            text +=
                &format!("#ifdef {name}\n#define _cl_{name}{head}\n#else\n#define {name}{head}\n#endif\n");
        }
    }
    text
}

/// The macro for one number of arguments.
fn form(signature: Signature, name: &str, suffix: &str, rest: &[&str], when: &str, wrong: &str) -> String {
    let Signature { operands, locals, .. } = signature;
    let words =
        |names: &[&str], end: &str| names.iter().map(|name| format!("${name}{end}")).collect::<Vec<_>>();
    let parameters = [words(operands, "_"), words(rest, "")].concat();
    let arguments = [words(operands, ""), words(rest, "")].concat();
    let (last, leading) = arguments.split_last().map_or(("", &[][..]), |(last, leading)| (last, leading));
    let mut body = format!("({{ {locals} CLV_MARK({when}); ({when}) ? ({wrong}) : $real; }})")
        .replace("$real", &format!("$self({})", arguments.join(", ")))
        .replace("$leading", &leading.join(", "))
        .replace("$last", last)
        .replace("$self", &format!("{name} CLV_REAL"))
        .replace("$rest", &rest.iter().flat_map(|name| [", $", name]).collect::<String>())
        .replace("$suffix", suffix)
        .replace("$explicit", if suffix.is_empty() { "0" } else { "1" })
        .replace("$arguments", &parameters.len().to_string());
    for (word, default) in DEFAULTS {
        let value = if rest.contains(&word) { &format!("(${word})") } else { default };
        body = body.replace(&format!("${word}"), value);
    }
    format!("#define ${name}{}({}) {body}\n", parameters.len(), parameters.join(", ")).replace('$', "clv_")
}

#[cfg(test)]
mod tests {
    use super::super::builtins::LOAD;
    use super::*;

    #[test]
    fn every_form_is_wrapped_and_absent_arguments_take_their_defaults() {
        let text = macros(LOAD, "atomic_load", "$scope == 1", "other$suffix($p $rest)");
        for call in [
            "(CLV_DEVICE == 1) ? (other(clv_p )) : atomic_load CLV_REAL(clv_p);",
            "(CLV_DEVICE == 1) ? (other_explicit(clv_p , (clv_order))) : atomic_load_explicit CLV_REAL(clv_p, (clv_order));",
            "((clv_scope) == 1) ? (other_explicit(clv_p , (clv_order), (clv_scope)))",
        ] {
            assert!(text.contains(call), "{call} is not in {text}");
        }
    }
}
