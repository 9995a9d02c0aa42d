/* A loader with the habits of CUDA's: it adds OCL_ICD_FILENAMES (here a single library) to the drivers of its folder,
 * joins that folder and a file's name with no slash, and knows no OPENCL_VENDOR_PATH. Its own folder is `system/`. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static cl_platform_id platforms[8];
static cl_uint found, looked;

static void add(const char *name) {
    void *library = dlopen(name, RTLD_LAZY);
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = library ? dlsym(library, "clGetPlatformIDs") : NULL;
    if (list && list(1, &platforms[found], NULL) == CL_SUCCESS) found++;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *list, cl_uint *count) {
    if (!looked++) {
        const char *named = getenv("OCL_ICD_FILENAMES"), *folder = getenv("OCL_ICD_VENDORS");
        char text[4096];
        glob_t files = {0};
        if (named) add(named);
        snprintf(text, sizeof text, "%s*.icd", folder ? folder : "system/");
        glob(text, 0, NULL, &files);
        for (size_t i = 0; i < files.gl_pathc; i++)
            if (fscanf(fopen(files.gl_pathv[i], "r"), "%4095s", text) == 1) add(text);
    }
    for (cl_uint i = 0; i < room && i < found; i++) list[i] = platforms[i];
    if (count) *count = found;
    return found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

#define TABLE(handle) (*(cl_icd_dispatch **)(handle))
#define QUERY(function, type) \
    cl_int function(type object, cl_uint name, size_t room, void *value, size_t *size) { \
        return TABLE(object)->function(object, name, room, value, size); \
    }
#define PLAIN(function, type) cl_int function(type object) { return TABLE(object)->function(object); }

QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetDeviceInfo, cl_device_id)
PLAIN(clReleaseContext, cl_context)
PLAIN(clRetainCommandQueue, cl_command_queue)
PLAIN(clReleaseCommandQueue, cl_command_queue)
PLAIN(clFlush, cl_command_queue)
PLAIN(clFinish, cl_command_queue)

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count) {
    return TABLE(platform)->clGetDeviceIDs(platform, type, room, list, count);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code) {
    return TABLE(devices[0])->clCreateContext(properties, count, devices, notify, data, code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_ulong properties, cl_int *code) {
    return TABLE(context)->clCreateCommandQueue(context, device, properties, code);
}
