/* One case of clverdict: builds kernel.cl, launches it once as case.h says, and checks the results.
 *
 *     cc repro.c -o repro -lOpenCL && ./repro [DEVICE_NUMBER]
 *
 * Exit status: 0 if all is right, 1 if the driver is wrong, 2 if the case could not be started. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct arg {
    enum { END, VALUE, LOCAL, BUFFER } kind;
    size_t bytes, element_bytes;
    const char *what;
    const void *before, *after;
};

#include "case.h"

static cl_int error;

/* Runs a statement that sets `error`. */
#define CHECK(statement) \
    do { \
        statement; \
        if (error != CL_SUCCESS) { \
            printf("WRONG: error %d from %s\n", error, #statement); \
            exit(1); \
        } \
    } while (0)

/* The device with that number; without one, the device that the fault was seen on, or else the first. */
static cl_device_id choose_device(const char *number)
{
    cl_platform_id platforms[16];
    cl_device_id devices[16 * 16];
    cl_uint platform_count = 0, count = 0, chosen = 0;
    clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < 16; i++) {
        cl_uint found = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 16, devices + count, &found);
        count += found < 16 ? found : 16;
    }
    for (cl_uint i = 0; i < count; i++) {
        char name[1024] = "", driver[1024] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        clGetDeviceInfo(devices[i], CL_DRIVER_VERSION, sizeof driver, driver, NULL);
        printf("Device %u: %s, driver %s\n", i, name, driver);
        if (strstr(name, SEEN_ON_DEVICE) && strstr(driver, SEEN_ON_DRIVER))
            chosen = i;
    }
    if ((number && sscanf(number, "%u", &chosen) != 1) || chosen >= count) {
        puts("There is no such OpenCL device.");
        exit(2);
    }
    printf("Using device %u. The case was run on %s, driver %s\n", chosen, SEEN_ON_DEVICE, SEEN_ON_DRIVER);
    return devices[chosen];
}

static cl_program build(cl_context context, cl_device_id device)
{
    FILE *file = fopen("kernel.cl", "rb");
    if (!file) {
        perror("kernel.cl in the current folder");
        exit(2);
    }
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    char *source = calloc(size + 1, 1);
    rewind(file);
    size = fread(source, 1, size, file);
    fclose(file);

    cl_program program;
    CHECK(program = clCreateProgramWithSource(context, 1, (const char **)&source, &size, &error));
    error = clBuildProgram(program, 1, &device, BUILD_OPTIONS, NULL, NULL);
    if (error != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        char *log = calloc(size + 1, 1);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        printf("%s\nWRONG: error %d from clBuildProgram\n", log, error);
        exit(1);
    }
    free(source);
    return program;
}

#ifdef KERNEL
/* Each buffer is a sub-buffer between two guards of this byte, which show a write out of bounds. */
#define GUARD 0x5c

static unsigned long long element(const void *data, size_t bytes, size_t index)
{
    return bytes == 1   ? ((const cl_uchar *)data)[index]
           : bytes == 2 ? ((const cl_ushort *)data)[index]
           : bytes == 4 ? ((const cl_uint *)data)[index]
                        : ((const cl_ulong *)data)[index];
}

/* Prints and counts the wrong elements and guard bytes. */
static size_t compare(const struct arg *arg, const unsigned char *got, size_t guard)
{
    size_t wrong = 0;
    for (size_t i = 0; i < arg->bytes / arg->element_bytes; i++) {
        unsigned long long expected = element(arg->after, arg->element_bytes, i);
        unsigned long long found = element(got + guard, arg->element_bytes, i);
        if (found != expected && wrong++ < 8)
            printf("%s[%zu]: expected %llu (0x%llx), got %llu (0x%llx)\n", arg->what, i, expected, expected, found, found);
    }
    for (size_t i = 0; i < guard; i++)
        if ((got[i] != GUARD || got[guard + arg->bytes + i] != GUARD) && wrong++ < 8)
            printf("%s: a byte %s the buffer was written\n", arg->what, got[i] != GUARD ? "before" : "after");
    return wrong;
}

static size_t launch(cl_context context, cl_device_id device, cl_program program)
{
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint align_bits;
    CHECK(queue = clCreateCommandQueue(context, device, 0, &error));
    CHECK(kernel = clCreateKernel(program, KERNEL, &error));
    CHECK(error = clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof align_bits, &align_bits, NULL));
    size_t guard = align_bits / 8 > 128 ? align_bits / 8 : 128, wrong = 0;

    cl_mem whole[sizeof args / sizeof *args], inner;
    unsigned char *host[sizeof args / sizeof *args];
    for (cl_uint i = 0; args[i].kind != END; i++) {
        if (args[i].kind != BUFFER) {
            CHECK(error = clSetKernelArg(kernel, i, args[i].bytes, args[i].before));
            continue;
        }
        size_t size = args[i].bytes + 2 * guard;
        cl_buffer_region region = {guard, args[i].bytes};
        host[i] = memset(malloc(size), GUARD, size);
        memcpy(host[i] + guard, args[i].before, args[i].bytes);
        CHECK(whole[i] = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, host[i], &error));
        CHECK(inner = clCreateSubBuffer(whole[i], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
        CHECK(error = clSetKernelArg(kernel, i, sizeof inner, &inner));
    }
    CHECK(error = clEnqueueNDRangeKernel(queue, kernel, DIMENSIONS, GLOBAL_OFFSET, GLOBAL_SIZE, LOCAL_SIZE, 0, NULL, NULL));
    for (cl_uint i = 0; args[i].kind != END; i++) {
        if (args[i].kind != BUFFER)
            continue;
        CHECK(error = clEnqueueReadBuffer(queue, whole[i], CL_TRUE, 0, args[i].bytes + 2 * guard, host[i], 0, NULL, NULL));
        wrong += compare(&args[i], host[i], guard);
    }
    CHECK(error = clFinish(queue));
    return wrong;
}
#endif

int main(int argc, char **argv)
{
    setbuf(stdout, NULL);
    printf("%s\n%s\n%s\n", CASE, CLAIM, CLAUSE);
    cl_device_id device = choose_device(argc > 1 ? argv[1] : NULL);
    cl_context context;
    CHECK(context = clCreateContext(NULL, 1, &device, NULL, NULL, &error));
    cl_program program = build(context, device);
#ifdef KERNEL
    size_t wrong = launch(context, device, program);
    if (wrong > 0) {
        printf("WRONG: %zu values\n", wrong);
        return 1;
    }
#endif
    CHECK(error = clReleaseProgram(program));
    puts("RIGHT");
    return 0;
}
