//! One call of one overload: its source, its launch and the judgement of its results.

use super::value::{Allowed, Lanes, as_allowed};
use harness::prelude::*;

/// How many sets of operands a call gets. A generic pointer is in each of three spaces twice.
const ROUNDS: usize = 6;
/// The bytes of the largest operand or result.
const SLOT: usize = 128;
const MOST_OPERANDS: usize = 4;
/// The most bytes behind a pointer operand.
const MEMORY: usize = 512;

axis! {
    pub enum Space {
        Global = "global", Local = "local", Private = "private", Constant = "constant", Generic = "generic",
    }
}

axis! {
    /// Where the newest language has generic pointers, only OpenCL C 1.2 reaches the overloads of named spaces.
    pub enum Build { Newest = "newest", Old = "1_2", Unoptimised = "unoptimised" }
}

impl Space {
    pub const WRITABLE: [Self; 4] = [Self::Global, Self::Local, Self::Private, Self::Generic];

    /// The build that reaches this space's own overloads.
    pub fn build(self) -> Build {
        if self == Self::Generic { Build::Newest } else { Build::Old }
    }

    pub fn exists_in(self, build: Build) -> bool {
        self != Self::Generic || build != Build::Old
    }
}

pub struct Call {
    /// The overload, as messages name it.
    text: String,
    /// In terms of the operands `x0`, `x1`, … and the pointer `memory`.
    expression: String,
    operands: Vec<VectorTy>,
    result: Option<VectorTy>,
    space: Space,
    build: Build,
    needs: Need,
    lane_cost: u32,
    /// Why a wrong result is only Warn.
    open: Option<&'static str>,
}

/// The operands of one execution, and what it may give.
pub struct Round {
    pub operands: Vec<Lanes>,
    pub result: Vec<Allowed>,
    /// The elements behind the pointer, before and after. Constant memory keeps those of the first round.
    pub memory: Option<(Lanes, Vec<Allowed>)>,
}

impl Call {
    /// A call of the function `name` with all operands.
    pub fn new(name: &str, operands: &[VectorTy], result: Option<VectorTy>) -> Self {
        let types = Vec::from_iter(operands.iter().map(VectorTy::to_string)).join(", ");
        let values = Vec::from_iter((0..operands.len()).map(|index| format!("x{index}"))).join(", ");
        let needs = operands.iter().chain(&result).map(|ty| Need::scalar(ty.element()));
        Self {
            text: format!("{name}({types})"),
            expression: format!("{name}({values})"),
            operands: operands.into(),
            result,
            space: Space::Global,
            build: Build::Newest,
            needs: needs.fold(Need::nothing(), |all, need| all & need),
            lane_cost: 4,
            open: None,
        }
    }

    pub fn written(self, expression: impl Into<String>) -> Self {
        Self { expression: expression.into(), ..self }
    }

    /// Adds a last argument, a pointer to `pointee`. If `shifted`, the last operand is added to it instead of passed.
    pub fn with_pointer(mut self, space: Space, pointee: &str, shifted: bool) -> Self {
        let cut = |text: &str| text.rfind(if shifted { ',' } else { ')' }).expect("there are operands");
        let shift = if shifted { format!(" + x{}", self.operands.len() - 1) } else { String::new() };
        self.text.replace_range(cut(&self.text).., &format!(", {space} {pointee} *)"));
        let pointer = format!(", (SPACE {pointee} *)memory{shift})");
        self.expression.replace_range(cut(&self.expression).., &pointer);
        Self { space, ..self }.needing(Need::generic_address_space().when(space == Space::Generic))
    }

    pub fn built(self, build: Build) -> Self {
        Self { build, ..self }
    }

    pub fn needing(self, need: Need) -> Self {
        Self { needs: self.needs & need, ..self }
    }

    /// Writes the last operand into the source. Every round must give it this value.
    pub fn with_literal(self, value: f64) -> Self {
        let (last, ty) = (self.operands.len() - 1, self.operands[self.operands.len() - 1]);
        Self { expression: self.expression.replace(&format!("x{last}"), &format!("({ty}){value}")), ..self }
    }

    /// For a function whose code is long.
    pub fn heavy(self) -> Self {
        Self { lane_cost: 30, ..self }
    }

