//! The extensions and features that a device lists, and a compiler that has no others.
//!
//! Names are given as a shell would take them: `cl_khr_fp{16,64} cl_khr_spir` is three names.

use super::{limits::first_device, shape::Shape};
use crate::{
    ffi::{Call, Handle, Query, calls::*, cl::*},
    kernel::{hide, prepend},
};
use std::sync::OnceLock;

/// The size of a `cl_name_version`, whose name follows four bytes of version.
pub const ENTRY: usize = 68;

type Filter = Box<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(Default)]
pub struct Language {
    /// Each picks names that the device does not list.
    unlisted: Vec<Filter>,
    /// OpenCL C that goes before every program.
    preamble: String,
}

impl Language {
    pub fn add(&mut self, lines: &str) {
        self.preamble.extend([lines, "\n"]);
    }

    pub fn unlist(&mut self, names: &str) {
        let names = expand(names);
        names.iter().for_each(|name| self.add(&format!("#undef {name}")));
        self.unlist_if(move |name| names.iter().any(|unlisted| unlisted == name));
    }

    pub fn unlist_if(&mut self, picks: impl Fn(&str) -> bool + Send + Sync + 'static) {
        self.unlisted.push(Box::new(picks));
    }

    /// A program that uses one of these keywords, types or functions does not build.
    pub fn forbid(&mut self, words: &str) {
        for word in expand(words) {
            self.add(&format!("#undef {word}\n#define {word} the_device_lacks_{word}"));
        }
    }

    fn lists(&self, name: &str) -> bool {
        !self.unlisted.iter().any(|picks| picks(name))
    }

    /// The whole preamble, which also removes the macro of each name that only the driver beneath lists.
    fn preamble_for(&self, device: Handle) -> String {
        let answer = |name| DeviceInfo::ask_bytes(device, name).unwrap_or_default();
        let (extensions, features) = (answer(CL_DEVICE_EXTENSIONS), answer(CL_DEVICE_OPENCL_C_FEATURES));
        let names = words(&extensions).chain(features.chunks_exact(ENTRY).map(name_in));
        let gone =
            String::from_iter(names.filter(|name| !self.lists(name)).map(|name| format!("#undef {name}\n")));
        let quiet = "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"";
        format!("{quiet}\n{gone}{}#pragma clang diagnostic pop\n#line 1\n", self.preamble)
    }

    pub fn install(self, shape: &mut Shape) {
        static PREAMBLE: OnceLock<String> = OnceLock::new();
        if self.preamble.is_empty() {
            return;
        }
        let language = &*Box::leak(Box::new(self));
        shape.hook(|call: CreateProgram| {
            let Some(device) = first_device(call.context) else { return call.forward() };
            prepend(call, PREAMBLE.get_or_init(|| crate::ffi::of_driver(|| language.preamble_for(device))))
        });
        shape.hook(|query| hide(query, PREAMBLE.get().map_or("", String::as_str)));
        let entries = [CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_OPENCL_C_FEATURES];
        language.filter::<DeviceInfo>(shape, CL_DEVICE_EXTENSIONS, &entries);
        language.filter::<PlatformInfo>(
            shape,
            CL_PLATFORM_EXTENSIONS,
            &[CL_PLATFORM_EXTENSIONS_WITH_VERSION],
        );
    }

    fn filter<Q: Query>(&'static self, shape: &mut Shape, text: u32, entries: &[u32]) {
        shape.rewrite::<Q>(&[text], |all| {
            (Vec::from_iter(words(&all).filter(|name| self.lists(name))).join(" ") + "\0").into()
        });
        shape.rewrite::<Q>(entries, |all| {
            all.chunks_exact(ENTRY).filter(|entry| self.lists(name_in(entry))).flatten().copied().collect()
        });
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &str> {
    str::from_utf8(text.split(|&byte| byte == 0).next().unwrap_or_default())
        .unwrap_or_default()
        .split_whitespace()
}

fn name_in(entry: &[u8]) -> &str {
    words(&entry[4..]).next().unwrap_or_default()
}

pub fn expand(names: &str) -> Vec<String> {
    let of_one =
        |name: &str| match name.split_once('{').and_then(|(a, rest)| Some((a, rest.split_once('}')?))) {
            Some((before, (choices, after))) => {
                choices.split(',').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
            }
            None => vec![name.to_owned()],
        };
    names.split_whitespace().flat_map(of_one).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn braces_give_every_combination() {
        assert_eq!(super::expand("{,u}long{,2}\n half"), ["long", "long2", "ulong", "ulong2", "half"]);
    }
}
