//! The loader's entry points, called with exactly the arguments given.
//!
//! `cl3` always asks for an event, presets error codes and turns NULL into errors of its own. A conformance
//! suite must see what the driver really does, so such calls go through this table.

use crate::base::lock;
use anyhow::{Result, bail};
use cl3::ext::cl_icd::cl_icd_dispatch;
use std::sync::{Mutex, OnceLock};

static TABLE: OnceLock<cl_icd_dispatch> = OnceLock::new();

/// Loads the OpenCL library, once.
pub fn load() -> Result<()> {
    static LOADING: Mutex<()> = Mutex::new(());
    let _alone = lock(&LOADING);
    if TABLE.get().is_some() {
        return Ok(());
    }
    // SAFETY: every field is an `Option` of a function pointer, for which zero is `None`.
    let mut table: cl_icd_dispatch = unsafe { std::mem::zeroed() };
    macro_rules! look_up {
        ($($name:ident)*) => {
            let library = super::library::opencl(&[$(stringify!($name)),*])?;
            $(
                // SAFETY: the field has the C type of the function of its name, and the library is never unloaded.
                table.$name = unsafe { library.get(stringify!($name)).ok().and_then(|symbol| *symbol) };
            )*
        };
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
    TABLE.get_or_init(|| table);
    Ok(())
}

/// The table; see [`cl_raw!`](crate::cl_raw).
pub fn table() -> &'static cl_icd_dispatch {
    TABLE.get().expect("OpenCL is loaded before any object exists")
}
