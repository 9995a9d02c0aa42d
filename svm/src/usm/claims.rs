//! The five queries of a device's capabilities.

use harness::{cl::usm::Usm, kits::usm::Capability, prelude::*};

params! { struct P { memory: Usm } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("usm_capabilities", "The device answers for each kind of USM, and has device allocations.")
        .spec(super::CLAIMS)
        .needs(|_| Need::usm())
        .of_queries()
        .cost(|_| 1)
        .run(|t, p| {
            let bits = t.device().info::<u64>(p.memory.query())?;
            t.note("capabilities", format_args!("{bits:#x}"));
            oddities(bits).for_each(|oddity| t.warn(oddity));
            let has_access = bits & Capability::Access.bit() != 0;
            t.expect(has_access || p.memory != Usm::Device, "no access to device allocations: it is required")
        });
}

/// What makes no sense in an answer, though no rule forbids it.
fn oddities(bits: u64) -> impl Iterator<Item = String> {
    use Capability::*;
    let has = move |capability: Capability| bits & capability.bit() != 0;
    let unknown = bits >> Capability::ALL.len() != 0;
    [(Atomics, Access), (ConcurrentAccess, Access), (ConcurrentAtomics, Atomics)]
        .into_iter()
        .filter(move |&(more, less)| has(more) && !has(less))
        .map(|(more, less)| format!("{more} is claimed without {less}"))
        .chain(unknown.then(|| format!("{bits:#x} has bits that are not in the extension")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capability_without_its_basis_and_an_unknown_bit_are_odd() {
        assert_eq!([0, 3, 15, 2, 9, 17].map(|bits| oddities(bits).count()), [0, 0, 0, 1, 1, 1]);
    }
}
