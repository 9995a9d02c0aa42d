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

pub struct Features(Vec<Feature>);

impl Features {
    pub fn draw(rng: &mut Rng) -> Features {
        let density = rng.pick(&[0.25, 0.4, 0.6]);
        let chosen = ODDS.iter().filter(|(_, odds)| rng.chance(density * f64::from(*odds) / 100.0));
        Features(chosen.map(|&(feature, _)| feature).collect())
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.0.contains(&feature)
    }
}
