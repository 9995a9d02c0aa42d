//! The rarer calls on programs: sources in pieces, a binary per device, built-in kernels, references and constants.

use super::{ClResult, Context, Device, Info, Platform, Program, consts::*, error, list, program::c_string};
use crate::{base::trace::in_callback, cl_call, cl_create};
use std::{
    ffi::{c_char, c_void},
    mem::ManuallyDrop,
    ptr,
};

extern "C" fn call_released<F: Fn(usize)>(program: cl_program, callback: *mut c_void) {
    // SAFETY: this is the pointer that was registered, to an `F` that is never freed.
    let body = unsafe { &*callback.cast::<F>() };
    in_callback(callback as usize, None, || body(program as usize));
}

fn start(bytes: Option<&[u8]>) -> *const u8 {
    bytes.map_or(ptr::null(), <[u8]>::as_ptr)
}

impl Program {
    /// Wraps a handle that is not ours to release, for the time of `work`.
    pub(super) fn lend<R>(context: &Context, handle: cl_program, work: impl FnOnce(&Self) -> R) -> R {
        let program = ManuallyDrop::new(Self::own(context, handle));
        let result = work(&program);
        // SAFETY: the wrapper is never dropped or used again, so its clone of the context is read only here.
        drop(unsafe { ptr::read(&raw const program.context) });
        result
    }

    /// Lends `work` a NULL program.
    pub fn with_null<R>(context: &Context, work: impl FnOnce(&Self) -> R) -> R {
        Self::lend(context, ptr::null_mut(), work)
    }

    /// Creates a program from strings, of which `None` is NULL. One without a length, or with 0, must hold a NUL.
    #[track_caller]
    pub fn from_pieces(
        context: &Context,
        pieces: &[Option<&[u8]>],
        lens: Option<&[usize]>,
    ) -> ClResult<Self> {
        for (index, piece) in pieces.iter().enumerate() {
            let len = lens.map_or(0, |lens| lens[index]);
            let ends = |piece: &[u8]| if len == 0 { piece.contains(&0) } else { len <= piece.len() };
            assert!(piece.is_none_or(ends), "the driver would read past a piece");
        }
        let starts = Vec::from_iter(pieces.iter().map(|&piece| start(piece).cast::<c_char>()));
        let (count, lens) = (starts.len() as u32, lens.map_or(ptr::null(), list));
        // SAFETY: each list has `count` entries, and each string ends within its slice.
        let handle = unsafe {
            cl_create!(clCreateProgramWithSource(context.raw(), count, list(&starts).cast_mut(), lens))?
        };
        Ok(Self::own(context, handle))
    }

    /// Creates a program from a binary per device, of which `None` is NULL with a length of 1. Without `statuses`,
    /// `binary_status` is NULL.
    #[track_caller]
    pub fn from_binaries(
        context: &Context,
        binaries: &[(Device, Option<&[u8]>)],
        statuses: Option<&mut Vec<i32>>,
    ) -> ClResult<Self> {
        let devices = Vec::from_iter(binaries.iter().map(|entry| entry.0.raw()));
        let lens = Vec::from_iter(binaries.iter().map(|entry| entry.1.map_or(1, <[u8]>::len)));
        let starts = Vec::from_iter(binaries.iter().map(|entry| start(entry.1)));
        let statuses = statuses.map_or(ptr::null_mut(), |statuses| {
            *statuses = vec![error::UNWRITTEN; binaries.len().max(1)];
            statuses.as_mut_ptr()
        });
        let (raw, count, starts) = (context.raw(), devices.len() as u32, list(&starts).cast_mut());
        // SAFETY: each list has `count` entries, and the driver copies the binaries during the call.
        let handle = unsafe {
            cl_create!(clCreateProgramWithBinary(raw, count, list(&devices), list(&lens), starts, statuses))?
        };
        Ok(Self::own(context, handle))
    }

