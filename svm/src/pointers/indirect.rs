//! Allocations that a kernel reaches only through pointers in memory.

use super::{
    block::{Block, Family, Home},
    stored_pointers,
};
use crate::{
    latitude::late_edition,
    place::{Api, Place},
    probe::ITEMS,
};
use harness::prelude::*;

const TABLE: &str = "OpenCL_API#kernel-exec-info-table";
const LEN: usize = 100;
const SVM: Family = Family::Pointers(Api::Svm);

axis! {
    /// The pointer that stands for an allocation in the set.
    pub enum Named { Start = "start", Middle = "middle", LastByte = "last_byte" }
}
axis! {
    /// What happens to the set.
    enum History {
        /// Set once, for two launches.
        Kept = "kept",
        /// Replaced between two launches that are both still waiting.
        Replaced = "replaced",
        /// Emptied with size 0 and NULL, and set again.
        Cleared = "cleared",
        /// Replaced, and the allocations of the old set freed.
        Freed = "freed",
        /// Inherited by a clone, and then replaced in the original.
        Cloned = "cloned",
    }
}
params! { struct Set { memory: Home, count: usize = [1, 3, 40], named: Named, history: History } }
params! { struct System { allowed: Option<bool>, table: Storage = Storage::SVM } }

impl Set {
    /// Nothing says that a set of device addresses replaces the last, can be emptied, or takes interior addresses.
    fn is_defined(self) -> bool {
        match self.memory {
            Home::Pointer(place) => place.is_allocated(),
            Home::Buffer(_) => {
                self.named == Named::Start && !matches!(self.history, History::Cleared | History::Freed)
            }
        }
    }

    /// Before edition 3.0.17 nothing says that a set replaces the last, so a driver may still use freed memory.
    fn needs(self) -> Need {
        self.memory.needs()
            & stored_pointers()
            & Need::opencl(2, 1).when(self.history == History::Cloned)
            & late_edition().when(self.history == History::Freed && self.memory.family() == SVM)
    }
}

impl System {
    /// Before edition 3.0.17, `CL_FALSE` also promises that no argument is system memory.
    fn needs(self) -> Need {
        let is_denied = self.allowed == Some(false);
        self.table.needs()
            & stored_pointers()
            & Storage::System.needs().when(!is_denied)
            & late_edition().when(is_denied && self.table == Storage::System)
    }
}

pub fn unit() -> Unit {
    Unit::new(include_str!("indirect.cl"))
}

pub fn register(suite: &mut Suite, family: Family) {
    suite
        .test::<Set>(
            family.choose([
                "svm_set_kernel_exec_info_svm_ptrs",
                "usm_indirect_set",
                "device_address_indirect_set",
            ]),
            "A kernel reaches every allocation of its declared set.",
        )
        .spec(family.choose([TABLE, crate::usm::KERNELS, TABLE]))
        .also_checks(&["OpenCL_API#clSetKernelExecInfo", "OpenCL_API#clCloneKernel"])
        .keep(move |p| p.memory.family() == family && p.is_defined())
        .needs(Set::needs)
        .kernel(|_| unit())
        .family("svm_indirect")
        .cost(|p| 2 + p.count as u32 / 2)
        .timeout(20)
        .wimpy_pairs()
        .also_wimpy(|p| p.memory == Home::Pointer(Place::Coarse) && p.count == 3)
        .run(declared);
}

pub fn register_system(suite: &mut Suite) {
    suite
        .test::<System>(
            "svm_exec_info_system",
            "A kernel reaches system memory unless it was declared not to.",
        )
        .spec(TABLE)
        .also_checks(&["OpenCL_API#clSetKernelExecInfo"])
        .needs(System::needs)
        .kernel(|_| unit())
        .family("svm_indirect")
        .also_wimpy(|_| true)
        .run(system);
}

/// Arrays, and the table of pointers to them that is a kernel's only way there.
pub struct Web {
    table: Box<dyn Arg>,
    arrays: Vec<(Block<u32>, Vec<u32>)>,
}

