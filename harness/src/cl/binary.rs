//! The other ways to a program: binaries, and separate compilation and linking.

use super::{Build, ClResult, Context, Info, Program, consts::*, error};
use crate::cl_create;
use std::ptr;

impl Program {
    /// The binary of a program whose context has one device.
    #[track_caller]
    pub fn binary(&self) -> ClResult<Vec<u8>> {
        let _no_build = self.building.write();
        let mut binary = vec![0_u8; self.info::<usize>(CL_PROGRAM_BINARY_SIZES)?];
        let mut start = binary.as_mut_ptr();
        // SAFETY: the value is one pointer, to as much room as the driver asked for.
        unsafe {
            self.query(CL_PROGRAM_BINARIES, size_of::<usize>(), (&raw mut start).cast(), ptr::null_mut())?
        };
        Ok(binary)
    }

    /// Creates a program with one binary for every device of the context, and does not build it. Also gives the
    /// binary's status on the first.
    #[track_caller]
    pub fn from_binary(context: &Context, binary: &[u8]) -> ClResult<(Self, i32)> {
        let devices = Vec::from_iter(context.devices().iter().map(|device| device.raw()));
        let count = devices.len();
        let (lens, mut starts) = (vec![binary.len(); count], vec![binary.as_ptr(); count]);
        let mut statuses = vec![error::UNWRITTEN; count];
        // SAFETY: each list has an entry per device, and the driver copies the binary during the call.
        let handle = unsafe {
            cl_create!(clCreateProgramWithBinary(
                context.raw(),
                count as u32,
                devices.as_ptr(),
                lens.as_ptr(),
                starts.as_mut_ptr(),
                statuses.as_mut_ptr()
            ))?
        };
        Ok((Self::own(context, handle), statuses[0]))
    }

    /// Calls `clCompileProgram`, with headers under the names that `#include` finds them by.
    #[track_caller]
    pub fn compile(&self, options: &str, headers: &[(&str, &Program)]) -> ClResult<()> {
        Build::with(options).compile(self, headers)
    }

    /// Calls `clLinkProgram`.
    #[track_caller]
    pub fn link(context: &Context, options: &str, inputs: &[&Program]) -> ClResult<Self> {
        let (program, result) = Build::with(options).link(context, inputs);
        result.map(|()| program.expect("a link without a program is an error"))
    }
}