    /// The binary of each device, in rooms that are `slack` bytes too long and were filled with 0xa5.
    #[track_caller]
    pub fn binaries(&self, slack: usize) -> ClResult<Vec<Vec<u8>>> {
        let _no_build = self.building.write();
        let sizes = self.info_vec::<usize>(CL_PROGRAM_BINARY_SIZES)?;
        let mut rooms = Vec::from_iter(sizes.iter().map(|size| vec![0xa5_u8; size + slack]));
        let mut starts = Vec::from_iter(rooms.iter_mut().map(Vec::as_mut_ptr));
        let (size, value) = (size_of_val(&*starts), starts.as_mut_ptr().cast());
        // SAFETY: the value is a list of pointers, each to as much room as the driver asked for.
        unsafe { self.query(CL_PROGRAM_BINARIES, size, value, ptr::null_mut())? };
        Ok(rooms)
    }

    /// The size that the driver gives for the list of pointers of `CL_PROGRAM_BINARIES`.
    #[track_caller]
    pub fn binaries_list_size(&self) -> ClResult<usize> {
        let mut size = usize::MAX;
        // SAFETY: no value is asked for, and `size` is a local.
        unsafe { self.query(CL_PROGRAM_BINARIES, 0, ptr::null_mut(), &raw mut size) }.map(|()| size)
    }

    /// Calls `clCreateProgramWithBuiltInKernels`; `None` is NULL.
    #[track_caller]
    pub fn from_built_ins(context: &Context, devices: &[Device], names: Option<&str>) -> ClResult<Self> {
        let (ids, names) = (Vec::from_iter(devices.iter().map(|device| device.raw())), names.map(c_string));
        let (count, names) = (ids.len() as u32, names.as_ref().map_or(ptr::null(), |names| names.as_ptr()));
        // SAFETY: the list has `count` entries, and the names are NULL or end in NUL.
        let handle = unsafe {
            cl_create!(clCreateProgramWithBuiltInKernels(context.raw(), count, list(&ids), names))?
        };
        Ok(Self::own(context, handle))
    }

    /// Calls `clRetainProgram`, and gives the owner of the new reference.
    #[track_caller]
    pub fn another_reference(&self) -> ClResult<Self> {
        // SAFETY: the program is alive.
        unsafe { cl_call!(clRetainProgram(self.raw()))? };
        Ok(Self::own(&self.context, self.raw()))
    }

    /// Registers a release callback (2.2), which is given the handle and is leaked.
    #[track_caller]
    pub fn on_release<F: Fn(usize) + Send + Sync + 'static>(&self, callback: F) -> ClResult<()> {
        let callback = Box::into_raw(Box::new(callback)).cast();
        // SAFETY: the handle is alive, and the function is given the `F` that it expects.
        unsafe { cl_call!(clSetProgramReleaseCallback(self.raw(), Some(call_released::<F>), callback)) }
    }

    /// Sets a specialization constant (2.2). `None` is NULL, with the size of a `uint`.
    #[track_caller]
    pub fn specialize(&self, id: u32, value: Option<&[u8]>) -> ClResult<()> {
        let size = value.map_or(size_of::<u32>(), <[u8]>::len);
        // SAFETY: the value is NULL or has this size, and the driver copies it during the call.
        unsafe { cl_call!(clSetProgramSpecializationConstant(self.raw(), id, size, start(value).cast())) }
    }
}

impl Platform {
    #[track_caller]
    pub fn unload_compiler(self) -> ClResult<()> {
        // SAFETY: a platform is never released.
        unsafe { cl_call!(clUnloadPlatformCompiler(self.0.raw())) }
    }

    /// Calls `clUnloadCompiler`, which names no platform.
    #[track_caller]
    pub fn unload_any_compiler() -> ClResult<()> {
        // SAFETY: the call takes nothing.
        unsafe { cl_call!(clUnloadCompiler()) }
    }
}
