//! Offline compilation: the CTS's interface to a compiler outside the driver, and its cache.

use crate::{
    base::{
        digest,
        settings::{CacheMode, Compilation, CompilationMode},
        tool,
    },
    cl::Source,
    device::Caps,
};
use anyhow::{Context, Result};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// What to create a program from.
pub(crate) enum Compiled {
    /// The source itself.
    Online,
    SpirV(Vec<u8>),
    Binary(Vec<u8>),
}

/// A tool's name may be followed by arguments, as the CTS's shell would allow.
fn command(line: &str) -> Result<Command> {
    let words = shlex::split(line).unwrap_or_default();
    let (program, args) = words.split_first().with_context(|| format!("{line:?} is no command"))?;
    let mut command = Command::new(program);
    command.args(args);
    Ok(command)
}

/// The file that `--cl-device-info` names.
fn device_info(caps: &Caps, mode: CompilationMode) -> String {
    let spir_v = mode == CompilationMode::SpirV;
    let extensions = Vec::from_iter(caps.extensions.iter().map(String::as_str)).join(" ");
    // Scripts read this file with a shell, so a driver's text must not end its quotes.
    let text = |key: &str, value: &str| {
        format!("CL_DEVICE_{key}=\"{}\"\n", value.replace(['"', '$', '`', '\\', '\n'], " "))
    };
    [
        format!(
            "# OpenCL device info affecting {} offline compilation:\n",
            if spir_v { "SPIR-V" } else { "binary" }
        ),
        format!("CL_DEVICE_ADDRESS_BITS={}\n", caps.address_bits),
        text("EXTENSIONS", &extensions),
        if spir_v { text("IL_VERSION", &caps.il_version) } else { String::new() },
        text("VERSION", &caps.id.version),
        format!("CL_DEVICE_IMAGE_SUPPORT={}\n", u8::from(caps.images)),
        text("NAME", &caps.id.name),
    ]
    .concat()
}

/// Makes a file of the cache under a temporary name, since other workers may be reading the same one.
fn publish(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = path.parent().expect("cache files are in a folder");
    let unwritable = || format!("cannot write to {}; correct --compilation-cache-path", folder.display());
    let scratch =
        fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder)).with_context(unwritable)?;
    let draft = scratch.path().join(path.file_name().expect("cache files have names"));
    write(&draft)?;
    fs::rename(&draft, path).with_context(|| format!("{} was not made", path.display()))
}

/// Compiles `source` as the settings say.
pub(crate) fn compile(source: &Source, caps: &Caps, settings: &Compilation) -> Result<Compiled> {
    let (mode, cache) = (settings.compilation_mode, settings.compilation_cache_mode);
    if mode == CompilationMode::Online && cache != CacheMode::DumpClFiles {
        return Ok(Compiled::Online);
    }
    let info = device_info(caps, mode);
    let stem = format!("clverdict-{:016x}", digest([&*source.text, &source.options, &info].join("\0")));
    let file =
        |extension: &str| -> PathBuf { settings.compilation_cache_path.join(format!("{stem}.{extension}")) };
    let save = |extension, text: &str| publish(&file(extension), |draft| Ok(fs::write(draft, text)?));
    let output = file(&if mode == CompilationMode::SpirV {
        format!("spv{}", caps.address_bits)
    } else {
        "bin".into()
    });
    let stale = match cache {
        CacheMode::CompileIfAbsent => !output.exists(),
        CacheMode::ForceRead => false,
        CacheMode::Overwrite | CacheMode::DumpClFiles => true,
    };
    if stale {
        save("cl", &source.text)?;
        save("options", &source.options)?;
    }
    if mode == CompilationMode::Online {
        return Ok(Compiled::Online);
    }
    if stale {
        save("info", &info)?;
        publish(&output, |draft| {
            let flag = |name: &str, path: &Path| format!("--{name}={}", path.display());
            let mode = if mode == CompilationMode::SpirV { "--mode=spir-v" } else { "--mode=binary" };
            let files =
                [flag("source", &file("cl")), flag("output", draft), flag("cl-device-info", &file("info"))];
            let mut compiler = command(&settings.compilation_program)?;
            compiler.arg(mode).args(files).arg("--").args(source.options.split_whitespace());
            tool::output(&mut compiler).map(drop)
        })?;
    }
    let bytes =
        fs::read(&output).with_context(|| format!("cannot read {} from the cache", output.display()))?;
    if mode == CompilationMode::Binary {
        return Ok(Compiled::Binary(bytes));
    }
    if !settings.disable_spirv_validation {
        tool::output(command(&settings.spirv_validator)?.arg(&output))?;
    }
    Ok(Compiled::SpirV(bytes))
}
