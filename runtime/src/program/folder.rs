//! Header files on the host, for `-I`.

use harness::prelude::*;
use std::fs;

/// A temporary folder. The host's failure to provide it is no fault of the driver.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new(t: &Ctx) -> Result<Self> {
        let folder =
            tempfile::tempdir().map_err(|error| t.skip(format_args!("no temporary folder: {error}")))?;
        match folder.path().to_str() {
            Some(path) if !path.contains([' ', '"']) => Ok(Self(folder)),
            _ => Err(t.skip("the temporary folder's path would need quoting")),
        }
    }

    pub fn write(&self, t: &Ctx, name: &str, text: &str) -> Result<()> {
        let path = self.0.path().join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.map_err(|error| t.skip(format_args!("{} cannot be written: {error}", path.display())))
    }

    /// `options` with the folder's path for each `@`.
    pub fn fill_in(&self, options: &str) -> String {
        options.replace('@', &self.0.path().to_string_lossy())
    }
}
