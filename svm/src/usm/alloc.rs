//! Allocations of every kind, list of properties, size and alignment.

use crate::{
    allocation::shapes::{NEIGHBOURS, expect_usable},
    latitude::NO_FLAGS,
    place::{Access, Place, type_of_size},
    probe,
};
use harness::{
    cl::usm::{Request, Usm},
    prelude::*,
};

axis! {
    pub enum Properties {
        Null = "null",
        Empty = "empty",
        NoFlags = "no_flags",
        WriteCombined = "write_combined",
        FirstOnDevice = "first_on_device",
        FirstOnHost = "first_on_host",
    }
}

impl Properties {
    pub fn flags(self) -> u64 {
        match self {
            Self::Null | Self::Empty | Self::NoFlags => 0,
            Self::WriteCombined => CL_MEM_ALLOC_WRITE_COMBINED_INTEL,
            Self::FirstOnDevice => CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL,
            Self::FirstOnHost => CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL,
        }
    }

    pub fn suit(self, memory: Usm) -> bool {
        self < Self::FirstOnDevice || Place::from(memory).is_shared_usm()
    }

    pub fn allocate(self, t: &Ctx, memory: Usm, size: usize, align: u32) -> Result<Memory<u8>> {
        let request = Request::new(t.context(), memory).align(align);
        let request = match self {
            Self::Null => request,
            Self::Empty => request.properties(&[]),
            _ => request.properties(&[[CL_MEM_ALLOC_FLAGS_INTEL, self.flags()]]),
        };
        match request.allocate(size) {
            Err(error) if self == Self::NoFlags && error.code == CL_INVALID_PROPERTY => {
                Err(t.inconclusive(format_args!("{error}\nallowed, since {NO_FLAGS}")))
            }
            memory => Ok(memory?),
        }
    }
}

params! {
    struct P {
        memory: Usm = Usm::ALLOCATED,
        properties: Properties,
        size: usize = [1, 129, 4096, 65_537],
        align: u32 = [0, 1, 2, 4, 8, 16, 32, 64, 128],
    }
}

pub fn register(suite: &mut Suite) {
    probe::test::<P>(
        suite,
        "usm_alloc",
        "Allocations are aligned and disjoint, and both sides can use them.",
    )
    .spec(super::ALLOCATING)
    .keep(|p| p.properties.suit(p.memory) && (p.properties == Properties::Null || p.align == 0))
    .needs(|p| p.memory.needs() & type_of_size(p.align as usize))
    .cost(|_| 5)
    .also_wimpy(|p| p.size == 129)
    .run(|t, p| {
        let allocate = |_| p.properties.allocate(t, p.memory, p.size, p.align);
        let all = (0..NEIGHBOURS).map(allocate).collect::<Result<Vec<_>>>()?;
        expect_usable(t, &all, p.align, Access::ReadWrite)
    });
}
