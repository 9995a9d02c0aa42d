//! Shuffles, `vec_step` and `prefetch`.

use super::{
    WIDTHS,
    call::{Call, Round},
    overloads,
    value::{Allowed, Lanes, any},
};
use harness::{prelude::*, types::ScalarTy::*};

const SHUFFLED: [usize; 4] = [2, 4, 8, 16];

params! { struct Shuffle { function: &'static str = ["shuffle", "shuffle2"], ty: ScalarTy, width: usize = SHUFFLED, mask: usize = SHUFFLED } }
params! { struct Typed { ty: ScalarTy, width: usize = WIDTHS } }

impl Shuffle {
    fn sources(self) -> Vec<VectorTy> {
        vec![self.ty.vector(self.width); if self.function == "shuffle" { 1 } else { 2 }]
    }

    fn mask(self) -> VectorTy {
        self.ty.unsigned().vector(self.mask)
    }

    fn call(self) -> Call {
        let operands = [self.sources(), vec![self.mask()]].concat();
        Call::new(self.function, &operands, Some(self.ty.vector(self.mask)))
    }

    /// The mask's high bits are random too, since they must be ignored.
    fn round(self, rng: &mut Rng) -> Round {
        let mut operands = Vec::from_iter(self.sources().into_iter().map(|ty| drawn(rng, ty)));
        let all = Vec::from_iter(operands.iter().flat_map(Lanes::exactly));
        let mask = Lanes::new(self.mask(), |_| rng.u64());
        let result = mask.bits.iter().map(|&index| all[index as usize % all.len()]).collect();
        operands.push(mask);
        Round { operands, result, memory: None }
    }
}

fn drawn(rng: &mut Rng, ty: VectorTy) -> Lanes {
    Lanes::new(ty, |_| any(rng, ty.element()))
}

fn vec_step(p: Typed) -> Call {
    let ty = p.ty.vector(p.width);
    Call::new("vec_step", &[ty], Some(Int.vector(2)))
        .written(format!("(int2)((int)vec_step(x0), (int)vec_step({ty}))"))
}

fn prefetch(p: Typed) -> Call {
    let ty = p.ty.vector(p.width);
    Call::new("prefetch", &[ty, Uint.vector(1)], Some(ty))
        .written(format!("(prefetch((global const {ty} *)in, (size_t)x1), *(global const {ty} *)in)"))
}

pub fn register(suite: &mut Suite) {
    overloads(
        suite,
        "shuffle",
        "Each shuffle picks the elements that its mask's low bits name.",
        Shuffle::call,
    )
    .spec("OpenCL_C#miscellaneous-vector-functions")
    .also_wimpy(|p| p.function == "shuffle" && (p.width, p.mask) == (4, 4))
    .run(|t, p| p.call().run(t, |rng, _| p.round(rng)));
    overloads(
        suite,
        "vec_step",
        "`vec_step` of a value and of its type counts the stored elements.",
        vec_step,
    )
    .spec("OpenCL_C#miscellaneous-vector-functions")
    .run(|t, p| {
        let ty = p.ty.vector(p.width);
        let result = vec![Allowed::Bits(ty.stored_width() as u64); 2];
        vec_step(p).run(t, |rng, _| Round {
            operands: vec![drawn(rng, ty)],
            result: result.clone(),
            memory: None,
        })
    });
    overloads(
        suite,
        "prefetch",
        "A prefetch of each type builds, and changes nothing that is read.",
        prefetch,
    )
    .spec("OpenCL_C#async-copies")
    .run(|t, p| {
        prefetch(p).run(t, |rng, round| {
            let value = drawn(rng, p.ty.vector(p.width));
            Round { result: value.exactly(), operands: vec![value, Lanes::uint(1 + round % 4)], memory: None }
        })
    });
}
