//! Each way to partition a device, and what the parts say of themselves.

use super::{expect_members, expect_works, handles, lists, sorted};
use crate::table::Row;
use harness::{
    cl::{Context, Device, SubDevice},
    prelude::*,
};

#[derive(Clone, Copy, Debug)]
pub enum Way {
    /// The size of each part, from the device's compute units and the most parts that it allows.
    Equally(fn(usize, usize) -> usize),
    Counts(fn(usize, usize) -> Vec<usize>),
    Domain(u64),
}

const NEXT: u64 = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
pub const WAYS: [Row<Way>; 13] = [
    Row("equally_smallest", Way::Equally(|units, most| units.div_ceil(most))),
    Row("equally_with_rest", Way::Equally(|units, _| units / 2 + 1)),
    Row("equally_whole", Way::Equally(|units, _| units)),
    Row("counts_one", Way::Counts(|_, _| vec![1])),
    Row("counts_uneven", Way::Counts(|units, _| vec![units - 1, 1])),
    Row("counts_most", Way::Counts(|units, most| vec![1; most.min(units)])),
    Row("counts_whole", Way::Counts(|units, _| vec![units])),
    Row("numa", Way::Domain(CL_DEVICE_AFFINITY_DOMAIN_NUMA)),
    Row("l4_cache", Way::Domain(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE)),
    Row("l3_cache", Way::Domain(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE)),
    Row("l2_cache", Way::Domain(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE)),
    Row("l1_cache", Way::Domain(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE)),
    Row("next_domain", Way::Domain(NEXT)),
];

/// What a part has in common with its parent.
const INHERITED: [u32; 6] = [
    CL_DEVICE_PLATFORM,
    CL_DEVICE_VENDOR_ID,
    CL_DEVICE_ADDRESS_BITS,
    CL_DEVICE_VERSION,
    CL_DEVICE_PROFILE,
    CL_DEVICE_COMPILER_AVAILABLE,
];

params! { struct P { way: Row<Way> = WAYS, nested: bool } }

impl Way {
    fn name(self) -> isize {
        match self {
            Self::Equally(_) => CL_DEVICE_PARTITION_EQUALLY,
            Self::Counts(_) => CL_DEVICE_PARTITION_BY_COUNTS,
            Self::Domain(_) => CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
        }
    }

    pub fn need(self) -> Need {
        let domain = match self {
            Self::Domain(bit) => {
                Need::device_bits("the affinity domain", CL_DEVICE_PARTITION_AFFINITY_DOMAIN, bit)
            }
            _ => Need::nothing(),
        };
        Need::compiler() & lists(self.name()) & domain.condition()
    }

    /// The properties that partition `parent`, and the sizes of the parts if those follow from them.
    fn plan(self, parent: Device) -> Result<(Vec<isize>, Option<Vec<usize>>)> {
        let (all, most) =
            (units(parent)?, parent.info::<u32>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)?.max(1) as usize);
        let (values, sizes) = match self {
            Self::Equally(size) => {
                (vec![size(all, most)], Some(vec![size(all, most); all / size(all, most)]))
            }
            Self::Counts(sizes) => ([sizes(all, most), vec![0]].concat(), Some(sizes(all, most))),
            Self::Domain(bit) => (vec![bit as usize], None),
        };
        Ok((
            [self.name()].into_iter().chain(values.iter().map(|&it| it as isize)).chain([0]).collect(),
            sizes,
        ))
    }

    /// Whether `CL_DEVICE_PARTITION_FAILED` is a right answer.
    fn may_fail(self, sizes: Option<&[usize]>) -> bool {
        !matches!(self, Self::Counts(_)) && sizes.is_none_or(|sizes| sizes.len() < 2)
    }

    /// The parts of `parent`, unless it cannot be divided in this way.
    pub fn split(self, parent: Device) -> Result<Option<Vec<SubDevice>>> {
        let has_domain = match self {
            Self::Domain(bit) => parent.number(CL_DEVICE_PARTITION_AFFINITY_DOMAIN)? & bit != 0,
            _ => true,
        };
        let is_divisible = units(parent)? > 1 && parent.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)? > 1;
        if !(is_divisible
            && has_domain
            && parent.info_vec(CL_DEVICE_PARTITION_PROPERTIES)?.contains(&self.name()))
        {
            return Ok(None);
        }
        let (properties, sizes) = self.plan(parent)?;
        match parent.partition_into(&properties, units(parent)?) {
            Err(error) if error.code == CL_DEVICE_PARTITION_FAILED && self.may_fail(sizes.as_deref()) => {
                Ok(None)
            }
            made => Ok(Some(made?.0).filter(|parts| !parts.is_empty())),
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "sub_device_create",
            "A partition gives the parts asked for, which describe themselves and work.",
        )
        .spec("OpenCL_API#clCreateSubDevices")
        .keep(|p| !p.nested || ["equally_smallest", "counts_uneven"].contains(&p.way.0))
        .needs(|p| p.way.1.need())
        .isolated()
        .cost(|_| 300)
        .run(create);
    suite
        .test::<()>(
            "sub_device_root",
            "A root device has no parent or partition, and ignores retain and release.",
        )
        .of_queries()
        .spec("OpenCL_API#clRetainDevice")
        .run(|t, ()| {
            let root = t.device();
            let count = || root.info::<u32>(CL_DEVICE_REFERENCE_COUNT);
            t.expect_answer("CL_DEVICE_REFERENCE_COUNT", root.with_another_reference(count)?, 1)?;
            t.expect_answer("CL_DEVICE_REFERENCE_COUNT", count(), 1)?;
            t.expect_answer("CL_DEVICE_PARENT_DEVICE", root.info(CL_DEVICE_PARENT_DEVICE), 0_usize)?;
            let way = root.info_vec::<isize>(CL_DEVICE_PARTITION_TYPE);
            t.expect_answer("CL_DEVICE_PARTITION_TYPE", way.map(|way| way.first().copied().unwrap_or(0)), 0)
        });
}

