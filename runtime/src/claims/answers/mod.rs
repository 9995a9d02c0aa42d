//! Rules about the answers to several queries, of the device and its platform.

mod common;
mod optional;

use super::TABLE;
use crate::table::Row;
use harness::{device::Probe, prelude::*};

/// It gives `None` if a query that it needs has no answer.
type Holds = fn(&Probe) -> Option<bool>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Age {
    /// It applies to devices of this version and later ones.
    From(u32, u32),
    /// It came with a late edition of OpenCL 3.0.
    Late,
    /// The specification does not state it, for this reason.
    Open(&'static str),
}

type Rule = Row<(Age, &'static str, Holds)>;

const fn rule(name: &'static str, age: Age, words: &'static str, holds: Holds) -> Rule {
    Row(name, (age, words, holds))
}

fn rules() -> Vec<Rule> {
    [common::RULES, optional::RULES].concat()
}

params! { struct P { rule: Rule = rules() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_answers",
            "The answers of a device and its platform suit its version and each other.",
        )
        .of_queries()
        .spec(TABLE)
        .also_checks(&["OpenCL_API#required-opencl-extensions"])
        .needs(|p| {
            let is_common =
                Need::that("a device that is not custom", |caps| caps.kind != CL_DEVICE_TYPE_CUSTOM);
            is_common.condition()
                & if let Age::From(major, minor) = p.rule.1.0 {
                    Need::opencl(major, minor)
                } else {
                    Need::nothing()
                }
        })
        .cost(|_| 1)
        .run(|t, P { rule: Row(_, (age, words, holds)) }| {
            let holds = t
                .probe(holds)
                .with_context(|| format!("a query has no answer: for the rule that {words}"))?;
            let verdict = t.expect(holds, format_args!("the answers: they break the rule that {words}"));
            match age {
                Age::From(..) => verdict,
                Age::Late => t.since(3, 1, verdict),
                Age::Open(why) => t.advise(why, verdict),
            }
        });
}

#[cfg(test)]
mod tests {
    use super::*;
    use harness::device::{Caps, Query};

    #[test]
    fn every_rule_can_be_broken() {
        let caps = Caps { images: true, extensions: ["cl_khr_il_program".into()].into(), ..Caps::default() };
        let answer = |query| {
            Some(match query {
                Query::Device(CL_DEVICE_PROFILE | CL_DEVICE_VERSION | CL_DEVICE_OPENCL_C_VERSION) => {
                    b"FULL\0".into()
                }
                Query::Device(CL_DEVICE_LINKER_AVAILABLE) => vec![0; 4],
                Query::Device(CL_DEVICE_SINGLE_FP_CONFIG) => CL_FP_DENORM.to_ne_bytes().into(),
                Query::Device(_) => 6_u64.to_ne_bytes().into(),
                Query::Platform(_) => b"cl_khr_fp16\0".into(),
                _ => bytemuck::pod_collect_to_vec(&[CL_DEPTH, CL_FLOAT]),
            })
        };
        for Row(name, (_, _, holds)) in rules() {
            assert_eq!(holds(&Probe::new(&caps, &answer)), Some(false), "{name}");
        }
    }
}
