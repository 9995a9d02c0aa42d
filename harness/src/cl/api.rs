//! The loader's entry points, called with exactly the arguments given.
//!
//! `cl3` always asks for an event, presets error codes and turns NULL into errors of its own. A conformance
//! suite must see what the driver really does, so such calls go through this table.

use anyhow::{Context, Result, bail};
use cl3::ext::cl_icd::cl_icd_dispatch;
use libloading::Library;
use std::{env, sync::OnceLock};

static TABLE: OnceLock<cl_icd_dispatch> = OnceLock::new();

/// Loads OpenCL from where `cl3` will, but refuses a wrong `OPENCL_DYLIB_PATH`, which `cl3` passes over.
fn open_library() -> Result<Library> {
    // SAFETY: loading runs the library's initialisers. It is the user's OpenCL loader, which we exist to run.
    let open = |path: &str| unsafe { Library::new(path) };
    match env::var("OPENCL_DYLIB_PATH") {
        Ok(paths) => {
            paths.split(';').map(open).reduce(Result::or).expect("split gives one part").with_context(|| {
                format!(
                    "OPENCL_DYLIB_PATH={paths} cannot be loaded; name an OpenCL loader there, or unset it"
                )
            })
        }
        Err(_) => open(crate::base::sys::OPENCL_LOADER).context(
            "no OpenCL loader was found; install one with a driver (`cargo xtask run-all --install` does), \
             or name it in OPENCL_DYLIB_PATH",
        ),
    }
}

/// Loads the OpenCL library, once.
pub fn load() -> Result<()> {
    if TABLE.get().is_some() {
        return Ok(());
    }
    let library = open_library()?;
    // SAFETY: every field is an `Option` of a function pointer, for which zero is `None`.
    let mut table: cl_icd_dispatch = unsafe { std::mem::zeroed() };
    macro_rules! look_up {
        ($($name:ident)*) => {$(
            // SAFETY: the field has the C type of the function of its name, and the library is never unloaded.
            table.$name = unsafe { library.get(stringify!($name)).ok().and_then(|symbol| *symbol) };
        )*};
    }
    look_up! {
        clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext
        clCreateContextFromType clRetainContext clReleaseContext clGetContextInfo clRetainCommandQueue
        clReleaseCommandQueue clGetCommandQueueInfo clCreateBuffer clRetainMemObject clReleaseMemObject
        clGetSupportedImageFormats clGetMemObjectInfo clGetImageInfo clRetainSampler clReleaseSampler
        clCreateProgramWithSource clCreateProgramWithBinary clRetainProgram clReleaseProgram clBuildProgram
        clGetProgramInfo clGetProgramBuildInfo clCreateKernel clCreateKernelsInProgram clRetainKernel
        clReleaseKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo clWaitForEvents
        clGetEventInfo clRetainEvent clReleaseEvent clGetEventProfilingInfo clFlush clFinish
        clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueReadImage clEnqueueWriteImage
        clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage clEnqueueMapBuffer
        clEnqueueMapImage clEnqueueUnmapMemObject clEnqueueNDRangeKernel clEnqueueNativeKernel
        clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier clCreateCommandQueue clCreateSampler
        clEnqueueTask clCreateSubBuffer clSetMemObjectDestructorCallback clCreateUserEvent
        clSetUserEventStatus clSetEventCallback clEnqueueReadBufferRect clEnqueueWriteBufferRect
        clEnqueueCopyBufferRect clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage
        clCompileProgram clLinkProgram clGetKernelArgInfo clEnqueueFillBuffer clEnqueueFillImage
        clEnqueueMigrateMemObjects clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList
        clGetExtensionFunctionAddressForPlatform clCreateCommandQueueWithProperties clSVMAlloc clSVMFree
        clCreateSamplerWithProperties clSetKernelArgSVMPointer clSetKernelExecInfo clEnqueueSVMFree
        clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap
        clSetDefaultDeviceCommandQueue clGetDeviceAndHostTimer clGetHostTimer clCreateProgramWithIL
        clCloneKernel clGetKernelSubGroupInfo clEnqueueSVMMigrateMem clSetContextDestructorCallback
        clCreateBufferWithProperties clCreateImageWithProperties
    }
    if table.clGetPlatformIDs.is_none() {
        bail!(
            "the library has no clGetPlatformIDs; make OPENCL_DYLIB_PATH name an OpenCL loader, or unset it"
        );
    }
    std::mem::forget(library);
    TABLE.get_or_init(|| table);
    Ok(())
}

/// The table; see [`cl_raw!`](crate::cl_raw).
pub fn table() -> &'static cl_icd_dispatch {
    TABLE.get().expect("OpenCL is loaded before any object exists")
}
