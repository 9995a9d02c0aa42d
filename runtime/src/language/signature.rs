//! The types in a kernel's signature: those of its parameters, and that of `vec_type_hint`.

use super::Typed;
use harness::{device::Query, prelude::*};

use ScalarTy::{Char, Double, Float, Half, Int, Long, Short, Uchar, Uint, Ulong, Ushort};

axis! { enum Types { Basic = "basic", Long = "long", Half = "half", Double = "double" } }
params! { struct P { types: Types, width: usize = VectorTy::WIDTHS } }

const HINTED: &str =
    "kernel __attribute__((vec_type_hint(T))) void SYM(test)(global const uint *in, global uint *out)
{ out[get_global_id(0)] = ~in[get_global_id(0)]; }";

impl Types {
    /// The first is the one that a device may lack.
    fn list(self) -> &'static [ScalarTy] {
        match self {
            Self::Basic => &[Char, Int, Uchar, Short, Float, Ushort, Uint],
            Self::Long => &[Long, Char, Ulong],
            Self::Half => &[Half, Char, Half],
            Self::Double => &[Double, Float, Double],
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "parameter_types",
            "Arguments of mixed types keep their values and signs when they are converted.",
        )
        .spec("OpenCL_API#setting-kernel-arguments")
        .needs(|p| {
            let room = Need::asking("1 KiB of arguments", |device| {
                Some(device.number(Query::Device(CL_DEVICE_MAX_PARAMETER_SIZE))? >= 1024)
            });
            Need::scalar(p.types.list()[0]) & room.condition().when(p.width >= 8)
        })
        .kernel(unit)
        .cost(|_| 30)
        .run(parameters);
    suite
        .test::<Typed>("vec_type_hint", "A kernel runs every work-item, whichever type it hints at.")
        .spec("OpenCL_C#optional-attribute-qualifiers")
        .needs(|p| Need::scalar(p.ty))
        .kernel(|p| Unit::new(HINTED).with_all_types().define("T", p.ty.vector(p.width)))
        .cost(|_| 15)
        .run(|t, _| {
            let kernel = t.kernel()?;
            let range = Range::groups(2, t.max_group_size(&kernel)?.min(37));
            let input = t.rng().vec::<u32>(range.len());
            let inverted = Vec::from_iter(input.iter().map(|word| !word));
            t.verify(&kernel, &range, &[Slot::input(&input), Slot::output("the results", &inverted)])
        });
}

fn unit(P { types, width }: P) -> Unit {
    let (mut parameters, mut body) = (String::new(), String::new());
    for (index, ty) in types.list().iter().enumerate() {
        parameters += &format!(", {} v{index}", ty.vector(width));
        body += &match width {
            1 => format!("    out[{index}] = v{index};\n"),
            _ => format!("    vstore{width}(convert_float{width}(v{index}), {index}, out);\n"),
        };
    }
    Unit::new(format!("kernel void SYM(test)(global float *out{parameters})\n{{\n{body}}}")).with_all_types()
}

fn parameters(t: &Ctx, P { types, width }: P) -> Result<()> {
    let (mut rng, mut slots, mut expected) = (t.rng(), Vec::new(), Vec::new());
    for &ty in types.list() {
        // Every other component is negative, or for a narrow unsigned type has its highest bit set.
        let most = ty.exact_max().min(Float.exact_max());
        let numbers = Vec::from_iter((0..ty.vector(width).stored_width()).map(|lane| {
            let number = most - rng.below(most as usize / 2) as i128;
            if lane % 2 == 0 && !ty.is_unsigned() { -number } else { number }
        }));
        let bits = |&number: &i128| if ty.is_float() { ty.nearest(number as f64) } else { number as u64 };
        slots.push(Slot::Value { ty, bytes: ty.pack(&Vec::from_iter(numbers.iter().map(bits))) });
        expected.extend(numbers[..width].iter().map(|&number| number as f32));
    }
    slots.insert(0, Slot::output("the arguments as floats", &expected));
    t.verify(&t.kernel()?, &Range::groups(1, 1), &slots)
}
