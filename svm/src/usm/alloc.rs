//! Allocations of every kind, list of properties, size and alignment.

use crate::{
    allocation::shapes::{NEIGHBOURS, expect_usable},
    place::{Access, Place, type_of_size},
    probe,
};
use harness::{
    cl::{
        Context,
        usm::{Request, Usm},
    },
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

    pub fn request(self, context: &Context, memory: Usm) -> Request<'_> {
        let request = Request::new(context, memory);
        match self {
            Self::Null => request,
            Self::Empty => request.properties(&[]),
            _ => request.properties(&[[CL_MEM_ALLOC_FLAGS_INTEL, self.flags()]]),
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
        let request = p.properties.request(t.context(), p.memory).align(p.align);
        let all = (0..NEIGHBOURS).map(|_| request.allocate(p.size)).collect::<Result<Vec<_>, _>>()?;
        expect_usable(t, &all, p.align, Access::ReadWrite)
    });
}
