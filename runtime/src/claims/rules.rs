//! What one claim implies about another.

use super::TABLE;
use crate::table::Row;
use harness::{
    device::{Caps, Version},
    prelude::*,
};
use std::collections::BTreeSet;

/// A rule in words, and as a test of the claims.
type Rule = Row<(&'static str, fn(&Caps) -> bool)>;

const fn rule(name: &'static str, words: &'static str, holds: fn(&Caps) -> bool) -> Rule {
    Row(name, (words, holds))
}

/// No bit of `ladder` is set without those before it.
fn is_ladder(bits: u64, ladder: [u64; 3]) -> bool {
    ladder.windows(2).all(|pair| bits & pair[1] == 0 || bits & pair[0] != 0)
}

const ORDERS: [u64; 3] =
    [CL_DEVICE_ATOMIC_ORDER_RELAXED, CL_DEVICE_ATOMIC_ORDER_ACQ_REL, CL_DEVICE_ATOMIC_ORDER_SEQ_CST];
const SCOPES: [u64; 3] =
    [CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, CL_DEVICE_ATOMIC_SCOPE_DEVICE, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES];

fn is_hierarchy(bits: u64, least: u64) -> bool {
    bits & least == least && is_ladder(bits, ORDERS) && is_ladder(bits, SCOPES)
}

const ANY_VERSION: &[Rule] = &[
    rule("profiling", "queues on the host support profiling", |c| {
        c.queue_properties & CL_QUEUE_PROFILING_ENABLE != 0
    }),
    rule("address_bits", "addresses have 32 or 64 bits", |c| [32, 64].contains(&c.address_bits)),
    rule("platform_version", "the device is no newer than its platform", |c| c.version <= c.platform_version),
    rule("svm", "OpenCL 2.x has coarse-grain SVM", |c| {
        c.version.0 != 2 || c.svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER != 0
    }),
];

const FROM_3_0: &[Rule] = &[
    rule(
        "atomic_memory",
        "atomics include relaxed order, work-group scope and all below what is claimed",
        |c| is_hierarchy(c.atomic_memory, ORDERS[0] | SCOPES[0]),
    ),
    rule(
        "atomic_fence",
        "fences include acq_rel order, work-group scope and all below what is claimed",
        |c| is_hierarchy(c.atomic_fence, ORDERS[1] | SCOPES[0]),
    ),
    rule(
        "device_enqueue",
        "device-side enqueue comes with generic pointers, and from OpenCL 3.1 with program-scope variables",
        // The variables came with edition 3.0.11.
        |c| {
            !c.device_enqueue
                || c.generic_address_space && (c.program_scope_variables || c.version < Version(3, 1))
        },
    ),
    rule("sub_groups", "cl_khr_subgroups comes with sub-groups", |c| {
        !c.has_extension("cl_khr_subgroups") || c.sub_groups
    }),
    rule("opencl_c_versions", "OpenCL C 1.2 and 3.0 are both listed", |c| {
        [Version(1, 2), Version(3, 0)].iter().all(|version| c.opencl_c_versions.contains(version))
    }),
];

params! { struct P { rule: Rule = [ANY_VERSION, FROM_3_0].concat() } }

axis! { enum Twin { Version = "version", Extensions = "extensions", Languages = "intermediate_languages" } }
params! { struct Twins { query: Twin } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("device_claims", "A claim comes with those that it implies.")
        .of_queries()
        .spec(TABLE)
        .also_checks(&["OpenCL_API#_memory_consistency_model"])
        .needs(|p| Need::opencl(3, 0).when(FROM_3_0.iter().any(|rule| rule.0 == p.rule.0)))
        .needs(|p| Need::compiler().when(p.rule.0 == "opencl_c_versions"))
        .cost(|_| 1)
        .run(|t, P { rule: Row(_, (words, holds)) }| {
            t.expect(holds(t.caps()), format_args!("the claims: they break the rule that {words}"))
        });
    suite
        .test::<Twins>("device_query_twins", "A query in text and its twin in numbers agree.")
        .of_queries()
        .spec(TABLE)
        .needs(|_| Need::opencl(3, 0))
        .cost(|_| 1)
        .run(|t, p| {
            let (device, caps) = (t.device(), t.caps());
            let (numbers, text): (BTreeSet<String>, BTreeSet<String>) = match p.query {
                Twin::Version => {
                    let numeric = Version::unpack(device.info(CL_DEVICE_NUMERIC_VERSION)?);
                    ([numeric.to_string()].into(), [caps.version.to_string()].into())
                }
                Twin::Extensions => {
                    let listed = device.named_versions(CL_DEVICE_EXTENSIONS_WITH_VERSION)?;
                    (listed.into_iter().map(|entry| entry.0).collect(), caps.extensions.clone())
                }
                Twin::Languages => {
                    let listed = device.named_versions(CL_DEVICE_ILS_WITH_VERSION)?;
                    let text = caps.il_version.split_whitespace().map(String::from).collect();
                    (listed.iter().map(|(name, version)| format!("{name}_{version}")).collect(), text)
                }
            };
            t.expect_eq(
                "what only one of the two says",
                Vec::from_iter(numbers.symmetric_difference(&text)),
                Vec::new(),
            )
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_can_be_broken() {
        let caps = Caps {
            version: Version(2, 0),
            atomic_memory: ORDERS[0] | ORDERS[2] | SCOPES[0],
            atomic_fence: ORDERS[0] | SCOPES[0],
            device_enqueue: true,
            extensions: ["cl_khr_subgroups".into()].into(),
            ..Caps::default()
        };
        for Row(name, (_, holds)) in [ANY_VERSION, FROM_3_0].concat() {
            assert!(!holds(&caps), "{name}");
        }
        assert!(is_hierarchy(0b111_0111, ORDERS[1] | SCOPES[0]));
    }

    #[test]
    fn device_enqueue_implies_variables_only_from_3_1() {
        let Row(_, (_, holds)) = *FROM_3_0.iter().find(|rule| rule.0 == "device_enqueue").unwrap();
        let caps =
            |version| Caps { version, device_enqueue: true, generic_address_space: true, ..Caps::default() };
        assert_eq!([Version(3, 0), Version(3, 1)].map(|version| holds(&caps(version))), [true, false]);
    }
}
