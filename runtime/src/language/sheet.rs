//! Lines of OpenCL C, each with a model of the value that it stores.

use super::plain;
use anyhow::ensure;
use harness::prelude::*;
use std::{collections::HashSet, fmt::Display};

/// The names of the operands, in the order of a work-item's input.
pub const OPERANDS: [&str; 4] = ["a", "b", "c", "d"];
/// The largest type's alignment.
const ALIGNMENT: usize = 128;

/// Gives the bits of a component from those of the work-item's input, or `None` where it is undefined.
type Model = Box<dyn Fn(&[u64], usize) -> Option<u64>>;

struct Line {
    subject: String,
    code: String,
    ty: VectorTy,
    offset: usize,
    model: Model,
}

/// The lines of a case. They may read the operands `a` to `d`, or all their elements through `x`.
pub struct Sheet {
    operand: VectorTy,
    /// Each work-item has an input and an output of its own.
    items: usize,
    lines: Vec<Line>,
}

impl Sheet {
    /// A sheet for one work-item, whose fixed addresses are far cheaper for some compilers.
    pub fn new(operand: VectorTy) -> Self {
        Self::for_items(operand, 1)
    }

    pub fn for_items(operand: VectorTy, items: usize) -> Self {
        Self { operand, items, lines: Vec::new() }
    }

    /// Adds statements that store a `ty` in `*r`. `subject` names their finding.
    pub fn statements(
        &mut self,
        subject: &str,
        ty: VectorTy,
        code: impl Display,
        model: impl Fn(&[u64], usize) -> Option<u64> + 'static,
    ) {
        let (subject, code, offset) =
            (subject.into(), code.to_string(), self.end().next_multiple_of(ty.size()));
        self.lines.push(Line { subject, code, ty, offset, model: Box::new(model) });
    }

    pub fn value(
        &mut self,
        subject: &str,
        ty: VectorTy,
        expression: impl Display,
        model: impl Fn(&[u64], usize) -> u64 + 'static,
    ) {
        self.statements(subject, ty, format_args!("*r = {expression}"), move |x, lane| Some(model(x, lane)));
    }

    /// Adds a scalar expression that needs no input.
    pub fn constant(&mut self, subject: &str, ty: ScalarTy, expression: impl Display, bits: u64) {
        self.value(subject, ty.vector(1), expression, move |_, _| bits);
    }

    fn end(&self) -> usize {
        self.lines.last().map_or(0, |line| line.offset + line.ty.size())
    }

    /// The elements of one work-item's input.
    pub fn input_len(&self) -> usize {
        OPERANDS.len() * self.operand.stored_width()
    }

    /// The bytes of one work-item's output.
    fn pitch(&self) -> usize {
        self.end().next_multiple_of(ALIGNMENT)
    }

    /// A kernel of its own, since some compilers take minutes over a frame of such arms.
    pub fn unit(&self) -> Unit {
        let (operand, element) = (self.operand, self.operand.element());
        let mut source = format!("kernel void SYM(test)(global const {element} *x, global uchar *out)\n{{\n");
        if self.items > 1 {
            let (len, pitch) = (self.input_len(), self.pitch());
            source +=
                &format!("    x += get_global_id(0) * {len};\n    out += get_global_id(0) * {pitch};\n");
        }
        for (index, name) in OPERANDS.iter().enumerate() {
            source += &format!("    {operand} {name} = ((global const {operand} *)x)[{index}];\n");
        }
        for Line { code, ty, offset, .. } in &self.lines {
            source += &format!("    {{ global {ty} *r = (global {ty} *)(out + {offset}); {code}; }}\n");
        }
        Unit::new(source + "}").with_all_types()
    }

    /// Gives each work-item [`Self::input_len`] elements of `input`, in as many launches as that takes, and judges
    /// every line.
    pub fn run(&self, t: &Ctx, input: &[u64]) -> Result<()> {
        let (kernel, items, mut got) = (t.kernel()?, self.items, Vec::new());
        let size = if t.max_group_size(&kernel)? < items { 1 } else { items };
        for input in input.chunks(items * self.input_len()) {
            let given = t.buffer(&self.operand.element().pack(input))?;
            let out = t.poisoned_buffer::<u8>(items * self.pitch())?;
            t.launch(&kernel, &Range::groups(items / size, size), &[&given, &out])?;
            got.extend(t.read(&out)?);
        }
        let mut failed = HashSet::new();
        for line in &self.lines {
            for (x, got) in input.chunks(self.input_len()).zip(got.chunks(self.pitch())) {
                let verdict = t.check(stored(line, self.operand, x, got));
                if verdict.is_err() && failed.insert(&line.subject) {
                    t.go_on(verdict)?;
                }
            }
        }
        Ok(())
    }

    /// Runs lines that need no input.
    pub fn run_constants(&self, t: &Ctx) -> Result<()> {
        self.run(t, &vec![0; self.input_len()])
    }

    /// Runs lines that only move elements.
    pub fn run_moves(&self, t: &Ctx) -> Result<()> {
        let element = self.operand.element();
        let bytes = t.rng().vec::<u8>(self.input_len() * element.size());
        let shape = |byte: &u8| if element.is_float() { plain(*byte) } else { *byte };
        self.run(t, &element.unpack(&Vec::from_iter(bytes.iter().map(shape))))
    }
}

/// Judges one work-item's output `got` for the input `x`. The two zeros of a float count as equal.
fn stored(line: &Line, operand: VectorTy, x: &[u64], got: &[u8]) -> Result<()> {
    let ty = line.ty.element();
    for (lane, &got) in ty.unpack(&got[line.offset..][..line.ty.size()])[..line.ty.width()].iter().enumerate()
    {
        let Some(expected) = (line.model)(x, lane).map(|bits| bits & ty.mask()) else { continue };
        let operands = x.chunks(operand.stored_width()).filter(|_| x.iter().any(|&bits| bits != 0));
        ensure!(
            got == expected || ty.is_float() && ty.real(got) == ty.real(expected),
            "{}: component {lane} of `{}` is {}, expected {}{}",
            line.subject,
            line.code,
            ty.show_bits(got),
            ty.show_bits(expected),
            String::from_iter(
                OPERANDS.iter().zip(operands).map(|(name, bits)| format!("; {name} = {bits:x?}"))
            )
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_defined_component_can_be_wrong() {
        let ty = ScalarTy::Uchar.vector(3);
        let mut sheet = Sheet::new(ty);
        sheet.statements("copy", ty, "(*r).xy = a.xy", |x, lane| (lane < 2).then(|| x[lane]));
        let is_right = |got: [u8; 4]| stored(&sheet.lines[0], ty, &[1, 2, 3, 4], &got).is_ok();
        assert!(is_right([1, 2, 9, 9]) && !is_right([1, 9, 3, 4]) && !is_right([9, 2, 3, 4]));
    }
}
