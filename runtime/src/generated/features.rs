//! What a program may use. Each draws its own subset, so that rare calls also meet without the rest.

use super::program::ALIGNMENT;
use harness::{
    cl::{
        command_buffer::{Claims, Revision},
        usm::Usm,
    },
    prelude::*,
};
use serde::{Deserialize, Serialize};

macro_rules! features {
    ($($name:ident $percent:literal $(with $parent:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Feature { $($name),* }

        /// Each feature, how many of a hundred programs have it, and the one that it comes with.
        const ODDS: &[(Feature, u64, &[Feature])] = &[$((Feature::$name, $percent, &[$(Feature::$parent)?])),*];
    };
}

features! {
    Queues 55,
    OutOfOrder 25,
    Profiling 12,
    Gates 45,
    Markers 30,
    Releases 50,
    Queries 40,
    Callbacks 15,
    LateCallbacks 12 with Callbacks,
    Contexts 6,
    Halves 5,
    SubBuffers 40,
    HostMemory 40,
    Large 8,
    Copies 60,
    Fills 50,
    Rectangles 30,
    Maps 45,
    Migrations 20,
    NativeKernels 4,
    Kernels 70,
    Groups 50 with Kernels,
    Clones 35 with Kernels,
    NullArguments 10 with Kernels,
    Addresses 35 with Kernels,
    Tasks 8 with Kernels,
    Builds 5 with Kernels,
    Pipes 6 with Kernels,
    Images 28,
    Volumes 20 with Images,
    BufferImages 30 with Images,
    PlanesOverBuffers 20 with Images,
    Coarse 16,
    Fine 8,
    Unified 10,
    Lists 12,
    Updates 45 with Lists,
}

/// It is cheap, since the needs of all programs are asked for before any runs.
pub fn draw(number: u64) -> Vec<Feature> {
    let mut state = number;
    let mut drawn = Vec::new();
    for &(feature, percent, parents) in ODDS {
        state = harness::base::digest(state.to_le_bytes());
        if (state >> 32) % 100 < percent && parents.iter().all(|parent| drawn.contains(parent)) {
            drawn.push(feature);
        }
    }
    drawn
}

pub fn needs(features: &[Feature]) -> Need {
    features.iter().fold(Need::opencl(1, 2), |all, feature| all & feature.needs())
}

impl Feature {
    fn needs(self) -> Need {
        match self {
            Self::OutOfOrder => Need::out_of_order_queues(),
            Self::Halves => Need::halves(),
            Self::SubBuffers => {
                Need::that("sub-buffers at multiples of 512 bytes", |caps| caps.base_align <= ALIGNMENT)
            }
            Self::NativeKernels => {
                Need::device_bits("native kernels", CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL)
            }
            Self::Clones => Need::opencl(2, 1),
            Self::Builds => Need::compiler(),
            Self::Pipes => Need::pipes() & Need::opencl_c(2, 0),
            Self::Images => Need::images(),
            Self::Volumes => crate::image::picture::Kind::Volume.needs(),
            Self::PlanesOverBuffers => {
                Need::asking("2D images over buffers, with rows of 512 bytes", |device| {
                    let fits = |query| {
                        let pixels = device.number(harness::device::Query::Device(query)).unwrap_or(0);
                        pixels != 0 && (ALIGNMENT as u64 / 4).is_multiple_of(pixels)
                    };
                    Some(
                        fits(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) && fits(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT),
                    )
                })
            }
            Self::Coarse => Storage::Coarse.needs(),
            Self::Fine => Storage::Fine.needs(),
            Self::Unified => Usm::Host.needs() & Usm::Device.needs() & Usm::Shared.needs(),
            Self::Lists => Claims::need("command buffers of 0.9.5 or later on plain queues", |claims| {
                claims.revision >= Revision::COMMAND_PROPERTIES && claims.required == 0
            }),
            Self::Updates => Claims::need("updates of arguments, offsets and global sizes", |claims| {
                let fields = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR
                    | CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR
                    | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR;
                claims.updatable.is_some_and(|updatable| updatable & fields == fields)
            }),
            _ => Need::nothing(),
        }
    }
}
