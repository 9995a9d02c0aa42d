//! Loads and stores of vectors and of halves, at every kind of offset and in each address space.

use super::{
    WIDTHS,
    call::{Build, Call, Round, Space},
    overloads,
    rounding::Rounding,
    value::{Allowed, Lanes, Promises, any},
};
use harness::{prelude::*, suite::Params, types::ScalarTy::*};

const BUILDS: [Build; 2] = [Build::Old, Build::Newest];

params! { struct Load { ty: ScalarTy, width: usize = WIDTHS, space: Space, build: Build = BUILDS } }
params! { struct Store { ty: ScalarTy, width: usize = WIDTHS, space: Space = Space::WRITABLE, build: Build = BUILDS } }
params! { struct LoadHalf { width: usize = WIDTHS, aligned: bool, space: Space, build: Build = BUILDS } }
params! {
    struct StoreHalf {
        ty: ScalarTy = [Float, Double],
        width: usize = WIDTHS,
        aligned: bool,
        rounding: Rounding,
        space: Space = Space::WRITABLE,
        build: Build = BUILDS,
    }
}

#[derive(Clone, Copy)]
struct Access {
    /// The type of the value.
    ty: VectorTy,
    /// For a function that converts to or from halves: whether it is the aligned one.
    halves: Option<bool>,
    /// For a store.
    rounding: Option<Rounding>,
    space: Space,
    build: Build,
}

impl Access {
    fn is_aligned(self) -> bool {
        self.halves == Some(true)
    }

    fn exists(self) -> bool {
        self.space.exists_in(self.build) && (self.ty.width() > 1 || self.halves == Some(false))
    }

    /// Each space's own overload, of a width that is laid out like no other.
    fn is_wimpy(self) -> bool {
        self.build == self.space.build()
            && self.ty == Float.vector(3)
            && self.rounding.is_none_or(|it| it == Rounding::Default)
    }

    fn in_memory(self) -> ScalarTy {
        if self.halves.is_some() { Half } else { self.ty.element() }
    }

    fn call(self) -> Call {
        let kind = self.halves.map_or("", |aligned| if aligned { "a_half" } else { "_half" });
        let width = if self.ty.width() > 1 { self.ty.width().to_string() } else { String::new() };
        let (index, pointee) = (Uint.vector(1), self.in_memory());
        let call =
            match self.rounding {
                Some(rounding) => Call::new(
                    &format!("vstore{kind}{width}{}", rounding.suffix()),
                    &[self.ty, index, index],
                    None,
                )
                .with_pointer(self.space, pointee.name(), true),
                None => Call::new(&format!("vload{kind}{width}"), &[index, index], Some(self.ty))
                    .with_pointer(self.space, &format!("const {pointee}"), true),
            };
        call.built(self.build)
    }

    fn run(self, t: &Ctx) -> Result<()> {
        let to_nearest = Promises::of(t, Float).rounds_to_nearest
            && (!t.caps().has_extension("cl_khr_fp16") || Promises::of(t, Half).rounds_to_nearest);
        let (width, element) = (self.ty.width(), self.in_memory());
        let stride = if self.is_aligned() { self.ty.stored_width() } else { width };
        let mut rng = Rng::for_case(0, "memory");
        let before = Lanes::array(element, 4 * stride, |_| {
            if element.is_float() { any(&mut rng, element) } else { rng.u64() }
        });
        self.call().run(t, |rng, round| {
            // The pointer is aligned only to an element, unless the function asks for more.
            let shift = if self.is_aligned() {
                round % 2 * stride
            } else {
                [0, 1, width - 1, 1, width / 2, 0][round]
            };
            let offset = [1, 0, 2, 1, 2, 0][round];
            let (start, mut after) = (shift + offset * stride, before.exactly());
            let (mut operands, mut result) = (vec![Lanes::uint(offset), Lanes::uint(shift)], Vec::new());
            if let Some(rounding) = self.rounding {
                let value = Lanes::new(self.ty, |_| any(rng, self.ty.element()));
                after[start..][..stride].fill(Allowed::Anything);
                for lane in 0..width {
                    after[start + lane] = match self.halves {
                        Some(_) => rounding.real(&value, lane, Half, to_nearest),
                        None => Allowed::Bits(value.bits[lane]),
                    };
                }
                operands.insert(0, value);
            } else if self.halves.is_some() {
                result.extend((start..start + width).map(|at| Allowed::Bits(Float.nearest(before.real(at)))));
            } else {
                result.extend(&after[start..][..width]);
            }
            Round { operands, result, memory: Some((before.clone(), after)) }
        })
    }
}

fn declare<P: Params>(suite: &mut Suite, name: &str, description: &str, access: fn(P) -> Access) {
    overloads(suite, name, description, move |p| access(p).call())
        .spec("OpenCL_C#vector-data-load-and-store-functions")
        .keep(move |p| access(p).exists())
        .also_wimpy(move |p| access(p).is_wimpy())
        .run(move |t, p| access(p).run(t));
}

pub fn register(suite: &mut Suite) {
    declare(
        suite,
        "vload",
        "A vector is loaded from any element's address.",
        |Load { ty, width, space, build }| Access {
            ty: ty.vector(width),
            halves: None,
            rounding: None,
            space,
            build,
        },
    );
    let description = "A vector is stored at any element's address, and its neighbours stay.";
    declare(suite, "vstore", description, |Store { ty, width, space, build }| Access {
        ty: ty.vector(width),
        halves: None,
        rounding: Some(Rounding::Default),
        space,
        build,
    });
    declare(
        suite,
        "vload_half",
        "Halves are loaded as floats.",
        |LoadHalf { width, aligned, space, build }| Access {
            ty: Float.vector(width),
            halves: Some(aligned),
            rounding: None,
            space,
            build,
        },
    );
    let description = "Reals are stored as halves with the named rounding, and their neighbours stay.";
    declare(suite, "vstore_half", description, |StoreHalf { ty, width, aligned, rounding, space, build }| {
        Access { ty: ty.vector(width), halves: Some(aligned), rounding: Some(rounding), space, build }
    });
}
