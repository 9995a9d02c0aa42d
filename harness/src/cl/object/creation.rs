//! The forms of creating calls that the wrappers do not use themselves.

use crate::{
    base::trace::cleaning_up,
    cl::{ClResult, Context, Device, Handle, Info, Kernel, Program, closed, consts::*, list},
    cl_call, cl_create,
};
use std::{
    cell::Cell,
    ffi::{c_char, c_void},
    ptr,
};

thread_local! {
    pub(in crate::cl) static ARE_CODES_OMITTED: Cell<bool> = const { Cell::new(false) };
}

/// Within `calls`, this thread passes NULL as `errcode_ret`. A refusal then has the code
/// [`NULL_HANDLE`](crate::cl::error::NULL_HANDLE).
pub fn without_error_codes<R>(calls: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            ARE_CODES_OMITTED.set(self.0);
        }
    }
    let _restore = Restore(ARE_CODES_OMITTED.replace(true));
    calls()
}

/// The devices of a new context.
#[derive(Clone, Copy)]
pub enum Devices<'a> {
    /// For `clCreateContext`. An empty list is passed as NULL.
    Listed(&'a [Device]),
    /// For `clCreateContextFromType`.
    OfType(u64),
}

/// What a new context is given to report its errors with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notify {
    Nothing,
    /// A function that does nothing, and data.
    Function,
    /// For negative tests: data, but no function.
    DataAlone,
}

extern "C" fn ignore(_: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {}

/// Creates a context with exactly these arguments. `properties` lack their final 0, and `None` is passed as NULL.
#[track_caller]
pub fn create_context(properties: Option<&[isize]>, devices: Devices, notify: Notify) -> ClResult<Context> {
    let properties = properties.map(closed);
    let properties = properties.as_ref().map_or(ptr::null(), |list| list.as_ptr());
    let function = (notify == Notify::Function).then_some(ignore as _);
    let data = if notify == Notify::Nothing { ptr::null_mut() } else { ptr::dangling_mut() };
    match devices {
        Devices::Listed(devices) => {
            let ids = Vec::from_iter(devices.iter().map(|device| device.raw()));
            // SAFETY: the properties are NULL or end in 0, the count is that of the list, and no one reads the data.
            let handle = unsafe {
                cl_create!(clCreateContext(properties, ids.len() as u32, list(&ids), function, data))?
            };
            Ok(Context::own(handle, devices))
        }
        Devices::OfType(kind) => {
            // SAFETY: the properties are NULL or end in 0, and no one reads the data.
            let handle = unsafe { cl_create!(clCreateContextFromType(properties, kind, function, data))? };
            let first = Context::own(handle, &[]);
            // A negative test must find the creation as the last call.
            let ids = cleaning_up(|| {
                let ids = first.info_vec::<usize>(CL_CONTEXT_DEVICES)?;
                // SAFETY: `first` keeps the context alive, and the second wrapper owns the new reference.
                unsafe { cl_call!(clRetainContext(handle)) }.map(|()| ids)
            })?;
            Ok(Context::own(handle, &Vec::from_iter(ids.into_iter().map(|id| Device(Handle(id as _))))))
        }
    }
}

/// Calls `clCreateKernelsInProgram` with room for so many kernels, or with NULL. Gives the kernels that it wrote,
/// and their count if that was asked for.
#[track_caller]
pub fn all_kernels(
    program: &Program,
    room: Option<usize>,
    wants_count: bool,
) -> ClResult<(Vec<Kernel>, Option<u32>)> {
    // The spare places take what a driver writes though it should refuse.
    let (len, mut count) = (room.unwrap_or(0), u32::MAX);
    let mut handles = vec![ptr::null_mut(); len + 64];
    let to = if room.is_some() { handles.as_mut_ptr() } else { ptr::null_mut() };
    let count_to = if wants_count { &raw mut count } else { ptr::null_mut() };
    // SAFETY: the program is alive, the list is NULL or has the room, and the count is NULL or a local.
    unsafe { cl_call!(clCreateKernelsInProgram(program.raw(), len as u32, to, count_to))? };
    let made = handles.into_iter().filter(|handle| !handle.is_null());
    Ok((made.map(|handle| Kernel::own(&program.context, handle)).collect(), wants_count.then_some(count)))
}
