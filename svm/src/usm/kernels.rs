//! What USM lets a kernel do and SVM does not: reach whole kinds of memory, and take any pointer.

use crate::{
    place::Place,
    pointers::{
        block::Home,
        indirect::{self, Named, Web},
        stored_pointers, values,
    },
};
use harness::{cl::usm::Usm, prelude::*};

axis! {
    /// What happens to the flag.
    enum History {
        Set = "set",
        /// The other flags are set to `CL_FALSE` afterwards.
        OthersCleared = "others_cleared",
        /// It is set before the arrays are allocated, and stays for a second launch with yet newer ones.
        Early = "early",
        /// It is taken back while its launch waits, and a set names the arrays of the next.
        Withdrawn = "withdrawn",
        /// A set names other allocations, which takes nothing away.
        BesideSet = "beside_set",
        Cloned = "cloned",
    }
}
params! { struct Flags { memory: Usm, table: Option<Place> = [None, Some(Place::UsmDevice)], history: History } }

axis! { enum Value { Null = "null", PastEnd = "past_end", Heap = "heap", Dangling = "dangling" } }
params! { struct Any { pointer: Value, in_set: bool } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Flags>("usm_indirect_flags", "A kernel reaches every allocation of a kind whose flag is set.")
        .spec(super::KERNELS)
        .keep(|p| p.memory != Usm::System || !matches!(p.history, History::Withdrawn | History::BesideSet))
        .needs(|p| p.memory.needs() & Usm::Device.needs() & stored_pointers())
        .needs(|p| Need::opencl(2, 1).when(p.history == History::Cloned))
        .kernel(|_| indirect::unit())
        .family("svm_indirect")
        .cost(|_| 4)
        .timeout(20)
        .wimpy_pairs()
        .run(flags);
    suite
        .test::<Any>(
            "usm_any_pointer",
            "A kernel may be given NULL, and from version 1.1 any value, as a pointer.",
        )
        .spec(super::KERNELS)
        .needs(|p| {
            Usm::Device.needs() & stored_pointers() & Need::usm_version(1, 1).when(p.pointer != Value::Null)
        })
        .kernel(|_| values::unit())
        .family("svm_values")
        .also_wimpy(|_| true)
        .run(any);
}

fn flags(t: &Ctx, p: Flags) -> Result<()> {
    let (mut kernel, web) = (t.kernel()?, || Web::new(t, p.table, &[Home::Pointer(p.memory.into()); 3]));
    if p.history == History::Early {
        kernel.set_indirect_access(p.memory, true)?;
    }
    let (mut first, mut second) = (web()?, web()?);
    if p.history != History::Early {
        kernel.set_indirect_access(p.memory, true)?;
    }
    let gate = UserEvent::new(t.context())?;
    match p.history {
        History::OthersCleared => {
            // The shared kinds have one flag, and a driver refuses that of a kind that it lacks.
            let others = [Usm::Host, Usm::Device, Usm::Shared]
                .into_iter()
                .filter(|&kind| kind != p.memory.min(Usm::Shared));
            for kind in others.filter(|kind| t.probe(|device| kind.needs().unmet_on(device)).is_none()) {
                kernel.set_indirect_access(kind, false)?;
            }
        }
        History::Withdrawn => drop(t.queue().enqueue().after(&[&gate]).marker()?),
        History::BesideSet => second.declare(&kernel, Named::Start)?,
        History::Cloned => kernel = kernel.try_clone()?,
        History::Set | History::Early => {}
    }
    first.launch(t, &kernel)?;
    if p.history == History::Withdrawn {
        kernel.set_indirect_access(p.memory, false)?;
        second.declare(&kernel, Named::Start)?;
    }
    gate.complete()?;
    if p.history == History::Early {
        second = web()?;
    }
    second.launch(t, &kernel)?;
    first.expect(t)?;
    second.expect(t)
}

fn any(t: &Ctx, p: Any) -> Result<()> {
    let place = if p.pointer == Value::Heap { Place::Host } else { Place::UsmDevice };
    let (kernel, memory) = (t.kernel()?, place.storage().allocate::<u8>(t.context(), 256)?);
    let pointer = match p.pointer {
        Value::Null => Ptr::NULL,
        Value::PastEnd => memory.at(memory.len()),
        Value::Heap => memory.ptr(),
        Value::Dangling => Ptr::NULL.add_bytes(0x1230),
    };
    if p.in_set {
        kernel.set_usm_pointers(std::slice::from_ref(&pointer))?;
    }
    let seen = values::seen(t, t.queue(), &kernel, &pointer.usm_arg())?;
    t.expect_eq("the pointer that the kernel sees", seen, pointer.address())
}
