//! Kernel files that spell one computation in several ways.
//!
//! Such a file starts with a frame, which has the line `FORM`. Each `// form: NAME` after it starts a piece
//! of source for that line. All forms of a file give the same result, so they share one oracle.

use harness::prelude::*;

const MARK: &str = "// form: ";

#[derive(Clone, Copy)]
pub struct Forms(pub &'static str);

impl Forms {
    /// Each form's name and source.
    fn pieces(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let pieces = self.0.split(MARK).skip(1).filter_map(|piece| piece.split_once('\n'));
        pieces.map(|(name, source)| (name.trim(), source.trim_end()))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.pieces().map(|(name, _)| name)
    }

    /// The frame with one form in it.
    pub fn source(self, form: &str) -> String {
        let (_, piece) = self.pieces().find(|&(name, _)| name == form).expect("a name from `names`");
        let frame = self.0.split(MARK).next().unwrap_or_default().trim_end();
        let fill = |line: &str| match line.strip_suffix("FORM").filter(|indent| indent.trim().is_empty()) {
            Some(indent) => piece.lines().map(|line| format!("{indent}{line}\n")).collect(),
            None => format!("{line}\n"),
        };
        frame.lines().map(fill).collect()
    }

    /// One form as a unit of OpenCL C 1.2, which every device and race detector takes.
    pub fn unit(self, form: &str) -> Unit {
        Unit::new(self.source(form)).opencl_c_1_2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_takes_the_place_of_its_line() {
        for text in [
            "{\n  FORM\n}\n\n// form: a\nx;\ny;\n\n// form: b\nz;\n",
            "{\r\n  FORM\r\n}\r\n// form: a\r\nx;\r\ny;\r\n// form: b\r\nz;",
        ] {
            assert_eq!(Vec::from_iter(Forms(text).names()), ["a", "b"]);
            assert_eq!(Forms(text).source("a"), "{\n  x;\n  y;\n}\n");
        }
    }
}