/// A part with all compute units, which lists `way` itself. Only counts ask for a single part in plain words.
pub fn divisible_part(t: &Ctx, way: isize) -> Result<SubDevice> {
    t.require(&lists(CL_DEVICE_PARTITION_BY_COUNTS))?;
    let counts = [CL_DEVICE_PARTITION_BY_COUNTS, t.caps().compute_units as isize];
    let part = t.device().partition(&counts)?.pop().context("no sub-device")?;
    if !part.device().info_vec::<isize>(CL_DEVICE_PARTITION_PROPERTIES)?.contains(&way) {
        return Err(t.skip("the sub-device cannot be partitioned again"));
    }
    Ok(part)
}

fn units(device: Device) -> Result<usize> {
    Ok(device.info::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? as usize)
}

fn create(t: &Ctx, p: P) -> Result<()> {
    let way = p.way.1;
    let middle = p.nested.then(|| divisible_part(t, way.name())).transpose()?;
    let parent = middle.as_ref().map_or(t.device(), SubDevice::device);
    let (all, (properties, sizes)) = (units(parent)?, way.plan(parent)?);
    let may_fail = way.may_fail(sizes.as_deref());
    let count = match parent.partition_into(&properties, 0) {
        Err(error) if may_fail && error.code == CL_DEVICE_PARTITION_FAILED => {
            return Err(t.skip("this does not divide the device"));
        }
        counted => counted?.1 as usize,
    };
    t.expect(
        (1..=all).contains(&count),
        format_args!("num_devices_ret: {count} parts of {all} compute units"),
    )?;
    let (parts, again) = parent.partition_into(&properties, count + 1)?;
    t.go_on(t.expect_eq("num_devices_ret with room to spare", again as usize, count))?;
    let devices = Vec::from_iter(parts.iter().map(SubDevice::device));
    let mut distinct = sorted(handles(&devices));
    distinct.dedup();
    t.expect_eq("the number of distinct sub-devices", distinct.len(), count)?;
    let got = devices.iter().map(|&device| units(device)).collect::<Result<Vec<_>>>()?;
    t.go_on(match sizes {
        Some(sizes) => t.expect_permutation("the parts' compute units", &got, &sizes),
        None => {
            t.expect(got.iter().sum::<usize>() <= all, "the parts have more compute units than their parent")
        }
    })?;
    devices.iter().try_for_each(|&device| describes_itself(t, device, parent, &properties))?;
    let context = Context::new(&devices[count - 1..])?;
    expect_members(t, &context)?;
    if count > 1 {
        expect_works(t, &Queue::new(&context, 0)?)?;
    }
    Ok(())
}

fn describes_itself(t: &Ctx, part: Device, parent: Device, properties: &[isize]) -> Result<()> {
    t.expect_answer("CL_DEVICE_PARENT_DEVICE", part.info(CL_DEVICE_PARENT_DEVICE), parent.raw() as usize)?;
    let (reported, mut expected) = (part.info_vec::<isize>(CL_DEVICE_PARTITION_TYPE), properties.to_vec());
    if expected[..2] == [CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, NEXT as isize] {
        let used = reported.as_ref().ok().and_then(|reported| reported.get(1).copied());
        let is_domain = |&bit: &isize| bit.count_ones() == 1 && bit < NEXT as isize;
        expected[1] = used.filter(is_domain).unwrap_or(CL_DEVICE_AFFINITY_DOMAIN_NUMA as isize);
    }
    // One 0 ends the counts, and another the properties.
    if expected.ends_with(&[0, 0])
        && reported.as_deref().is_ok_and(|list| list == &expected[..expected.len() - 1])
    {
        t.warn("CL_DEVICE_PARTITION_TYPE: the list of counts is closed, but that of the properties is not");
    } else {
        t.expect_answer("CL_DEVICE_PARTITION_TYPE", reported, expected)?;
    }
    let (most, units) = (part.info::<u32>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)? as usize, units(part)?);
    let fault = format_args!("CL_DEVICE_PARTITION_MAX_SUB_DEVICES: {most} exceeds {units} compute units");
    t.go_on(t.expect(most <= units, fault).impact(Impact::Query))?;
    let kind = |device: Device| device.info::<u64>(CL_DEVICE_TYPE).map(|kind| kind & !CL_DEVICE_TYPE_DEFAULT);
    t.expect_answer("CL_DEVICE_TYPE", kind(part), kind(parent)?)?;
    INHERITED.into_iter().try_for_each(|query| {
        t.expect_answer(
            &format!("an inherited answer: {query:#x}"),
            part.info_vec::<u8>(query),
            parent.info_vec(query)?,
        )
    })
}
