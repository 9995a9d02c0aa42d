//! The other ways to a program: binaries, and separate compilation and linking.

use super::{ClError, ClResult, Context, Info, Program, consts::*, error, list, program::c_string};
use crate::{cl_call, cl_create, cl_raw};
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
        let (options, names) = (c_string(options), Vec::from_iter(headers.iter().map(|h| c_string(h.0))));
        let starts = Vec::from_iter(names.iter().map(|name| name.as_ptr()));
        let programs = Vec::from_iter(headers.iter().map(|header| header.1.raw()));
        let (count, starts) = (headers.len() as u32, list(&starts).cast_mut());
        let _building = self.building.read();
        // SAFETY: both lists have `count` entries that outlive the call, and there is no callback.
        unsafe {
            cl_call!(clCompileProgram(
                self.raw(),
                0,
                ptr::null(),
                options.as_ptr(),
                count,
                list(&programs),
                starts,
                None,
                ptr::null_mut()
            ))
        }
    }

    /// Calls `clLinkProgram`.
    #[track_caller]
    pub fn link(context: &Context, options: &str, inputs: &[&Program]) -> ClResult<Self> {
        let (options, inputs) = (c_string(options), Vec::from_iter(inputs.iter().map(|input| input.raw())));
        let (count, mut code) = (inputs.len() as u32, error::UNWRITTEN);
        // SAFETY: the list has `count` live programs, the options end in NUL, and there is no callback.
        let handle = unsafe {
            cl_raw!(clLinkProgram(
                context.raw(),
                0,
                ptr::null(),
                options.as_ptr(),
                count,
                list(&inputs),
                None,
                ptr::null_mut(),
                &raw mut code
            ))?
        };
        // A failed link may return a program too, which holds the log.
        let program = (!handle.is_null()).then(|| Self::own(context, handle));
        error::status("clLinkProgram", code)?;
        program.ok_or(ClError::new("clLinkProgram", error::NULL_HANDLE))
    }
}