    pub fn left_open(self, why: Option<&'static str>) -> Self {
        Self { open: why, ..self }
    }

    /// Some compilers inline a function once for each lane, and then take quadratic time. This keeps their batches small.
    pub fn cost(&self) -> u32 {
        self.lane_cost
            * self.operands.iter().chain(&self.result).map(|ty| ty.width() as u32).max().unwrap_or(1)
    }

    pub fn needs(self) -> Need {
        self.needs
    }

    pub fn unit(&self) -> Unit {
        let load =
            |(index, ty)| format!("    {ty} x{index} = *(global const {ty} *)(in + {index} * SLOT);\n");
        let loads = String::from_iter(self.operands.iter().enumerate().map(load));
        let store = self.result.map_or(String::new(), |ty| format!("*(global {ty} *)out = "));
        let head = "static void SYM(call)(global const uchar *in, global uchar *out, SPACE uchar *memory)";
        let (qualifier, memory) = match self.space {
            Space::Generic => (
                "",
                "(round % 3 == 0 ? (uchar *)global_memory : round % 3 == 1 ? (uchar *)local_memory : (uchar *)private_memory)"
                    .into(),
            ),
            space => (space.name(), format!("{space}_memory")),
        };
        let unit = Unit::new(format!("{head}\n{{\n{loads}    {store}{};\n}}", self.expression))
            .in_frame(include_str!("frame.cl"))
            .with_all_types()
            .define_shared("SLOT", SLOT)
            .define_shared("MOST_OPERANDS", MOST_OPERANDS)
            .define_shared("MEMORY", MEMORY)
            .define_shared("SPACE", qualifier)
            .define_shared("CHOSEN_MEMORY", memory)
            .define_shared("COPIED", u8::from(!matches!(self.space, Space::Global | Space::Constant)));
        match self.build {
            Build::Newest => unit,
            Build::Old => unit.opencl_c_1_2(),
            Build::Unoptimised => unit.option("-cl-opt-disable"),
        }
    }

    /// Runs and judges the rounds that `draw` gives. They ignore the seed, so that a wrong overload always shows.
    pub fn run(&self, t: &Ctx, mut draw: impl FnMut(&mut Rng, usize) -> Round) -> Result<()> {
        let mut rng = Rng::for_case(0, &self.text);
        let rounds = Vec::from_iter((0..ROUNDS).map(|round| draw(&mut rng, round)));
        let mut operands = vec![0; ROUNDS * MOST_OPERANDS * SLOT];
        let mut results = t.poison::<u8>(ROUNDS * (SLOT + MEMORY));
        let mut bytes = 0;
        for (index, round) in rounds.iter().enumerate() {
            for (slot, operand) in round.operands.iter().enumerate() {
                operand.put(&mut operands[(index * MOST_OPERANDS + slot) * SLOT..][..SLOT]);
            }
            if let Some((before, _)) = &round.memory {
                bytes = before.put(&mut results[index * (SLOT + MEMORY) + SLOT..][..MEMORY]) as u32;
            }
        }
        let input = |bytes| Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, bytes);
        let (operands, table, output) =
            (input(&operands)?, input(&results[SLOT..][..MEMORY])?, t.buffer(&results)?);
        t.launch(&t.kernel()?, &Range::groups(ROUNDS, 1), &[&operands, &output, &table, &bytes])
            .with_context(|| self.text.clone())?;
        let results = t.read(&output).with_context(|| self.text.clone())?;
        for (round, got) in rounds.iter().zip(results.chunks(SLOT + MEMORY)) {
            let result = self.result.map(|ty| ("result", ty.element(), &round.result, &got[..SLOT]));
            let memory =
                round.memory.as_ref().map(|(before, after)| ("memory", before.ty, after, &got[SLOT..]));
            for (what, ty, allowed, got) in result.into_iter().chain(memory) {
                let verdict =
                    t.check(as_allowed(what, ty, allowed, got)).with_context(|| self.with_values(round));
                match self.open {
                    Some(why) => t.advise(why, verdict).map(drop)?,
                    None => t.go_on(verdict).map(drop)?,
                }
            }
        }
        Ok(())
    }

    fn with_values(&self, round: &Round) -> String {
        format!("{} of {}", self.text, Vec::from_iter(round.operands.iter().map(Lanes::to_string)).join(", "))
    }
}
