//! Building, compiling and linking with every argument in the test's hands: devices, callbacks and mistakes.

use super::{ClError, ClResult, Context, Device, Program, consts::*, error, list, program::c_string};
use crate::{base::trace::in_callback, cl_call, cl_raw};
use std::{
    ffi::{CString, c_char, c_void},
    ptr,
};

/// An argument that contradicts another. Inputs are the headers of a compilation, or the programs of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildFlaw {
    CountWithoutDevices,
    DevicesWithoutCount,
    DataWithoutCallback,
    CountWithoutInputs,
    InputsWithoutCount,
    HeadersWithoutNames,
}

type Notify = Box<dyn Fn(cl_program) + Send + Sync>;
type Function = unsafe extern "C" fn(cl_program, *mut c_void);

/// The arguments that `clBuildProgram`, `clCompileProgram` and `clLinkProgram` share. By default all are NULL.
#[derive(Default)]
pub struct Build {
    options: Option<CString>,
    devices: Vec<cl_device_id>,
    notify: Option<&'static Notify>,
    flaw: Option<BuildFlaw>,
}

extern "C" fn call_notify(program: cl_program, data: *mut c_void) {
    // SAFETY: this is the pointer that was registered, to a `Notify` that is never freed.
    let body = unsafe { &*data.cast::<Notify>() };
    in_callback(data as usize, None, || body(program));
}

impl Build {
    pub fn with(options: &str) -> Self {
        Self { options: Some(c_string(options)), ..Self::default() }
    }

    pub fn on(self, devices: &[Device]) -> Self {
        Self { devices: devices.iter().map(|device| device.raw()).collect(), ..self }
    }

    /// Adds a callback, which is lent the program and is leaked. Read no binary until it has run.
    pub fn notify(self, context: &Context, callback: impl Fn(&Program) + Send + Sync + 'static) -> Self {
        let context = context.clone();
        let notify: Notify = Box::new(move |handle| Program::lend(&context, handle, &callback));
        Self { notify: Some(Box::leak(Box::new(notify))), ..self }
    }

    pub fn flawed(self, flaw: BuildFlaw) -> Self {
        Self { flaw: Some(flaw), ..self }
    }

    /// The count and the start of a list, unless the flaw is the one that takes either away.
    fn counted<T>(&self, items: &[T], no_count: BuildFlaw, no_list: BuildFlaw) -> (u32, *const T) {
        let count = if self.flaw == Some(no_count) { 0 } else { items.len() as u32 };
        (count, if self.flaw == Some(no_list) { ptr::null() } else { list(items) })
    }

    fn inputs(&self, programs: &[cl_program]) -> (u32, *const cl_program) {
        self.counted(programs, BuildFlaw::InputsWithoutCount, BuildFlaw::CountWithoutInputs)
    }

    fn shared(&self) -> ((u32, *const cl_device_id), *const c_char, Option<Function>, *mut c_void) {
        let devices =
            self.counted(&self.devices, BuildFlaw::DevicesWithoutCount, BuildFlaw::CountWithoutDevices);
        let options = self.options.as_ref().map_or(ptr::null(), |options| options.as_ptr());
        let (function, data) = match self.notify {
            Some(notify) => (Some(call_notify as Function), ptr::from_ref(notify).cast_mut().cast()),
            None if self.flaw == Some(BuildFlaw::DataWithoutCallback) => (None, ptr::dangling_mut()),
            None => (None, ptr::null_mut()),
        };
        (devices, options, function, data)
    }

    /// Calls `clBuildProgram`.
    #[track_caller]
    pub fn build(&self, program: &Program) -> ClResult<()> {
        let (((count, devices), options, function, data), _building) =
            (self.shared(), program.building.read());
        // SAFETY: the list is NULL or has `count` entries, and the function is given the data that it expects.
        unsafe { cl_call!(clBuildProgram(program.raw(), count, devices, options, function, data)) }
    }

    /// Calls `clCompileProgram`, with headers under the names that `#include` finds them by.
    #[track_caller]
    pub fn compile(&self, program: &Program, headers: &[(&str, &Program)]) -> ClResult<()> {
        let (((count, devices), options, function, data), _building) =
            (self.shared(), program.building.read());
        let names = Vec::from_iter(headers.iter().map(|header| c_string(header.0)));
        let names = Vec::from_iter(names.iter().map(|name| name.as_ptr()));
        let names =
            if self.flaw == Some(BuildFlaw::HeadersWithoutNames) { ptr::null() } else { list(&names) };
        let programs = Vec::from_iter(headers.iter().map(|header| header.1.raw()));
        let ((len, inputs), names, raw) = (self.inputs(&programs), names.cast_mut(), program.raw());
        // SAFETY: each list is NULL or as long as its count, and the function is given the data that it expects.
        unsafe {
            cl_call!(clCompileProgram(raw, count, devices, options, len, inputs, names, function, data))
        }
    }

    /// Calls `clLinkProgram`. A link that fails gives a program too, which holds the log.
    #[track_caller]
    pub fn link(&self, context: &Context, inputs: &[&Program]) -> (Option<Program>, ClResult<()>) {
        let ((count, devices), options, function, data) = self.shared();
        let programs = Vec::from_iter(inputs.iter().map(|input| input.raw()));
        let ((len, inputs), raw, mut code) = (self.inputs(&programs), context.raw(), error::UNWRITTEN);
        // SAFETY: each list is NULL or as long as its count, and the function is given the data that it expects.
        let handle = unsafe {
            cl_raw!(clLinkProgram(raw, count, devices, options, len, inputs, function, data, &raw mut code))
        };
        match handle {
            Err(error) => (None, Err(error)),
            Ok(handle) if handle.is_null() => {
                (None, Err(ClError::new("clLinkProgram", if code == 0 { error::NULL_HANDLE } else { code })))
            }
            Ok(handle) => (Some(Program::own(context, handle)), error::status("clLinkProgram", code)),
        }
    }
}
