//! The claims of the case's device that a right error code or answer may follow from.
//!
//! Limits that depend on the machine are left out, unless the case asks for them or comes near them.

use super::{Subject, text};
use harness::cl::{
    consts::*,
    trace::{Call, Kind, Set, numbers},
};
use std::collections::BTreeMap;

const OF_ANY_CALL: [u32; 5] = [
    CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_MEM_BASE_ADDR_ALIGN,
    CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
    CL_DEVICE_SVM_CAPABILITIES,
    CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
];
const OF_KERNELS: [u32; 9] = [
    CL_DEVICE_ADDRESS_BITS,
    CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
    CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
    CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
    CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
    CL_DEVICE_MAX_NUM_SUB_GROUPS,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
    CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
];
/// The sizes that some devices can allocate and others cannot.
const LARGE: std::ops::Range<u64> = 32 << 20..1 << 48;

/// The definition of `COMPARE_CLAIMS` for a program that makes these calls.
pub fn definition(subject: &Subject, calls: &[&Call]) -> String {
    let Subject { trace, fault, device, .. } = subject;
    let has_kernel = calls.iter().any(|call| call.name().starts_with("clCreateProgram"));
    let is_large = calls.iter().any(|call| call.word("size").is_some_and(|size| LARGE.contains(&size)));
    let is_judged = |query: u32| {
        let mut judged = fault.rules.iter().filter_map(|rule| trace.steps[rule.0].call());
        judged.any(|call| call.word("param_name") == Some(query.into()))
    };
    let (mut claims, mut is_open) = (BTreeMap::new(), false);
    for call in trace.steps[..fault.end].iter().filter_map(|step| step.call()) {
        // A worker reads all claims before it makes its queue. What is asked later is asked for the case.
        is_open |= call.name() == "clCreateCommandQueue";
        let Some((query, answer)) = claim(call).filter(|claim| !is_judged(claim.0)) else { continue };
        let matters = is_open
            || OF_ANY_CALL.contains(&query)
            || has_kernel && OF_KERNELS.contains(&query)
            || is_large && query == CL_DEVICE_MAX_MEM_ALLOC_SIZE;
        let comparison = match Kind::of_answer(query) {
            _ if query == CL_DEVICE_EXTENSIONS && has_kernel => {
                let listed = String::from_utf8_lossy(answer);
                let standard = listed.split([' ', '\0']).filter(|name| name.starts_with("cl_khr_"));
                format!("has_extensions({})", text::literal(&Vec::from_iter(standard).join(" ")))
            }
            Kind::Number | Kind::Named(_) if matters && matches!(answer.len(), 4 | 8) => {
                let value = text::number(numbers(answer, answer.len())[0]);
                format!("CLAIMS({}, {value})", Set::Enum.name(query.into()))
            }
            _ => continue,
        };
        claims.entry(query).or_insert(comparison);
    }
    let version = format!("has_version({})", text::literal(&format!("{:.10}", device.version)));
    let items = Vec::from_iter([version].into_iter().chain(claims.into_values()));
    text::wrapped("#define COMPARE_CLAIMS ", &items, "").replace('\n', " \\\n") + "\n"
}

/// The query and the answer of a call of `clGetDeviceInfo` that gave one.
fn claim(call: &Call) -> Option<(u32, &[u8])> {
    let end = call.end.as_ref().filter(|end| call.name() == "clGetDeviceInfo" && !end.answer.is_empty())?;
    Some((call.word("param_name")? as u32, &end.answer))
}
