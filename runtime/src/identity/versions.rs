//! Versions in text and in numbers, and the lists of versioned names.

use super::{TABLE, expect_none};
use crate::program::answer::{answering, built, expect_result};
use harness::{device::Version, prelude::*, source::std_option};

axis! {
    enum Subject {
        Platform = "platform", Device = "device", Language = "opencl_c", PlatformExtensions = "platform_extensions",
        DeviceExtensions = "device_extensions", Ils = "intermediate_languages", BuiltInKernels = "built_in_kernels",
    }
}
params! { struct P { of: Subject } }

const EXTENSION: &str = "cl_khr_extended_versioning";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "extended_versioning",
            "Numeric versions and versioned lists say what their strings say, once.",
        )
        .of_queries()
        .spec(TABLE)
        .needs(|p| match p.of {
            Subject::Language => Need::extension(EXTENSION) & Need::compiler(),
            _ => Need::that("versioned queries", |caps| caps.version.0 >= 3 || caps.has_extension(EXTENSION)),
        })
        .cost(|_| 1)
        .run(|t, p| agree(t, p.of));
    suite
        .test::<()>("conformance_version", "The device names the last conformance suite that it passed.")
        .of_queries()
        .spec(TABLE)
        .needs(|()| Need::opencl(3, 0))
        .cost(|()| 1)
        .run(|t, ()| {
            let bytes = t.device().info_vec::<u8>(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)?;
            t.expect(bytes.last() == Some(&0), "the text has no NUL")?;
            let text = t.device().info_string(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)?;
            let form = t.expect(is_release(&text), format_args!("the form: {text:?} is not vYYYY-MM-DD-NN"));
            t.advise("only the CTS prescribes a form", form)
        });
    suite
        .test::<()>(
            "opencl_c_versions",
            "The device has the versions of OpenCL C that its own version requires.",
        )
        .of_queries()
        .spec(TABLE)
        .needs(|()| Need::compiler())
        .cost(|()| 1)
        .run(|t, ()| languages(t));
}

fn stated_version(t: &Ctx, of: Subject) -> Result<Version> {
    let text = match of {
        Subject::Platform => t.device().platform()?.info_string(CL_PLATFORM_VERSION)?,
        Subject::Device => t.device().info_string(CL_DEVICE_VERSION)?,
        _ => t.device().info_string(CL_DEVICE_OPENCL_C_VERSION)?,
    };
    Version::find(&text).context("the version string has no version")
}

fn is_release(text: &str) -> bool {
    let shape = text.replace(|letter: char| letter.is_ascii_digit(), "0");
    shape == "v0000-00-00-00" && ("01"..="12").contains(&&text[6..8]) && ("01"..="31").contains(&&text[9..11])
}

/// The answer to a query of `cl_name_version`s. Unlike the harness, it asks platforms too.
fn versioned(object: &impl Info, query: u32) -> Result<Vec<(String, Version)>> {
    let entry = |entry: &[u8; 68]| {
        let name = std::ffi::CStr::from_bytes_until_nul(&entry[4..]).context("a name has no NUL")?;
        Ok((name.to_string_lossy().into(), Version::unpack(bytemuck::pod_read_unaligned(&entry[..4]))))
    };
    object.info_vec(query)?.iter().map(entry).collect()
}

fn agree(t: &Ctx, of: Subject) -> Result<()> {
    let (device, platform) = (t.device(), t.device().platform()?);
    let same_version =
        |packed| t.expect_eq("the numeric version", Version::unpack(packed), stated_version(t, of)?);
    let (listed, text) = match of {
        Subject::Platform => return same_version(platform.info(CL_PLATFORM_NUMERIC_VERSION)?),
        Subject::Device => return same_version(device.info(CL_DEVICE_NUMERIC_VERSION)?),
        Subject::Language => return same_version(device.info(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR)?),
        Subject::PlatformExtensions => (
            versioned(&platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION)?,
            platform.info_string(CL_PLATFORM_EXTENSIONS)?,
        ),
        Subject::DeviceExtensions => (
            versioned(&device, CL_DEVICE_EXTENSIONS_WITH_VERSION)?,
            device.info_string(CL_DEVICE_EXTENSIONS)?,
        ),
        Subject::Ils => (versioned(&device, CL_DEVICE_ILS_WITH_VERSION)?, t.caps().il_version.clone()),
        Subject::BuiltInKernels => (
            versioned(&device, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)?,
            device.info_string(CL_DEVICE_BUILT_IN_KERNELS)?.replace(';', " "),
        ),
    };
    let spell = |(name, version)| if of == Subject::Ils { format!("{name}_{version}") } else { name };
    let listed = Vec::from_iter(listed.into_iter().map(spell));
    let words = Vec::from_iter(text.split_whitespace().map(String::from));
    t.go_on(expect_none(t, "only in the list", listed.iter().filter(|name| !words.contains(name))))?;
    t.go_on(expect_none(t, "only in the string", words.iter().filter(|name| !listed.contains(name))))?;
    let once = expect_none(t, "twice in the list", repeated(&listed));
    let why = "only the versioned lists of extensions are said to have each name once";
    match of {
        Subject::PlatformExtensions | Subject::DeviceExtensions => t.go_on(once)?,
        _ => t.advise(why, once)?,
    }
    t.advise(why, expect_none(t, "twice in the string", repeated(&words)))
}

fn repeated(names: &[String]) -> impl Iterator<Item = &String> {
    names.iter().enumerate().filter(|&(index, name)| names[..index].contains(name)).map(|entry| entry.1)
}

fn languages(t: &Ctx) -> Result<()> {
    let device = t.caps().version;
    let named = stated_version(t, Subject::Language)?;
    let least = if device.0 == 2 { Version(2, 0) } else { device.min(Version(1, 2)) };
    t.go_on(t.expect(named >= least, format_args!("CL_DEVICE_OPENCL_C_VERSION: {named} is below {least}")))?;
    if device.0 < 3 {
        return Ok(());
    }
    let listed = versioned(&t.device(), CL_DEVICE_OPENCL_C_ALL_VERSIONS)?;
    let misnamed = listed.iter().map(|entry| &entry.0).filter(|name| *name != "OpenCL C");
    t.go_on(expect_none(t, "an entry is not named OpenCL C", misnamed))?;
    let required =
        [Version(1, 0), Version(1, 1), Version(1, 2), Version(3, 0), device.min(Version(3, 1)), named];
    let missing = required.into_iter().filter(|&version| listed.iter().all(|entry| entry.1 != version));
    t.go_on(expect_none(t, "a required version is not listed", missing))?;
    // `language_version` builds with the earlier ones.
    listed.iter().map(|entry| entry.1).filter(|&version| version > Version(3, 0)).try_for_each(|version| {
        let program = built(t, &answering("__OPENCL_C_VERSION__ / 10 % 10"), &std_option(version));
        expect_result(t, &program.impact(Impact::Program)?, version.1 as i32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_of_another_form_are_found() {
        assert!(is_release("v2024-08-31-00"));
        assert!(!["", "v2024-13-01-00", "v2024-01-00-00", "2024-01-01-00"].into_iter().any(is_release));
        assert_eq!(Vec::from_iter(repeated(&["a", "b", "a"].map(String::from))), ["a"]);
    }
}
