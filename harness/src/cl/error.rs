//! Errors of OpenCL calls, and the macros that make them.

use std::{ffi::c_void, fmt, panic::Location};

/// The code of a call that the loader does not export.
pub const NOT_EXPORTED: i32 = -2001;
/// The code of a call that did not write its error code.
pub const UNWRITTEN: i32 = i32::MIN;
/// The code of a call that reported success and returned NULL.
pub const NULL_HANDLE: i32 = i32::MIN + 1;
/// The code of a call that reported an error and still returned an object.
pub const HANDLE_AND_ERROR: i32 = i32::MIN + 2;
/// The code of a query whose answer has the wrong size.
pub const WRONG_SIZE: i32 = i32::MIN + 3;
/// The code of an invalid call that was not made, since only a later version of OpenCL must survive it.
pub const WITHHELD: i32 = i32::MIN + 4;
/// The code of a query whose answer is 0, where nothing can work with less than 1.
pub const ZERO: i32 = i32::MIN + 9;

/// A call that did not succeed. Wrappers are `#[track_caller]`, so the line is the test's.
#[derive(Clone, Copy, Debug)]
pub struct ClError {
    pub call: &'static str,
    pub code: i32,
    pub at: &'static Location<'static>,
}

pub type ClResult<T> = Result<T, ClError>;

/// The name of an error code, with its number.
pub fn error_name(code: i32) -> String {
    match code {
        NOT_EXPORTED => "nothing: the OpenCL loader does not export it".into(),
        WITHHELD => "nothing: a driver of this version need not refuse the call, so it was not made".into(),
        UNWRITTEN => "no error code: it left errcode_ret unwritten".into(),
        NULL_HANDLE => "no error, but NULL for the new object or event".into(),
        HANDLE_AND_ERROR => "an error together with an object that is not NULL".into(),
        ZERO => "0 as a limit".into(),
        WRONG_SIZE => "an answer of the wrong size".into(),
        _ => format!("{} ({code})", cl3::error_codes::error_text(code)),
    }
}

impl ClError {
    #[track_caller]
    pub fn new(call: &'static str, code: i32) -> Self {
        Self { call, code, at: Location::caller() }
    }
}

impl fmt::Display for ClError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} returned {} at {}:{}", self.call, error_name(self.code), self.at.file(), self.at.line())
    }
}

impl std::error::Error for ClError {}

/// Turns a status into a result.
#[track_caller]
pub fn status(call: &'static str, code: i32) -> ClResult<()> {
    if code == 0 { Ok(()) } else { Err(ClError::new(call, code)) }
}

/// Judges what a creating call returned: an object and success, or NULL and an error.
#[track_caller]
pub fn created(call: &'static str, object: *mut c_void, code: i32) -> ClResult<*mut c_void> {
    match (object.is_null(), code) {
        (false, 0) => Ok(object),
        (true, 0) => Err(ClError::new(call, NULL_HANDLE)),
        (true, _) | (false, UNWRITTEN) => Err(ClError::new(call, code)),
        (false, _) => Err(ClError::new(call, HANDLE_AND_ERROR)),
    }
}

/// What to pass as `errcode_ret`: `code`, or NULL within [`super::object::without_error_codes`].
pub fn code_place(code: &mut i32) -> *mut i32 {
    if !super::object::ARE_CODES_OMITTED.get() {
        return code;
    }
    *code = 0;
    std::ptr::null_mut()
}

/// Names the call in a result of `cl3` or `opencl3`.
#[track_caller]
pub(super) fn named<T>(call: &'static str, result: Result<T, i32>) -> ClResult<T> {
    match result {
        Ok(value) => Ok(value),
        Err(code) => Err(ClError::new(call, code)),
    }
}

/// Calls an entry point and gives `Ok` of whatever it returns. Needs `unsafe`.
#[macro_export]
macro_rules! cl_raw {
    ($name:ident($($arg:expr),* $(,)?)) => {
        match $crate::cl::table().$name {
            Some(function) => Ok(function($($arg),*)),
            None => Err($crate::cl::ClError::new(stringify!($name), $crate::cl::error::NOT_EXPORTED)),
        }
    };
}

/// Calls an entry point that returns a status, and gives a `ClResult<()>`. Needs `unsafe`.
#[macro_export]
macro_rules! cl_call {
    ($name:ident($($arg:expr),* $(,)?)) => {
        match $crate::cl_raw!($name($($arg),*)) {
            Ok(code) => $crate::cl::error::status(stringify!($name), code),
            Err(error) => Err(error),
        }
    };
}

/// Calls an entry point that returns an object, adding the last argument, `errcode_ret`. Needs `unsafe`.
#[macro_export]
macro_rules! cl_create {
    ($name:ident($($arg:expr),* $(,)?)) => {{
        let mut code = $crate::cl::error::UNWRITTEN;
        match $crate::cl_raw!($name($($arg,)* $crate::cl::error::code_place(&mut code))) {
            Ok(object) => $crate::cl::error::created(stringify!($name), object, code),
            Err(error) => Err(error),
        }
    }};
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ptr;

    #[test]
    fn an_error_has_the_call_its_name_and_the_line() {
        let (error, line) = (status("clFinish", -36).unwrap_err(), line!());
        let expected = format!("clFinish returned CL_INVALID_COMMAND_QUEUE (-36) at {}:{line}", file!());
        assert_eq!(error.to_string(), expected);
    }

    #[test]
    fn an_object_and_its_code_must_agree() {
        let code = |object, code| created("f", object, code).unwrap_err().code;
        assert_eq!(code(ptr::null_mut(), 0), NULL_HANDLE);
        assert_eq!(code(ptr::dangling_mut(), -30), HANDLE_AND_ERROR);
        assert_eq!(code(ptr::dangling_mut(), UNWRITTEN), UNWRITTEN);
    }
}
