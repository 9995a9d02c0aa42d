//! Swarm testing: each program may use only a random subset of the grammar. A program with everything in
//! it has the same few neighbours for every construct, and one common fault hides the rare ones.

use harness::base::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    UniformBranch,
    DivergentBranch,
    /// A condition that depends on the item but has the same outcome for all.
    DisguisedBranch,
    UniformLoop,
    DivergentLoop,
    /// A loop whose trip count differs by item, with barriers in the rounds that all items run.
    RaggedLoop,
    UntakenExit,
    TakenExit,
    Call,
    LocalMemory,
    GlobalMemory,
    Atomics,
    Floats,
    Doubles,
    NarrowIntegers,
    Longs,
    PrivateArrays,
    Vectors,
    ShortCircuits,
    Qualifiers,
    Dimensions,
    Groups,
    Offset,
    // Only the second family has the rest.
    /// No variable holds an id or a size: the work-item functions are called wherever they are needed.
    InPlace,
    /// With `InPlace`, indices and conditions keep the 64 bits of those calls.
    Sizes,
    /// Loops whose counter doubles, or goes by the group's size.
    Strides,
    /// Loops that combine pairs of elements at a distance that changes with each round.
    Trees,
    Switch,
    Structs,
    Pointers,
    WorkGroupFunctions,
    SubGroupFunctions,
    C11Atomics,
}

/// Each feature with its odds against the program's density, in percent.
const ODDS: [(Feature, u32); 23] = [
    (Feature::UniformBranch, 100),
    (Feature::DivergentBranch, 150),
    (Feature::DisguisedBranch, 60),
    (Feature::UniformLoop, 100),
    (Feature::DivergentLoop, 80),
    (Feature::RaggedLoop, 30),
    (Feature::UntakenExit, 50),
    (Feature::TakenExit, 70),
    (Feature::Call, 80),
    (Feature::LocalMemory, 150),
    (Feature::GlobalMemory, 100),
    (Feature::Atomics, 70),
    (Feature::Floats, 100),
    (Feature::Doubles, 30),
    (Feature::NarrowIntegers, 70),
    (Feature::Longs, 70),
    (Feature::PrivateArrays, 60),
    (Feature::Vectors, 60),
    (Feature::ShortCircuits, 80),
    (Feature::Qualifiers, 100),
    (Feature::Dimensions, 60),
    (Feature::Groups, 120),
    (Feature::Offset, 40),
];

/// The second family's own features, each with its odds.
const WIDER: [(Feature, f64); 9] = [
    (Feature::InPlace, 0.5),
    (Feature::Strides, 0.3),
    (Feature::Trees, 0.35),
    (Feature::Switch, 0.35),
    (Feature::Structs, 0.3),
    (Feature::Pointers, 0.3),
    (Feature::WorkGroupFunctions, 0.2),
    (Feature::SubGroupFunctions, 0.2),
    (Feature::C11Atomics, 0.2),
];

pub struct Features(Vec<Feature>);

impl Features {
    pub fn draw(rng: &mut Rng) -> Features {
        let density = rng.pick(&[0.25, 0.4, 0.6]);
        Features::at(density, rng)
    }

    /// It has fewer of the first family's features, whose known faults would hide new ones.
    pub fn draw_wider(rng: &mut Rng) -> Features {
        let density = rng.pick(&[0.15, 0.25, 0.4]);
        let mut features = Features::at(density, rng);
        features.0.push(rng.pick(&WIDER).0);
        let density = rng.pick(&[0.3, 1.0, 1.3]);
        features
            .0
            .extend(WIDER.iter().filter(|(_, odds)| rng.chance(density * odds)).map(|&(feature, _)| feature));
        if rng.chance(0.7) {
            features.0.push(Feature::Sizes);
        }
        if features.has(Feature::C11Atomics) {
            features.0.push(Feature::Atomics);
        }
        if features.has(Feature::Trees) {
            features.0.push(Feature::LocalMemory);
        } else if features.has(Feature::SubGroupFunctions) || features.has(Feature::Atomics) {
            features.0.push(rng.pick(&[Feature::LocalMemory, Feature::LocalMemory, Feature::GlobalMemory]));
        }
        features
    }

    fn at(density: f64, rng: &mut Rng) -> Features {
        let chosen = ODDS.iter().filter(|(_, odds)| rng.chance(density * f64::from(*odds) / 100.0));
        Features(chosen.map(|&(feature, _)| feature).collect())
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.0.contains(&feature)
    }
}