impl Web {
    /// Without a place of its own, the table is a plain buffer.
    pub fn new(t: &Ctx, table: Option<Place>, arrays: &[Home]) -> Result<Self> {
        let mut rng = t.rng();
        let array = |&home| -> Result<_> {
            let words = rng.vec::<u32>(LEN);
            Ok((Block::new(t, home, &words)?, words))
        };
        let arrays = arrays.iter().map(array).collect::<Result<Vec<_>>>()?;
        let addresses = Vec::from_iter(arrays.iter().map(|array| array.0.address()));
        let table: Box<dyn Arg> = match table {
            Some(place) => {
                let memory = place.storage().allocate(t.context(), addresses.len())?;
                memory.write(t.queue(), &addresses)?;
                Box::new(memory.arg())
            }
            None => Box::new(Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &addresses)?),
        };
        Ok(Self { table, arrays })
    }

    pub fn declare(&self, kernel: &Kernel, named: Named) -> Result<()> {
        let offset = match named {
            Named::Start => 0,
            Named::Middle => LEN * 2,
            Named::LastByte => LEN * 4 - 1,
        };
        Ok(Block::declare(kernel, self.arrays.iter().map(|array| &array.0), offset)?)
    }

    pub fn launch(&mut self, t: &Ctx, kernel: &Kernel) -> Result<()> {
        for (addend, (_, words)) in (1..).zip(&mut self.arrays) {
            words.iter_mut().for_each(|word| *word = word.wrapping_mul(3).wrapping_add(addend));
        }
        t.launch(kernel, &Range::new(&[ITEMS]), &[&*self.table, &(self.arrays.len() as u32), &(LEN as u32)])
    }

    pub fn expect(&self, t: &Ctx) -> Result<()> {
        self.arrays.iter().try_for_each(|(memory, words)| {
            t.expect_slice("an array behind a stored pointer", &memory.read(t.queue())?, words)
        })
    }
}

fn declared(t: &Ctx, p: Set) -> Result<()> {
    let (kernel, web) = (t.kernel()?, || Web::new(t, p.memory.place(), &vec![p.memory; p.count]));
    let (mut first, mut second) = (web()?, web()?);
    let gate = UserEvent::new(t.context())?;
    if p.history == History::Replaced {
        t.queue().enqueue().after(&[&gate]).marker()?;
    }
    first.declare(&kernel, p.named)?;
    first.launch(t, &kernel)?;
    match p.history {
        History::Kept => {
            // The host changes the arrays in between, so the second launch must fetch them again.
            first.expect(t)?;
            for (memory, words) in &mut first.arrays {
                words.reverse();
                memory.write(t.queue(), words)?;
            }
            first.launch(t, &kernel)?;
            return first.expect(t);
        }
        History::Cleared => {
            let api = p.memory.place().expect("only a set of pointers is emptied").api();
            let emptied = api.declare(&kernel, &[]).context("emptying the set").named("empty set refused");
            match api {
                // Editions before 3.0.17 list an error for NULL, even with a size of 0.
                Api::Svm => t.go_on(t.since(3, 1, emptied))?,
                Api::Usm => t.advise("the extension does not say how the set is emptied", emptied)?,
            }
        }
        History::Cloned => {
            let clone = kernel.try_clone()?;
            second.declare(&kernel, p.named)?;
            first.launch(t, &clone)?;
        }
        History::Replaced | History::Freed => {}
    }
    second.declare(&kernel, p.named)?;
    if p.history == History::Freed {
        // Nothing is freed while a user event is unset.
        gate.complete()?;
        first.expect(t)?;
        first.arrays.clear();
    }
    second.launch(t, &kernel)?;
    drop(gate);
    first.expect(t)?;
    second.expect(t)
}

/// With `CL_FALSE` the kernel keeps to its arguments and its declared set, which must still work.
fn system(t: &Ctx, p: System) -> Result<()> {
    let kernel = t.kernel()?;
    let arrays = if p.allowed == Some(false) { Storage::Coarse } else { Storage::System };
    let mut web = Web::new(t, Some(p.table.into()), &[Home::Pointer(arrays.into()); 3])?;
    if arrays == Storage::Coarse {
        web.declare(&kernel, Named::Start)?;
    }
    if let Some(allowed) = p.allowed {
        kernel.set_system_svm(allowed)?;
    }
    web.launch(t, &kernel)?;
    web.expect(t)
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::{Caps, Version};

    #[test]
    fn what_only_a_late_edition_makes_safe_runs_from_3_1() {
        let runs = |need: Need| {
            let caps = |minor| Caps {
                version: Version(3, minor),
                svm: !0,
                address_bits: usize::BITS,
                ..Caps::default()
            };
            [0, 1].map(|minor| need.unmet(&caps(minor)).is_none())
        };
        let set = |history| {
            Set { memory: Home::Pointer(Place::Coarse), count: 1, named: Named::Start, history }.needs()
        };
        assert_eq!([History::Freed, History::Cleared].map(set).map(runs), [[false, true], [true, true]]);
        let system = |allowed| System { allowed, table: Storage::System }.needs();
        assert_eq!([Some(false), Some(true)].map(system).map(runs), [[false, true], [true, true]]);
    }
}
