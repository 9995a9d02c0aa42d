//! Partitions that must be refused, and devices that do not belong to a context or a program.

use super::{
    lists,
    pair::{Kind, Pair},
};
use crate::{
    program::answer::{answering, logged, tools},
    table::Row,
};
use harness::{
    cl::{Build, Context, Program},
    prelude::*,
};

const EQUALLY: isize = CL_DEVICE_PARTITION_EQUALLY;
const COUNTS: isize = CL_DEVICE_PARTITION_BY_COUNTS;
const DOMAIN: isize = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
const VALUE: &[i32] = &[CL_INVALID_VALUE];
const COUNT: &[i32] = &[CL_INVALID_DEVICE_PARTITION_COUNT];
/// The list of errors does not say which of these an impossible size gets.
const ANY: &[i32] = &[CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT];

/// The way that the device must list, the errors, and the properties for a number of compute units.
type Mistake = Row<(Option<isize>, &'static [i32], fn(isize) -> Vec<isize>)>;

const MISTAKES: [Mistake; 10] = [
    Row("no_way", (None, VALUE, |_| vec![])),
    Row("unknown_way", (None, VALUE, |_| vec![0x7777, 1])),
    Row("equally_zero", (Some(EQUALLY), ANY, |_| vec![EQUALLY, 0])),
    Row("equally_too_large", (Some(EQUALLY), ANY, |units| vec![EQUALLY, units + 1])),
    Row("no_counts", (Some(COUNTS), ANY, |_| vec![COUNTS, 0])),
    Row("counts_too_large", (Some(COUNTS), COUNT, |units| vec![COUNTS, units, 1, 0])),
    Row(
        "counts_too_many",
        (Some(COUNTS), COUNT, |units| [vec![COUNTS], vec![1; units as usize + 1]].concat()),
    ),
    Row("count_negative", (Some(COUNTS), COUNT, |_| vec![COUNTS, 2, -1, 0])),
    Row("unknown_domain", (None, VALUE, |_| vec![DOMAIN, 1 << 20])),
    Row("little_room", (Some(COUNTS), VALUE, |_| vec![COUNTS, 1, 1, 0])),
];

axis! {
    enum Call { Queue = "queue", Build = "build", Compile = "compile", Link = "link", Binary = "binary", Query = "build_query" }
}
params! { struct P { mistake: Mistake = MISTAKES } }
params! { struct Foreign { devices: Kind = [Kind::Siblings, Kind::Roots], call: Call } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("sub_device_errors", "An impossible partition is refused with the listed error.")
        .of_misuse()
        .spec("OpenCL_API#clCreateSubDevices")
        .needs(|p| p.mistake.1.0.map_or(Need::nothing(), lists))
        .isolated()
        .run(|t, p| {
            let Row(name, (_, codes, properties)) = p.mistake;
            let units = t.caps().compute_units;
            let room = if name == "little_room" { 1 } else { units + 2 };
            t.expect_error(name, t.device().partition_into(&properties(units as isize), room), codes)
        });
    suite
        .test::<Foreign>("devices_foreign_errors", "A device that is not in the context is refused.")
        .of_misuse()
        .spec("OpenCL_API#_program_objects")
        .needs(|p| tools() & p.devices.need())
        .isolated()
        .cost(|_| 150)
        .run(foreign);
}

fn foreign(t: &Ctx, p: Foreign) -> Result<()> {
    let pair = Pair::new(t, p.devices)?;
    let (context, stranger) = (Context::new(&pair.devices[..1])?, pair.devices[1]);
    let (program, build) = (Program::from_text(&context, &answering(1))?, Build::with("").on(&[stranger]));
    let result = match p.call {
        Call::Queue => Queue::on(&context, stranger, 0).map(drop),
        Call::Build => build.build(&program),
        Call::Compile => build.compile(&program, &[]),
        Call::Link => {
            logged(t, &program, program.compile("", &[]))?;
            build.link(&context, &[&program]).1
        }
        Call::Binary => {
            logged(t, &program, program.build(""))?;
            Program::from_binaries(&context, &[(stranger, Some(&program.binary()?))], None).map(drop)
        }
        Call::Query => program.build_info(stranger).info::<i32>(CL_PROGRAM_BUILD_STATUS).map(drop),
    };
    t.expect_error("a foreign device", result, &[CL_INVALID_DEVICE])
}
