//! What a case needs of a device, as data. Needs combine with `&`.

use super::{Caps, Probe, Query, Version};
use crate::base::wrong_objects;
use std::{borrow::Cow, collections::BTreeMap, fmt, ops::BitAnd, panic::RefUnwindSafe, sync::Arc};

/// Each feature that some cases need, and whether the device claims it.
pub type Features = BTreeMap<String, bool>;

type Question = Arc<dyn Fn(&Probe) -> Option<bool> + Send + Sync + RefUnwindSafe>;

#[derive(Clone)]
enum Rule {
    OpenCl(Version),
    OpenClC(Version),
    Extension(&'static str),
    Bits { name: &'static str, query: fn(&Caps) -> u64, mask: u64 },
    Holds(&'static str, fn(&Caps) -> bool),
    Asks(Cow<'static, str>, Question),
}

#[derive(Clone)]
struct Claim {
    rule: Rule,
    /// Whether a driver that stops making it has lost something.
    is_feature: bool,
}

impl Claim {
    fn name(&self) -> Cow<'_, str> {
        match &self.rule {
            Rule::OpenCl(version) => format!("OpenCL {version}").into(),
            Rule::OpenClC(version) => format!("OpenCL C {version}").into(),
            Rule::Extension(name) | Rule::Bits { name, .. } | Rule::Holds(name, _) => Cow::Borrowed(name),
            Rule::Asks(name, _) => Cow::Borrowed(name),
        }
    }

    /// A query that fails is no reason to skip: the case runs, and meets the fault itself.
    fn is_made(&self, device: &Probe) -> bool {
        let caps = device.caps;
        match &self.rule {
            Rule::OpenCl(version) => caps.version >= *version,
            Rule::OpenClC(version) => caps.opencl_c >= *version,
            Rule::Extension(name) => caps.has_extension(name),
            Rule::Bits { query, mask, .. } => query(caps) & mask == *mask,
            Rule::Holds(_, holds) => holds(caps),
            Rule::Asks(_, question) => question(device) != Some(false),
        }
    }
}

impl fmt::Debug for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

/// Claims that a device must all make, or the case is Skip.
#[derive(Clone, Debug, Default)]
pub struct Need(Vec<Claim>);

impl Need {
    fn of(rule: Rule) -> Self {
        Self(vec![Claim { rule, is_feature: true }])
    }

    pub fn nothing() -> Self {
        Self::default()
    }

    pub fn opencl(major: u32, minor: u32) -> Self {
        Self::of(Rule::OpenCl(Version(major, minor)))
    }

    pub fn opencl_c(major: u32, minor: u32) -> Self {
        Self::of(Rule::OpenClC(Version(major, minor)))
    }

    pub fn extension(name: &'static str) -> Self {
        Self::of(Rule::Extension(name))
    }

    /// All bits of `mask` in a bit-field; `name` completes "needs …".
    pub fn bits(name: &'static str, query: fn(&Caps) -> u64, mask: u64) -> Self {
        Self::of(Rule::Bits { name, query, mask })
    }

    /// Any other claim; `name` completes "needs …".
    pub fn that(name: &'static str, holds: fn(&Caps) -> bool) -> Self {
        Self::of(Rule::Holds(name, holds))
    }

    /// A claim that any query can answer; `name` completes "needs …". If `question` gives `None`, the case runs.
    pub fn asking(
        name: impl Into<Cow<'static, str>>,
        question: impl Fn(&Probe) -> Option<bool> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self::of(Rule::Asks(name.into(), Arc::new(question)))
    }

    /// Any bit of `mask` in the answer to a query of `clGetDeviceInfo`.
    pub fn device_bits(name: impl Into<Cow<'static, str>>, query: u32, mask: u64) -> Self {
        Self::asking(name, move |device| Some(device.number(Query::Device(query))? & mask != 0))
    }

    /// A format that the device lists for these memory flags and this image type. It is no feature, since
    /// recording it would cost every run a context.
    pub fn image_format(name: impl fmt::Display, format: [u32; 2], flags: u64, kind: u32) -> Self {
        let is_listed = move |device: &Probe| {
            Some(!device.caps.images || device.list(Query::ImageFormats { flags, kind })?.contains(&format))
        };
        Self::asking(format!("the image format {name}"), is_listed).condition()
    }

    /// The same need as a mere condition of the case, such as that the device lacks something. Baselines do not
    /// record it, and it is never a lost feature.
    pub fn condition(mut self) -> Self {
        self.0.iter_mut().for_each(|claim| claim.is_feature = false);
        self
    }

    /// Two equal sub-devices, as `Ctx::halves` makes them.
    pub fn halves() -> Self {
        Self::asking("two equal sub-devices", |device| {
            let ways = device.list::<isize>(Query::Device(cl3::ext::CL_DEVICE_PARTITION_PROPERTIES))?;
            let (all, units) = (device.caps.compute_units, device.caps.compute_units / 2);
            // Three compute units make three parts.
            let fits = units > 0 && all / units <= device.caps.max_sub_devices;
            Some(fits && ways.contains(&cl3::ext::CL_DEVICE_PARTITION_EQUALLY))
        })
        // It depends on the host's cores.
        .condition()
    }

    /// For a call that is given a live object of the wrong kind. A driver need not survive that
    /// (<https://github.com/KhronosGroup/OpenCL-Docs/issues/482>), so it is made only on request.
    pub fn wrong_objects() -> Self {
        Self::asking(wrong_objects::option(), |_| Some(wrong_objects::are_wanted())).condition()
    }

    pub fn spirv() -> Self {
        Self::that("SPIR-V", |caps| caps.il_version.contains("SPIR-V"))
    }

    pub fn int64() -> Self {
        Self::that("64-bit integers", |caps| caps.int64)
    }

    pub fn fp64() -> Self {
        Self::that("double precision", |caps| caps.fp64)
    }

    pub fn images() -> Self {
        Self::that("images", |caps| caps.images)
    }

    pub fn read_write_images() -> Self {
        Self::that("read-write images", |caps| caps.read_write_images)
    }

    pub fn generic_address_space() -> Self {
        Self::that("the generic address space", |caps| caps.generic_address_space)
    }

    pub fn program_scope_variables() -> Self {
        Self::that("program-scope variables", |caps| caps.program_scope_variables)
    }

    pub fn non_uniform_groups() -> Self {
        Self::that("non-uniform work-groups", |caps| caps.non_uniform_groups)
    }

    pub fn work_group_collectives() -> Self {
        Self::that("work-group collective functions", |caps| caps.work_group_collectives)
    }

    pub fn sub_groups() -> Self {
        Self::that("sub-groups", |caps| caps.sub_groups)
    }

    pub fn device_enqueue() -> Self {
        Self::that("device-side enqueue", |caps| caps.device_enqueue)
    }

    /// Every 2.x device has pipes, and a later one says so.
    pub fn pipes() -> Self {
        Self::asking("pipes", |device| match device.caps.version {
            version if version < Version(3, 0) => Some(version >= Version(2, 0)),
            _ => Some(device.number(Query::Device(cl3::ext::CL_DEVICE_PIPE_SUPPORT))? != 0),
        })
    }

    pub fn out_of_order_queues() -> Self {
        let mask = cl3::ext::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        Self::bits("out-of-order queues", |caps| caps.queue_properties, mask)
    }

    /// This need where `condition` holds, and nothing otherwise.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::nothing() }
    }

    /// The reason to skip, which names everything that is missing.
    pub fn unmet_on(&self, device: &Probe) -> Option<String> {
        let mut missing = Vec::new();
        for name in self.0.iter().filter(|claim| !claim.is_made(device)).map(Claim::name) {
            if !missing.contains(&name) {
                missing.push(name);
            }
        }
        (!missing.is_empty()).then(|| format!("needs {}", missing.join(", ")))
    }

    /// Like [`Self::unmet_on`], as far as `caps` alone can tell.
    pub fn unmet(&self, caps: &Caps) -> Option<String> {
        self.unmet_on(&Probe::new(caps, &|_| None))
    }

    /// Adds this need's features. One whose name stands for several claims is claimed only if all are made.
    pub(crate) fn record(&self, device: &Probe, features: &mut Features) {
        for claim in self.0.iter().filter(|claim| claim.is_feature) {
            let (name, is_made) = (claim.name(), claim.is_made(device));
            match features.get_mut(&*name) {
                Some(claimed) => *claimed &= is_made,
                None => drop(features.insert(name.into(), is_made)),
            }
        }
    }

    /// Whether it depends on more than features, such as on the absence of one.
    pub(crate) fn has_condition(&self) -> bool {
        self.0.iter().any(|claim| !claim.is_feature)
    }

    /// How much is asked for: the lower, the more devices can run the case. What needs a query is rarely absent.
    pub(crate) fn weight(&self) -> usize {
        self.0.iter().filter(|claim| !matches!(claim.rule, Rule::Asks(..))).count()
    }
}

impl BitAnd for Need {
    type Output = Self;

    fn bitand(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skip_names_each_missing_claim_once() {
        let caps = Caps { version: Version(1, 2), images: true, ..Caps::default() };
        let need = Need::opencl(2, 0) & Need::images() & Need::extension("cl_x") & Need::opencl(2, 0);
        assert_eq!(need.unmet(&caps).unwrap(), "needs OpenCL 2.0, cl_x");
        assert_eq!((Need::images() & Need::fp64().when(false)).unmet(&caps), None);
    }

    #[test]
    fn a_need_asks_the_device_and_a_failed_query_skips_nothing() {
        let caps = Caps { images: true, ..Caps::default() };
        let answer = |query| match query {
            Query::Device(1) => Some(6_u32.to_ne_bytes().into()),
            Query::ImageFormats { kind: 7, .. } => Some(bytemuck::pod_collect_to_vec(&[1_u32, 2])),
            _ => None,
        };
        let unmet = |need: Need| need.unmet_on(&Probe::new(&caps, &answer));
        assert_eq!(unmet(Need::device_bits("a", 1, 2) & Need::device_bits("b", 1, 1)).unwrap(), "needs b");
        assert_eq!(unmet(Need::device_bits("broken", 2, 1) & Need::image_format("c", [1, 2], 0, 7)), None);
        assert_eq!(unmet(Need::image_format("d", [2, 1], 0, 7)).unwrap(), "needs the image format d");
    }

    #[test]
    fn a_condition_is_no_feature_and_a_name_is_claimed_only_in_all_its_uses() {
        let (caps, mut features) = (Caps { images: true, svm: 1, ..Caps::default() }, Features::new());
        let svm = |mask| Need::bits("SVM", |caps| caps.svm, mask);
        let need = Need::images() & svm(1) & svm(2) & svm(1) & Need::that("no doubles", |_| true).condition();
        need.record(&Probe::new(&caps, &|_| None), &mut features);
        assert_eq!(features, [("images".into(), true), ("SVM".into(), false)].into());
    }
}
