/* A driver with one CPU device, which can make a context and a queue and nothing else. It works under a loader, and
 * in a loader's place. NAME names its platform, and MOOD says how it behaves. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { WELL, IDLE, IDLE_UNLESS_ENABLED, BROKEN, NAMELESS, CRASHING, EMPTY };

static cl_icd_dispatch table;
/* The platform, the device, the context and the queue. A handle of another library's is refused. */
static cl_icd_dispatch *object = &table;
#define SELF ((void *)&object)
#define CHECK(handle) ((void *)(handle) == SELF ? CL_SUCCESS : CL_INVALID_VALUE)

static cl_int answer(const void *bytes, size_t size, size_t room, void *value, size_t *size_ret) {
    if (value && room < size) return CL_INVALID_VALUE;
    if (value) memcpy(value, bytes, size);
    if (size_ret) *size_ret = size;
    return CL_SUCCESS;
}
#define TEXT(text) answer(text, sizeof text, room, value, size_ret)

static cl_int list_self(void *list, cl_uint *count) {
    if (list) *(void **)list = SELF;
    if (count) *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *list, cl_uint *count) {
    if (MOOD == CRASHING) raise(SIGKILL);
    return MOOD == EMPTY ? CL_PLATFORM_NOT_FOUND_KHR : list_self(list, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint name, size_t room, void *value, size_t *size_ret) {
    if (name == CL_PLATFORM_NAME) return TEXT(NAME);
    return name == CL_PLATFORM_EXTENSIONS ? TEXT("cl_khr_icd") : TEXT("OpenCL 1.2 stub");
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count) {
    if (MOOD == BROKEN) return CL_OUT_OF_HOST_MEMORY;
    int idle = MOOD == IDLE || (MOOD == IDLE_UNLESS_ENABLED && !getenv("RUSTICL_ENABLE"));
    return idle || !(type & CL_DEVICE_TYPE_CPU) ? CL_DEVICE_NOT_FOUND : list_self(list, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_uint name, size_t room, void *value, size_t *size_ret) {
    /* Every number is 2, which is also CL_DEVICE_TYPE_CPU, in whatever width is asked for. */
    const cl_ulong two = 2;
    const void *self = SELF;
    if (CHECK(device)) return CL_INVALID_DEVICE;
    switch (name) {
    case CL_DEVICE_NAME: return MOOD == NAMELESS ? CL_OUT_OF_RESOURCES : TEXT("device of " NAME);
    case CL_DEVICE_PLATFORM: return answer(&self, sizeof self, room, value, size_ret);
    case CL_DEVICE_VERSION:
    case CL_DRIVER_VERSION:
    case CL_DEVICE_OPENCL_C_VERSION: return TEXT("OpenCL 1.2 stub");
    default: return answer(&two, room == 4 ? 4 : 8, room, value, size_ret);
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code) {
    *code = CHECK(devices[0]);
    return SELF;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_ulong properties, cl_int *code) {
    *code = CHECK(context);
    return SELF;
}

cl_int clReleaseContext(cl_context context) { return CHECK(context); }
cl_int clRetainCommandQueue(cl_command_queue queue) { return CHECK(queue); }
cl_int clReleaseCommandQueue(cl_command_queue queue) { return CHECK(queue); }
cl_int clFlush(cl_command_queue queue) { return CHECK(queue); }
cl_int clFinish(cl_command_queue queue) { return CHECK(queue); }

void *clGetExtensionFunctionAddress(const char *name) {
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : (void *)clGetPlatformIDs;
}

#define ENTRY(function) .function = function
static cl_icd_dispatch table = {
    ENTRY(clGetPlatformInfo), ENTRY(clGetDeviceIDs), ENTRY(clGetDeviceInfo), ENTRY(clCreateContext),
    ENTRY(clCreateCommandQueue), ENTRY(clReleaseContext), ENTRY(clRetainCommandQueue),
    ENTRY(clReleaseCommandQueue), ENTRY(clFlush), ENTRY(clFinish),
};
