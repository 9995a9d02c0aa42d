//! The data of a program: arrays in `case.h`, and files beside it.

use super::{program::Writer, text};
use anyhow::{Context, Result};
use harness::{
    base::trace::Data,
    cl::trace::{Class, element_type, numbers},
};

/// Larger data goes into a file, since nobody reads it and compilers are slow at it.
const MOST_IN_ARRAY: usize = 256 << 10;

impl Writer<'_> {
    /// The name of a file with `bytes`: `kernel.cl`, then `kernel2.cl`, and so on.
    pub fn file(&mut self, stem: &str, extension: &str, bytes: &[u8]) -> String {
        if let Some((name, _)) = self.files.iter().find(|file| file.1 == bytes) {
            return name.clone();
        }
        let name = match self.files.iter().filter(|file| file.0.ends_with(extension)).count() {
            0 => format!("{stem}.{extension}"),
            count => format!("{stem}{}.{extension}", count + 1),
        };
        self.files.push((name.clone(), bytes.into()));
        name
    }

    /// The address and the size of what `data` repeats, as two arguments. Pointers in it are mended first.
    pub fn data(&mut self, name: &str, data: &Data) -> Result<[String; 2]> {
        if data.len == 0 {
            return Ok(["\"\"".into(), "1".into()]);
        }
        let ty = element_type(data);
        let period = Data { len: data.pattern.len().max(ty.size()), ..data.clone() };
        let bytes = period.bytes().context("the case has more data than a program can hold")?;
        let relocations = self.relocations(&bytes);
        if bytes.len() == 1 {
            return Ok([format!("\"\\x{:02x}\"", bytes[0]), "1".into()]);
        }
        if bytes.len() > MOST_IN_ARRAY && relocations.is_empty() {
            return Ok([
                format!("read_file(\"{}\")", self.file("data", "dat", &bytes)),
                bytes.len().to_string(),
            ]);
        }
        let initializer = (ty, text::elements(ty, &bytes));
        let known = self.arrays.iter().find(|array| array.1 == initializer && relocations.is_empty());
        let name = known.map(|array| array.0.clone()).unwrap_or_else(|| {
            let name =
                format!("{name}{}", self.arrays.iter().filter(|array| array.0.starts_with(name)).count() + 1);
            self.arrays.push((name.clone(), initializer));
            name
        });
        for relocation in relocations {
            self.line(format!("relocate({name}, sizeof {name}, {relocation});"));
        }
        Ok([name.clone(), format!("sizeof {name}")])
    }

    /// For each allocation so far that `bytes` point into: where it lay, its size, and its name.
    fn relocations(&self, bytes: &[u8]) -> Vec<String> {
        let mut words = numbers(bytes, size_of::<usize>());
        words.sort_unstable();
        let mut relocations = Vec::new();
        // Memory is used again after a free, so the latest allocation has the address.
        for object in self.named.iter().rev().map(|&id| &self.trace.objects[id]) {
            let [start, end] = [object.address, object.address.saturating_add(object.len + 1)]
                .map(|address| words.partition_point(|&word| word < address));
            if matches!(object.class, Class::Svm | Class::Host) && words.drain(start..end).count() > 0 {
                relocations.push(format!("{:#x}, {}, {}", object.address, object.len, object.name));
            }
        }
        relocations
    }

    pub fn array_definitions(&self) -> String {
        let define = |(name, (ty, items)): &(String, (_, Vec<String>))| {
            text::wrapped(&format!("static cl_{ty} {name}[] = {{"), items, "};\n")
        };
        self.arrays.iter().map(define).collect()
    }
}
