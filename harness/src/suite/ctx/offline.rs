//! Programs that the clang and llvm-spirv on `PATH` have turned into SPIR-V. What goes wrong before the driver sees
//! one is not the driver's fault: the case is Skip if the tools are absent or fail.

use super::Ctx;
use crate::{
    cl::{Program, Source},
    source::OfflineCompiler,
};
use anyhow::{Result, anyhow};
use std::{sync::mpsc, thread, time::Duration};

/// The tools get 60 s. Meanwhile the driver's deadline starts again every 100 ms.
const BEATS: usize = 600;
const BEAT: Duration = Duration::from_millis(100);

impl Ctx<'_> {
    /// Builds OpenCL C.
    pub fn build_through_spirv(&self, source: &Source) -> Result<Program> {
        let options = source.options.split_whitespace().filter(|option| !option.starts_with("-cl-std="));
        let (options, given) = (Vec::from_iter(options).join(" "), source.clone());
        self.build_offline(&Source { text: source.text.clone(), options }, move |tools, address_bits| {
            tools.compile_c(&given, address_bits)
        })
    }

    /// Builds C++ for OpenCL.
    pub fn build_cxx_through_spirv(&self, text: String) -> Result<Program> {
        let source = Source { text: text.clone(), options: String::new() };
        self.build_offline(&source, move |tools, address_bits| tools.compile(&text, address_bits))
    }

    fn build_offline(
        &self,
        source: &Source,
        compile: impl FnOnce(OfflineCompiler, u32) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<Program> {
        let (address_bits, (sender, compiled)) = (self.caps().address_bits, mpsc::channel());
        thread::spawn(move || {
            sender.send(OfflineCompiler::find().and_then(|tools| compile(tools, address_bits)))
        });
        let il = (0..BEATS).find_map(|_| {
            let il = compiled.recv_timeout(BEAT).ok();
            self.still_alive();
            il
        });
        let il = il
            .unwrap_or_else(|| Err(anyhow!("it did not end")))
            .map_err(|error| self.skip(format!("needs an offline compiler: {error:#}")))?;
        let program = Program::from_il(self.context(), &il)?.built(source)?;
        self.still_alive();
        Ok(program)
    }
}
