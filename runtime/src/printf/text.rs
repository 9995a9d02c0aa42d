//! Characters, strings, pointers, literal arguments, and the result of a call.

use super::{arm, in_frame, print, rounded};
use crate::table::Row;
use harness::prelude::*;

/// The statements of a function that has `i`, which is 0, and what they print.
type Printing = Row<(&'static str, &'static str)>;

const TEXTS: [Printing; 20] = [
    Row("plain", (r#"printf("one line\n"); printf("no end");"#, "one line\nno end")),
    Row("empty", (r#"printf("["); printf(""); printf("%s", ""); printf("]");"#, "[]")),
    Row("percent", (r#"printf("%%|"); printf("%%d %d%%%%s\n", 5);"#, "%|%d 5%%s\n")),
    Row("escapes", (r#"printf("\t\"\\n\'\101\x42:;,\n");"#, "\t\"\\n'AB:;,\n")),
    Row("char", (r#"printf("%c%c%c%c", 'a', (char)('b' + i), 256 + 'c' + i, '%');"#, "abc%")),
    Row("char_width", (r#"printf("[%3c][%-3c]", 'a', 'b');"#, "[  a][b  ]")),
    Row("string", (r#"printf("%s\n", "one"); printf("%s-%s-%s", "two", "one", "two");"#, "one\ntwo-one-two")),
    Row(
        "string_width",
        (r#"printf("[%5s][%-5s][%1s][%2s]", "abc", "abc", "abc", "");"#, "[  abc][abc  ][abc][  ]"),
    ),
    Row(
        "string_precision",
        (r#"printf("[%.2s][%.9s][%4.1s][%.0s]", "abc", "abc", "abc", "abc");"#, "[ab][abc][   a][]"),
    ),
    Row("string_verbatim", (r#"printf("[%s][%s]", "%d %% \\n \"", "cut\0off");"#, "[%d %% \\n \"][cut]")),
    Row("bare_period", (r#"printf("[%.d][%.f][%.s]", i, 2.75f, "abc");"#, "[][3][]")),
    Row(
        "literals",
        (r#"printf("%d %u %x %.2f %v2hld", -1, 2u, 255, 0.25f, (int2)(3, 4));"#, "-1 2 ff 0.25 3,4"),
    ),
    Row(
        "mixed",
        (
            r#"printf("%c %v3hhd %s %.1f %.1v4hlf %hd %v2hu", 'a', (char3)(i, 1, 2), "b", i + 0.5f, (float4)(i), (short)-3, (ushort2)(4, i));"#,
            "a 0,1,2 b 0.5 0.0,0.0,0.0,0.0 -3 4,0",
        ),
    ),
    Row(
        "many_arguments",
        (
            r#"printf("%x%x%x%x%x%x%x%x%x%x%x%x%x%x%x%x", i, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, i + 15);"#,
            "0123456789abcdef",
        ),
    ),
    Row(
        "excess_arguments",
        (r#"printf("%d ", 7, i++, 0.5f); printf("none ", i++); printf("%d", i);"#, "7 none 2"),
    ),
    Row("branches", (r#"for (int n = i; n < 4; n++) if (n & 1) printf("%d", n); else printf("-");"#, "-1-3")),
    Row(
        "wide_field",
        (
            r#"printf("%040d|%.30x", i + 1, i + 10);"#,
            "0000000000000000000000000000000000000001|00000000000000000000000000000a",
        ),
    ),
    Row("empty_with_argument", (r#"printf("["); printf("", "unused"); printf("]");"#, "[]")),
    Row(
        "punctuation",
        (
            r#"printf("~}|{`_^]\\[@?>=<;:/.-,+*)('&%%$#\"! 09AZaz%s", "~}|{`_^]\\[@?>=<;:/.-,+*)('&%$#\"! 09AZaz\t\n");"#,
            "~}|{`_^]\\[@?>=<;:/.-,+*)('&%$#\"! 09AZaz~}|{`_^]\\[@?>=<;:/.-,+*)('&%$#\"! 09AZaz\t\n",
        ),
    ),
    Row(
        "vector_precision",
        (
            r#"printf("%.2v3hle", (float3)(1500.0f, -0.25f, i)); printf("|"); printf("%05v2hlu", (uint2)(7, 1234567));"#,
            "1.50e+03,-2.50e-01,0.00e+00|00007,1234567",
        ),
    ),
];

params! { struct Text { text: Printing = TEXTS, optimized: bool } }
params! { struct Built { optimized: bool } }

fn unit(statements: &str, optimized: bool) -> Unit {
    arm(&format!("    {statements}\n    return 0;"), optimized)
}

fn output(t: &Ctx) -> Result<String> {
    Ok(print(t, &[0; 16], 1)?.0)
}

pub fn register(suite: &mut Suite) {
    in_frame::<Text>(
        suite,
        "printf_text",
        "Characters, strings and lists of arguments are printed as the format says.",
    )
    .kernel(|p| unit(p.text.1.0, p.optimized))
    .run(|t, Text { text: Row(name, (statements, text)), .. }| {
        let verdict = t.expect_eq("the output", &*output(t)?, text).context(statements);
        if name == "bare_period" { rounded(t, verdict) } else { verdict }
    });
    in_frame::<Built>(
        suite,
        "printf_pointer",
        "A pointer is printed as visible characters, and takes one argument.",
    )
    .kernel(|p| {
        unit(r#"printf("%p|%p|%d", (global const void *)values, (private void *)&i, i + 7);"#, p.optimized)
    })
    .run(|t, _| {
        let text = output(t)?;
        let is_right = text.ends_with("|7") && text.split('|').filter(|field| !field.is_empty()).count() >= 3;
        t.expect(
            is_right && !text.contains(char::is_control),
            format_args!("the output: %p|%p|%d gave {text:?}"),
        )
    });
    in_frame::<Built>(suite, "printf_size", "The modifiers z and t print a size_t and a ptrdiff_t.")
        .needs(|_| Need::opencl_c(3, 1))
        .kernel(|p| {
            unit(r#"printf("%zu %#06zx %-4td|%+.3ti %zo", sizeof(int4), (size_t)i + 255, (ptrdiff_t)i - 3, (ptrdiff_t)7, sizeof(int2));"#, p.optimized)
        })
        .run(|t, _| t.expect_eq("the output", &*output(t)?, "16 0x00ff -3  |+007 10"));
    in_frame::<Built>(suite, "printf_result", "A call that succeeds returns 0, not a count of characters.")
        .spec("OpenCL_C#printf")
        .kernel(|p| {
            arm(r#"    return printf("plain\n") | printf("%d\n", i) | printf("%s\n", "text");"#, p.optimized)
        })
        .run(|t, _| t.expect_eq("what printf returned", print(t, &[0; 16], 1)?.1, 0));
}
