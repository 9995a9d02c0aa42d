//! The questions of which the rules about a device's answers are made. Each gives `None` if its query fails.

use harness::{
    device::{Probe, Query, Version},
    prelude::*,
};

pub fn number(device: &Probe, query: u32) -> Option<u64> {
    device.number(Query::Device(query))
}

pub fn has(device: &Probe, query: u32) -> Option<bool> {
    Some(number(device, query)? != 0)
}

pub fn text(device: &Probe, query: u32) -> Option<String> {
    device.text(Query::Device(query))
}

pub fn is_full(device: &Probe) -> Option<bool> {
    Some(text(device, CL_DEVICE_PROFILE)? == "FULL_PROFILE")
}

/// `names` are those of Khronos extensions, without their prefix.
pub fn lists(device: &Probe, names: &str) -> bool {
    names.split_whitespace().all(|name| device.caps.has_extension(&format!("cl_khr_{name}")))
}

/// No answer is 0 if `present`, and otherwise all are.
pub fn are_all(device: &Probe, queries: &[u32], present: bool) -> Option<bool> {
    queries.iter().try_fold(true, |all, &query| Some(all && has(device, query)? == present))
}

/// The answers are 0 exactly if the extension is absent.
pub fn agree(device: &Probe, extension: &str, queries: &[u32]) -> Option<bool> {
    are_all(device, queries, device.caps.has_extension(extension))
}

/// The formats for any of these flags and image types. A device without images may refuse the query.
pub fn formats(device: &Probe, flags: &[u64], kinds: &[u32]) -> Option<Vec<[u32; 2]>> {
    let queries =
        flags.iter().flat_map(|&flags| kinds.iter().map(move |&kind| Query::ImageFormats { flags, kind }));
    let lists = queries.map(|query| device.list::<[u32; 2]>(query).or((!device.caps.images).then(Vec::new)));
    Some(lists.collect::<Option<Vec<_>>>()?.concat())
}

/// The version in a text that has it between `prefix` and a space.
pub fn version_after(prefix: &str, text: &str) -> Option<Version> {
    Version::find(text.strip_prefix(prefix)?.split_once(' ')?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_stands_between_its_prefix_and_a_space() {
        let texts = ["OpenCL 3.0 ", "OpenCL 3.0", "OpenCL  3.0 x", "OpenCL C 3.0 x", "OpenCL 3 x"];
        let found = texts.map(|text| version_after("OpenCL ", text));
        assert_eq!(found, [Some(Version(3, 0)), None, None, None, None]);
    }
}
