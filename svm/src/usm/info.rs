//! `clGetMemAllocInfoINTEL`.

use super::alloc::Properties;
use crate::place::Place;
use harness::{
    cl::usm::{AllocInfo, Free, Request, Usm},
    prelude::*,
};

const SIZE: usize = 5003;

axis! { enum At { Base = "base", Interior = "interior", LastByte = "last_byte" } }
axis! {
    /// An address in no allocation of USM.
    enum Foreign { Null = "null", Heap = "heap", Static = "static", Svm = "svm", Freed = "freed", PastEnd = "past_end" }
}
params! { struct Own { memory: Usm = Usm::ALLOCATED, properties: Properties, pointer: At } }
params! { struct Other { pointer: Foreign } }

/// The answers to the five queries.
struct Answers {
    kind: u32,
    base: usize,
    size: usize,
    device: usize,
    flags: u64,
}

const UNKNOWN: Answers = Answers { kind: CL_MEM_TYPE_UNKNOWN_INTEL, base: 0, size: 0, device: 0, flags: 0 };

impl Answers {
    fn expect(&self, t: &Ctx, info: &AllocInfo) -> Result<()> {
        t.expect_answer("CL_MEM_ALLOC_TYPE_INTEL", info.info(CL_MEM_ALLOC_TYPE_INTEL), self.kind)?;
        t.expect_answer("CL_MEM_ALLOC_BASE_PTR_INTEL", info.info(CL_MEM_ALLOC_BASE_PTR_INTEL), self.base)?;
        t.expect_answer("CL_MEM_ALLOC_SIZE_INTEL", info.info(CL_MEM_ALLOC_SIZE_INTEL), self.size)?;
        t.expect_answer("CL_MEM_ALLOC_DEVICE_INTEL", info.info(CL_MEM_ALLOC_DEVICE_INTEL), self.device)?;
        // This one asks for the size first.
        t.expect_answer(
            "CL_MEM_ALLOC_FLAGS_INTEL",
            info.info_vec(CL_MEM_ALLOC_FLAGS_INTEL as u32),
            vec![self.flags],
        )
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Own>(
            "usm_alloc_info",
            "Any pointer into an allocation tells its type, base, size, device and flags.",
        )
        .spec(super::QUERIES)
        .keep(|p| {
            p.properties.suit(p.memory) && (p.properties == Properties::Null || p.pointer == At::Interior)
        })
        .needs(|p| p.memory.needs())
        .of_queries()
        .cost(|_| 1)
        .also_wimpy(|_| true)
        .run(own);
    suite
        .test::<Other>(
            "usm_alloc_info_foreign",
            "A pointer into no allocation has the unknown type, and zeros.",
        )
        .spec(super::QUERIES)
        .needs(|p| Usm::Device.needs() & Storage::Coarse.needs().when(p.pointer == Foreign::Svm))
        .of_queries()
        .cost(|_| 1)
        .run(foreign);
}

fn own(t: &Ctx, p: Own) -> Result<()> {
    // The answers must not be a neighbour's.
    let allocate = |size| p.properties.allocate(t, p.memory, size, 0);
    let all = [allocate(64)?, allocate(SIZE)?, allocate(2 * SIZE)?];
    let base = all[1].ptr().address();
    let offset = match p.pointer {
        At::Base => 0,
        At::Interior => 4097,
        At::LastByte => SIZE - 1,
    };
    let kind = match p.memory {
        Usm::Host => CL_MEM_TYPE_HOST_INTEL,
        Usm::Device => CL_MEM_TYPE_DEVICE_INTEL,
        _ => CL_MEM_TYPE_SHARED_INTEL,
    };
    let device = if Place::from(p.memory).is_of_one_device() { t.device().raw() as usize } else { 0 };
    let answers = Answers { kind, base, size: SIZE, device, flags: p.properties.flags() };
    answers.expect(t, &AllocInfo::new(t.context(), base + offset))
}

fn foreign(t: &Ctx, p: Other) -> Result<()> {
    // A context of its own has no other allocation that the address could be in.
    let context = t.new_context()?;
    let usm = Request::new(&context, Usm::Device).allocate::<u8>(SIZE)?;
    let other = if p.pointer == Foreign::Svm { Storage::Coarse } else { Storage::System }
        .allocate::<u8>(&context, SIZE)?;
    let address = match p.pointer {
        Foreign::Null => 0,
        Foreign::Heap | Foreign::Svm => other.ptr().address(),
        Foreign::Static => super::QUERIES.as_ptr() as usize,
        Foreign::Freed => Free::Plain.free(&context, &usm.ptr()).map(|()| usm.ptr().address())?,
        Foreign::PastEnd => usm.at(SIZE).address(),
    };
    let info = AllocInfo::new(&context, address);
    if p.pointer == Foreign::Svm && info.info::<u32>(CL_MEM_ALLOC_TYPE_INTEL)? != UNKNOWN.kind {
        return Err(
            t.inconclusive("SVM counts as USM here, and the extension does not say how the two relate")
        );
    }
    UNKNOWN.expect(t, &info)
}
