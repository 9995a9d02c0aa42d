//! The kernel that records every work-item function for every work-item, and its judge.

use super::model::{self, Function};
use anyhow::ensure;
use harness::{device::Version, prelude::*};

pub const VISITS: &str = "the runs of each work-item: those outside the range last";

axis! {
    /// How the program is built.
    pub enum Build { Newest = "newest", Old = "opencl_c_1_2", Uniform = "uniform", Unoptimised = "unoptimised" }
}

impl Build {
    pub fn unit(self, attribute: &str) -> Unit {
        let unit = Unit::new(include_str!("probe.cl"))
            .header(include_str!("place.cl"))
            .define("ATTRIBUTE", attribute);
        match self {
            Self::Newest => unit,
            Self::Old => unit.opencl_c_1_2(),
            Self::Uniform => unit.option("-cl-uniform-work-group-size"),
            Self::Unoptimised => unit.option("-cl-opt-disable"),
        }
    }

    pub fn needs(self) -> Need {
        Need::int64() & Need::opencl_c(2, 0).when(self == Self::Uniform)
    }

    pub fn allows_partial_groups(self) -> bool {
        matches!(self, Self::Newest | Self::Unoptimised)
    }
}

pub struct Probe<'a> {
    t: &'a Ctx<'a>,
    pub kernel: Kernel,
    /// The most work-items in a group.
    pub limit: usize,
    functions: Vec<Function>,
    uniform: bool,
}

/// A launch whose records have not been read.
pub struct Pending {
    range: Range,
    _bounds: Guarded<u64>,
    visits: Guarded<u32>,
    records: Vec<Guarded<u64>>,
}

fn dims_of(function: Function) -> &'static [u32] {
    if function.takes_dimension() { &[0, 1, 2] } else { &[0] }
}

impl<'a> Probe<'a> {
    pub fn new(t: &'a Ctx<'a>, build: Build) -> Result<Self> {
        let has_2_0 = build != Build::Old && t.caps().opencl_c >= Version(2, 0);
        let functions = Function::ALL.iter().copied().filter(|f| has_2_0 || !f.is_of_2_0()).collect();
        // Only in source does OpenCL C 1.2 rule out partial groups.
        let may_be_partial =
            build.allows_partial_groups() || build == Build::Old && !crate::is_online(t.settings());
        let (kernel, uniform) = (t.kernel()?, !(may_be_partial && t.caps().non_uniform_groups));
        Ok(Self { t, limit: kernel.max_group_size()?, kernel, functions, uniform })
    }

    /// Launches and judges.
    pub fn check(&self, range: &Range) -> Result<()> {
        if range.local.is_none() {
            return self.judge(&self.launch(self.t.queue(), range)?);
        }
        let mut slots = place_slots(range);
        slots.extend(self.functions.iter().map(|&f| Slot::output(f.name(), &f.table(range, dims_of(f)))));
        self.t.verify(&self.kernel, range, &slots)
    }

    pub fn launch(&self, queue: &Queue, range: &Range) -> Result<Pending> {
        let t = self.t;
        let (bounds, visits) = (t.buffer(&model::bounds(range))?, t.buffer(&vec![0; range.len() + 1])?);
        let records = self.functions.iter().map(|&f| t.poisoned_buffer(range.len() * dims_of(f).len()));
        let records = records.collect::<Result<Vec<_>, _>>()?;
        let mut args: Vec<&dyn Arg> = vec![&bounds, &visits];
        args.extend(records.iter().map(|record| record as &dyn Arg));
        self.kernel.set_args(&args)?;
        queue.enqueue().with_event(false).kernel(&self.kernel, range).with_context(|| range.to_string())?;
        Ok(Pending { range: *range, _bounds: bounds, visits, records })
    }

    pub fn judge(&self, Pending { range, visits, records, .. }: &Pending) -> Result<()> {
        let t = self.t;
        t.note("range", range);
        t.expect_contents(VISITS, visits, &model::visits(range))?;
        let records = records.iter().map(|record| t.read(record)).collect::<Result<Vec<_>>>()?;
        let mut range = *range;
        if range.local.is_none() {
            // The first item says what the driver chose, and every other answer must follow from that.
            let position = |wanted| self.functions.iter().position(|&function| function == wanted);
            let told = position(Function::EnqueuedLocalSize).or(position(Function::LocalSize));
            let sizes = &records[told.expect("every version has get_local_size")];
            range.local = Some(std::array::from_fn(|dim| sizes[dim] as usize));
            t.check(legal_choice(&range, t.caps().max_group_size, self.uniform))?;
        }
        for (&function, got) in self.functions.iter().zip(&records) {
            t.go_on(t.expect_slice(function.name(), got, &function.table(&range, dims_of(function))))?;
        }
        Ok(())
    }
}

/// The two arguments of `place`.
pub fn place_slots(range: &Range) -> Vec<Slot> {
    let visits = Slot::in_out(VISITS, &vec![0; range.len() + 1], &model::visits(range));
    vec![Slot::input(&model::bounds(range)), visits]
}

pub fn legal_choice(range: &Range, limit: usize, uniform: bool) -> Result<()> {
    let local = range.group_size();
    let items = local.iter().fold(1_usize, |items, &size| items.saturating_mul(size));
    ensure!(
        (1..=limit).contains(&items),
        "the size of the chosen group: {local:?}, but the limit is {limit}"
    );
    let divides = (0..3).all(|dim| range.global[dim].is_multiple_of(local[dim]));
    ensure!(divides || !uniform, "the chosen group is not uniform: {local:?}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_group_must_fit_and_may_have_to_divide() {
        let legal = |local, uniform| legal_choice(&Range::new(&[12]).local(&[local]), 8, uniform).is_ok();
        assert!(legal(4, true) && legal(5, false));
        assert!(!legal(5, true) && !legal(0, false) && !legal(12, false));
    }
}
