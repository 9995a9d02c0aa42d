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

/// The programs from this number on tell stories. Beyond the fixed ones, two in three do.
pub const FIRST_WITH_STORIES: u32 = 2_000;

macro_rules! features {
    ($($name:ident $percent:literal $in_stories:literal $(with $parent:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Feature { $($name),* }

        /// Each feature; how many of a hundred programs have it by chance, without and with stories; and the one
        /// that it comes with.
        const ODDS: &[(Feature, [u64; 2], &[Feature])] =
            &[$((Feature::$name, [$percent, $in_stories], &[$(Feature::$parent)?])),*];
    };
}

features! {
    Queues 55 45,
    OutOfOrder 25 12,
    Profiling 12 20,
    Gates 45 12,
    Markers 30 15,
    Releases 50 35,
    Queries 40 45,
    Callbacks 15 10,
    LateCallbacks 12 0 with Callbacks,
    Contexts 6 0,
    Halves 5 0,
    SubBuffers 40 10,
    HostMemory 40 45,
    Large 8 4,
    Copies 60 80,
    Fills 50 70,
    Rectangles 30 35,
    Maps 45 55,
    Migrations 20 25,
    NativeKernels 4 2,
    Kernels 70 80,
    Groups 50 50 with Kernels,
    Clones 35 15 with Kernels,
    NullArguments 10 5 with Kernels,
    Addresses 35 30 with Kernels,
    Tasks 8 3 with Kernels,
    Builds 5 0 with Kernels,
    Pipes 6 0 with Kernels,
    Images 28 0,
    Volumes 20 15 with Images,
    BufferImages 30 0 with Images,
    PlanesOverBuffers 20 0 with Images,
    Coarse 16 0,
    Fine 8 0,
    Unified 10 0,
    Lists 12 2,
    Updates 45 0 with Lists,
    Stories 0 100,
    Revisits 0 15,
    Detours 0 10 with Kernels,
    Amendments 0 0,
    Successors 0 15,
    Relays 0 3,
    Rebuilds 0 0,
    Moves 0 0,
    Parts 0 0,
    Variables 0 25 with Rebuilds,
    SvmMigrations 0 25 with Coarse,
    Failures 0 25 with Relays,
}

/// A program with stories has the features of one theme. With each stands how many of a thousand have it. Builds and
/// contexts are rare, since one takes as long as fifty other programs.
const THEMES: &[(usize, &[Feature])] = {
    use Feature::*;
    &[
        (100, &[Revisits]),
        (45, &[Revisits, Maps]),
        (70, &[Revisits, SubBuffers]),
        (75, &[Revisits, Images]),
        (35, &[Revisits, Images, BufferImages]),
        (25, &[Revisits, Images, PlanesOverBuffers]),
        (15, &[Revisits, Images, BufferImages, PlanesOverBuffers, SubBuffers]),
        (30, &[Revisits, Coarse]),
        (20, &[Revisits, Coarse, Maps, Fills]),
        (20, &[Revisits, Fine]),
        (35, &[Revisits, Unified]),
        (20, &[Revisits, Lists]),
        (15, &[Revisits, Lists, Queues, Queries]),
        (35, &[Detours, Kernels, SubBuffers]),
        (25, &[Detours, Kernels, Clones, Groups, Queries]),
        (15, &[Detours, Kernels, NullArguments]),
        (25, &[Detours, Kernels, Images]),
        (20, &[Detours, Kernels, Clones, Coarse]),
        (10, &[Detours, Kernels, Addresses, Coarse]),
        (20, &[Detours, Kernels, Coarse, Unified]),
        (10, &[Detours, Successors, Kernels, Pipes]),
        (25, &[Amendments, Kernels, Lists, Updates]),
        (45, &[Successors, Queries, Queues, Profiling]),
        (30, &[Successors, Queries, SubBuffers]),
        (40, &[Successors, Queries, Kernels, Images]),
        (10, &[Successors, Queries, Images, BufferImages]),
        (15, &[Successors, Coarse]),
        (35, &[Successors, Queries, Unified]),
        (40, &[Relays, Queues, Markers]),
        (30, &[Relays, Queues, Markers, OutOfOrder]),
        (2, &[Relays, Callbacks, LateCallbacks]),
        (20, &[Relays, Queues, Markers, Callbacks, Queries]),
        (12, &[Relays, Queues, Lists]),
        (10, &[Rebuilds, Kernels, Queries]),
        (8, &[Rebuilds, Kernels, Queries, Clones]),
        (3, &[Moves, Contexts, Queries]),
        (3, &[Moves, Parts, Queries]),
        (3, &[Successors, Halves, Queues, Queries]),
        (4, &[Revisits, Halves, Queues, Kernels, Builds]),
    ]
};

/// It is cheap, since the needs of all programs are asked for before any runs.
pub fn draw(number: u64) -> Vec<Feature> {
    let is_fixed = number < super::FIXED_PROGRAMS.into();
    let has_stories = if is_fixed { number >= FIRST_WITH_STORIES.into() } else { !number.is_multiple_of(3) };
    // Every thousand programs go through all themes, in an order that mixes them.
    let mut themes = THEMES.iter().flat_map(|&(count, theme)| std::iter::repeat_n(theme, count));
    let theme = has_stories.then(|| themes.nth((number % 1000 * 617 % 1000) as usize)).flatten();
    let (mut state, mut drawn) = (number, Vec::new());
    for &(feature, percent, parents) in ODDS {
        state = harness::base::digest(state.to_le_bytes());
        let is_lucky = (state >> 32) % 100 < percent[usize::from(has_stories)];
        let has = |feature| drawn.contains(feature) || theme.is_some_and(|theme| theme.contains(feature));
        if has(&feature) || is_lucky && parents.iter().all(has) {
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
            Self::Clones | Self::SvmMigrations => Need::opencl(2, 1),
            Self::Builds | Self::Rebuilds => Need::compiler(),
            Self::Parts => crate::partition::lists(CL_DEVICE_PARTITION_BY_COUNTS),
            Self::Variables => Need::program_scope_variables(),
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_themes_share_a_thousand_programs() {
        assert_eq!(super::THEMES.iter().map(|theme| theme.0).sum::<usize>(), 1000);
    }
}
