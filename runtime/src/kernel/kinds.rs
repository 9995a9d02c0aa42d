//! A kernel with an argument of every kind, in any order, and its clones.

use harness::{
    cl::{Image, ImageDesc, Sampler},
    prelude::*,
};

axis! {
    enum Order { Forward = "forward", Backward = "backward", Shuffled = "shuffled" }
}
axis! {
    /// What happens once the arguments are set. An `Orphan` is a clone of a clone, and the others are released.
    /// `Refused` sets some again, with a wrong size.
    enum Then {
        Launch = "launch", Clone = "clone", Orphan = "orphan", SourceChanged = "source_changed",
        Refused = "refused",
    }
}
params! { struct P { order: Order, images: bool, then: Then } }

/// The last three need images. A compiler may drop what is idle, and must then renumber the rest.
const DECLARATIONS: [&str; 13] = [
    "global uint *idle_buffer",
    "global uint *out",
    "local uint *idle_local",
    "local uchar *narrow",
    "local uint16 *wide",
    "uchar small",
    "SYM(record) record",
    "uint2 idle_value",
    "constant uint *table",
    "uint3 vector",
    "read_only image2d_t idle_image",
    "read_only image2d_t image",
    "sampler_t sampler",
];

/// Those that [`Then::Refused`] sets again.
const RESIZED: [usize; 3] = [1, 5, 8];

/// The indices in [`DECLARATIONS`] of the kernel's arguments.
fn order(p: P) -> Vec<usize> {
    let count = DECLARATIONS.len();
    let step = [1, count - 1, 5][p.order as usize];
    (0..count).map(|place| place * step % count).filter(|&index| p.images || index < count - 3).collect()
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_argument_kinds",
            "Arguments of all kinds arrive side by side, and a clone has them too.",
        )
        .spec("OpenCL_API#setting-kernel-arguments")
        .also_checks(&["OpenCL_API#clCloneKernel"])
        .needs(|p| {
            Need::images().when(p.images)
                & Need::opencl(2, 1).when(!matches!(p.then, Then::Launch | Then::Refused))
        })
        .kernel(|p| {
            let list = Vec::from_iter(order(p).into_iter().map(|index| DECLARATIONS[index])).join(", ");
            Unit::new(include_str!("kinds.cl")).define("ARGUMENTS", list).flag("IMAGES", p.images)
        })
        .cost(|_| 30)
        .also_wimpy(|p| p.order == Order::Forward && p.images)
        .run(run);
}

/// A value for each of the [`DECLARATIONS`], and what the kernel makes of them.
struct Arguments {
    out: Guarded<u32>,
    others: Vec<Box<dyn Arg>>,
    expected: Vec<u32>,
}

impl Arguments {
    fn new(t: &Ctx, images: bool, addressing: u32) -> Result<Self> {
        let (random, small) = (t.rng().vec::<u32>(16), t.rng().u32() as u8);
        // The tag is the same in every byte order.
        let (record, table, vector, pixels) =
            (vec![0x0707_0707, random[0]], &random[2..4], &random[4..8], &random[8..]);
        let mut expected = vec![small.into(), random[0].wrapping_add(7), 0, table[1], vector[2]];
        let mut others: Vec<Box<dyn Arg>> = vec![
            Box::new(t.buffer(&[0_u32])?),
            Box::new(Local(4)),
            Box::new(Local(3)),
            Box::new(Local(128)),
            Box::new(small),
            Box::new(record),
            Box::new(vec![0_u32; 2]),
            Box::new(t.buffer(table)?),
            Box::new(vector.to_vec()),
        ];
        if images {
            let desc = ImageDesc::two_d([CL_RGBA, CL_UNSIGNED_INT32], 2, 1);
            others.push(Box::new(Image::new(t.context(), CL_MEM_READ_ONLY, desc)?));
            others.push(Box::new(Image::from_slice(t.context(), CL_MEM_READ_ONLY, desc, pixels)?));
            others.push(Box::new(Sampler::new(t.context(), false, addressing, CL_FILTER_NEAREST)?));
            expected.push(if addressing == CL_ADDRESS_CLAMP { 0 } else { pixels[4] });
        }
        Ok(Self { out: t.poisoned_buffer(expected.len())?, others, expected })
    }

    fn set(&self, kernel: &Kernel, p: P) -> Result<()> {
        let mut all = Vec::from_iter(self.others.iter().map(|other| &**other));
        all.insert(1, &self.out);
        let mut places = Vec::from_iter((0..).zip(order(p)));
        if p.order == Order::Backward {
            // They are also set from the last to the first.
            places.reverse();
        }
        Ok(places.into_iter().try_for_each(|(place, index)| kernel.set_arg(place, all[index]))?)
    }

    fn check(&self, t: &Ctx, what: &str, kernel: &Kernel) -> Result<()> {
        t.launch(kernel, &Range::groups(1, 1), &[])?;
        t.go_on(t.expect_contents(what, &self.out, &self.expected))
    }
}

fn run(t: &Ctx, p: P) -> Result<()> {
    let (mut kernel, arguments) = (t.kernel()?, Arguments::new(t, p.images, CL_ADDRESS_CLAMP_TO_EDGE)?);
    arguments.set(&kernel, p)?;
    match p.then {
        Then::Launch => {}
        Then::Clone => return arguments.check(t, "the clone's results", &kernel.try_clone()?),
        Then::Orphan => kernel = kernel.try_clone()?.try_clone()?,
        Then::SourceChanged => {
            let (clone, changed) = (kernel.try_clone()?, Arguments::new(t, p.images, CL_ADDRESS_CLAMP)?);
            changed.set(&kernel, p)?;
            arguments.check(t, "the clone's results", &clone)?;
            return changed.check(t, "the source's results", &kernel);
        }
        Then::Refused => {
            // That the size is refused is for `kernel_argument_errors` to check. It is too long for each of them,
            // so that a driver that reads the value first stays within it.
            let mut places = (0..).zip(order(p)).filter(|(_, index)| RESIZED.contains(index));
            if places.any(|(place, _)| kernel.set_bytes(place, &[0; 16]).is_ok()) {
                return Err(t.inconclusive("an argument of a wrong size was accepted"));
            }
        }
    }
    arguments.check(t, "the results", &kernel)
}
