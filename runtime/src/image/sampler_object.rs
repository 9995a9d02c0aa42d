//! Samplers as objects: their creation, queries and references.

use super::{
    picture::{Format, Kind},
    sampler::{Addressing, Filter},
};
use crate::table::{Refusal, refusal};
use harness::{
    cl::{Context, Image, Sampler},
    prelude::*,
};

axis! { enum Maker { Plain = "plain", Properties = "properties" } }
params! { struct Modes { maker: Maker, normalized: bool, addressing: Addressing, filter: Filter } }

axis! { enum Given { Null = "null", Empty = "empty", Normalized = "normalized", Addressing = "addressing", Filter = "filter" } }
params! { struct Partial { given: Given } }
params! { struct Wrong { mistake: Refusal<Context> = MISTAKES } }

const NORMALIZED: u64 = CL_SAMPLER_NORMALIZED_COORDS as u64;
const ADDRESSING: u64 = CL_SAMPLER_ADDRESSING_MODE as u64;
const FILTER: u64 = CL_SAMPLER_FILTER_MODE as u64;
const VALUE: &[i32] = &[CL_INVALID_VALUE];

const MISTAKES: [Refusal<Context>; 8] = [
    refusal("addressing", VALUE, |context| {
        Sampler::new(context, true, CL_FILTER_LINEAR, CL_FILTER_LINEAR).map(drop)
    }),
    refusal("filter", VALUE, |context| {
        Sampler::new(context, true, CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP).map(drop)
    }),
    refusal("query_name", VALUE, |context| plain(context)?.info::<usize>(CL_IMAGE_WIDTH).map(drop)),
    refusal("query_room", VALUE, |context| {
        plain(context)?.info_into(CL_SAMPLER_CONTEXT, &mut [0; 16][..1]).map(drop)
    }),
    refusal("property_name", VALUE, |context| listed(context, &[CL_IMAGE_WIDTH as u64, 1, 0])),
    refusal("property_addressing", VALUE, |context| {
        listed(context, &[ADDRESSING, CL_FILTER_LINEAR as u64, 0])
    }),
    refusal("property_filter", VALUE, |context| listed(context, &[FILTER, CL_ADDRESS_CLAMP as u64, 0])),
    refusal("property_twice", VALUE, |context| listed(context, &[NORMALIZED, 1, NORMALIZED, 1, 0])),
];

fn plain(context: &Context) -> harness::cl::ClResult<Sampler> {
    Sampler::new(context, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)
}

fn listed(context: &Context, properties: &[u64]) -> harness::cl::ClResult<()> {
    Sampler::with_properties(context, properties).map(drop)
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Modes>("sampler_queries", "A sampler tells its context, modes and properties.")
        .of_queries()
        .spec("OpenCL_API#sampler-info-table")
        .keep(|p| p.normalized || p.addressing < Addressing::Repeat)
        .needs(|p| Need::images() & Need::opencl(2, 0).when(p.maker == Maker::Properties))
        .cost(|_| 1)
        .wimpy_pairs()
        .run(|t, p| {
            let modes = [p.normalized.into(), p.addressing.raw(), p.filter.raw()];
            if p.maker == Maker::Plain {
                return describes(
                    t,
                    &Sampler::new(t.context(), p.normalized, modes[1], modes[2])?,
                    modes,
                    &[],
                );
            }
            let list = [FILTER, modes[2].into(), NORMALIZED, modes[0].into(), ADDRESSING, modes[1].into(), 0];
            describes(t, &Sampler::with_properties(t.context(), &list)?, modes, &list)
        });
    suite
        .test::<Partial>(
            "sampler_defaults",
            "The properties that a sampler is not given have their defaults.",
        )
        .of_queries()
        .spec("OpenCL_API#sampler-properties-table")
        .needs(|_| Need::images() & Need::opencl(2, 0))
        .cost(|_| 1)
        .run(|t, p| {
            let mut modes = [CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST];
            let mut only = |index: usize, name, value: u32| {
                modes[index] = value;
                vec![name, value.into(), 0]
            };
            let list = match p.given {
                Given::Null => vec![],
                Given::Empty => vec![0],
                Given::Normalized => only(0, NORMALIZED, CL_FALSE),
                Given::Addressing => only(1, ADDRESSING, CL_ADDRESS_REPEAT),
                Given::Filter => only(2, FILTER, CL_FILTER_LINEAR),
            };
            describes(t, &Sampler::with_properties(t.context(), &list)?, modes, &list)
        });
    suite
        .test::<()>(
            "sampler_retain",
            "A sampler works until its last reference and its last launch are gone.",
        )
        .spec("OpenCL_API#clRetainSampler")
        .needs(|()| Need::images())
        .kernel(|()| super::sampler::unit(Kind::Line, None))
        .run(|t, ()| retain(t));
    suite
        .test::<Wrong>("sampler_errors", "A wrong mode, property or query of a sampler is refused.")
        .of_misuse()
        .spec("OpenCL_API#_sampler_objects")
        .needs(|p| Need::images() & Need::opencl(2, 0).when(p.mistake.0.starts_with("property")))
        .isolated()
        .run(|t, p| t.expect_error(p.mistake.0, p.mistake.1.1(t.context()), p.mistake.1.0));
}

fn describes(t: &Ctx, sampler: &Sampler, modes: [u32; 3], properties: &[u64]) -> Result<()> {
    t.expect_answer("CL_SAMPLER_CONTEXT", sampler.info(CL_SAMPLER_CONTEXT), t.context().raw() as usize)?;
    t.expect_answer("CL_SAMPLER_NORMALIZED_COORDS", sampler.info(CL_SAMPLER_NORMALIZED_COORDS), modes[0])?;
    t.expect_answer("CL_SAMPLER_ADDRESSING_MODE", sampler.info(CL_SAMPLER_ADDRESSING_MODE), modes[1])?;
    t.expect_answer("CL_SAMPLER_FILTER_MODE", sampler.info(CL_SAMPLER_FILTER_MODE), modes[2])?;
    if t.caps().version.0 >= 3 {
        t.expect_answer(
            "CL_SAMPLER_PROPERTIES",
            sampler.info_vec(CL_SAMPLER_PROPERTIES),
            properties.to_vec(),
        )?;
    }
    Ok(())
}

fn retain(t: &Ctx) -> Result<()> {
    let counts = |sampler: &Sampler, right: u32| {
        let count =
            t.expect_eq("CL_SAMPLER_REFERENCE_COUNT", sampler.info(CL_SAMPLER_REFERENCE_COUNT)?, right);
        t.advise("reference counts are only for debugging", count)
    };
    let first = plain(t.context())?;
    counts(&first, 1)?;
    let second = first.retain()?;
    counts(&second, 2)?;
    drop(first);
    counts(&second, 1)?;
    let desc = Kind::Line.desc(Format::Float);
    let pixels = Vec::from_iter((0..desc.size[0]).map(|x| [x as f32 + 1.0; 4]));
    let image = Image::from_slice(t.context(), CL_MEM_READ_ONLY, desc, &pixels)?;
    let (points, red) = (t.buffer(&[[-3.5_f32; 4], [4.5; 4]])?, t.poisoned_buffer::<f32>(2)?);
    t.launch(&t.kernel()?, &Range::groups(2, 1), &[&image, &second, &points, &red])?;
    drop(second);
    t.expect_contents("the samples", &red, &[1.0, 5.0])
}
