#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local cl_int error;
static cl_device_id tested_device;
/* What is right for the device that the case ran on may be wrong for one with other claims. */
static int has_other_claims;
#define WRONG_IF_CLAIMS_MATCH (has_other_claims ? UNDECIDED : WRONG)

enum { RIGHT, WRONG, UNDECIDED };
/* Ends the program without the driver's exit handlers, which are not its subject. */
static inline int verdict(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%s", status == RIGHT ? "RIGHT" : status == WRONG ? "WRONG: " : "UNDECIDED: ");
    vprintf(format, arguments);
    va_end(arguments);
    puts("");
    _exit(status);
}

static inline void other_claim(const char *name)
{
    printf("This device differs from that of the case in %s.\n", name);
    has_other_claims = 1;
}

static inline void has_version(const char *seen)
{
    char version[1024] = "";
    clGetDeviceInfo(tested_device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    if (strncmp(version, seen, strlen(seen)) != 0)
        other_claim("CL_DEVICE_VERSION");
}

static inline void has_extensions(const char *seen)
{
    static char listed[1 << 16];
    clGetDeviceInfo(tested_device, CL_DEVICE_EXTENSIONS, sizeof listed, listed, NULL);
    for (char *name = strtok(strdup(seen), " "); name; name = strtok(NULL, " "))
        if (!strstr(listed, name))
            other_claim(name);
}

#define CLAIMS(query, seen) has_claim(query, #query, seen)
static inline void has_claim(cl_device_info query, const char *name, cl_ulong seen)
{
    union { cl_ulong wide; cl_uint narrow; } value = {0};
    size_t size = 0;
    clGetDeviceInfo(tested_device, query, sizeof value, &value, &size);
    if ((size == sizeof value.narrow ? value.narrow : value.wide) != seen)
        other_claim(name);
}

/* Runs a statement that sets `error`, and only prepares the fault. A correct driver may refuse a TRY, but no CHECK. */
#define CHECK(...) (__VA_ARGS__, prepared(1, #__VA_ARGS__))
#define TRY(...) (__VA_ARGS__, prepared(0, #__VA_ARGS__))
static inline void prepared(int must_succeed, const char *statement)
{
    if (error != CL_SUCCESS)
        verdict(must_succeed ? WRONG_IF_CLAIMS_MATCH : UNDECIDED, "error %d from %s, before the case's fault", error,
                statement);
    alarm(DEADLINE);
}

/* What a correct driver does. */
#define EXPECT(...) ((__VA_ARGS__) ? 0 : verdict(WRONG_IF_CLAIMS_MATCH, "expected %s", #__VA_ARGS__))

/* What the driver may choose, and chose when the case ran. The rest of the program depends on it. */
#define ASSUME(...) ((__VA_ARGS__) ? 0 : verdict(UNDECIDED, "the program assumes %s", #__VA_ARGS__))

/* `error` is one of these codes. */
#define EXPECT_ERROR(call, ...) \
    do { \
        const cl_int codes[] = {__VA_ARGS__}; \
        int is_listed = 0; \
        for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) \
            is_listed |= error == codes[i]; \
        if (!is_listed) \
            verdict(WRONG_IF_CLAIMS_MATCH, "%s %d from %s, instead of %s", error ? "error" : "success", error, \
                    call, #__VA_ARGS__); \
    } while (0)

/* A value of `error` that no call gives. */
#define UNWRITTEN CL_INT_MIN

static inline void on_deadline(int number)
{
    const char *words = has_other_claims ? "UNDECIDED: a call did not return\n" : "WRONG: a call did not return\n";
    (void)number;
    (void)!write(STDOUT_FILENO, words, strlen(words));
    _exit(WRONG_IF_CLAIMS_MATCH);
}

/* Begins the program. Gives the device with the number in `argv`, or the one that the case ran on, or the first. */
static inline cl_device_id start(int argc, char **argv)
{
    cl_platform_id platforms[16];
    cl_device_id devices[16 * 16];
    cl_uint platform_count = 0, count = 0, chosen = 0;
    setbuf(stdout, NULL);
    printf("%s\n%s\n%s\n", CASE, CLAIM, CLAUSE);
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
    if ((argc > 1 && sscanf(argv[1], "%u", &chosen) != 1) || chosen >= count)
        verdict(UNDECIDED, "there is no such OpenCL device");
    printf("Using device %u. The case was run on %s, driver %s\n", chosen, SEEN_ON_DEVICE, SEEN_ON_DRIVER);
    tested_device = devices[chosen];
    COMPARE_CLAIMS;
    signal(SIGALRM, on_deadline);
    alarm(DEADLINE);
    return tested_device;
}

static inline cl_platform_id platform_of(cl_device_id device)
{
    cl_platform_id platform;
    TRY(error = clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    return platform;
}

/* The nth other device of the same platform, counted from 1. */
static inline cl_device_id beside(cl_device_id device, cl_uint nth)
{
    cl_device_id devices[16];
    cl_uint count = 0;
    clGetDeviceIDs(platform_of(device), CL_DEVICE_TYPE_ALL, 16, devices, &count);
    for (cl_uint i = 0; i < count && i < 16; i++)
        if (devices[i] != device && --nth == 0)
            return devices[i];
    verdict(UNDECIDED, "the platform has too few devices");
    return NULL;
}

/* Build options for OpenCL C 3.1, which become those for 3.0 on an older device. */
static inline const char *or_3_0(cl_device_id device, const char *options)
{
    char version[1024] = "", *copy = strdup(options), *dialect = strstr(copy, "-cl-std=CL3.1");
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    if (dialect && strcmp(version, "OpenCL 3.1") < 0)
        memcpy(dialect, "-cl-std=CL3.0", strlen("-cl-std=CL3.0"));
    return copy;
}

/* Writes `size` bytes by repeating `data`. */
static inline void *store(void *to, size_t size, const void *data, size_t data_size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)data)[i % data_size];
    return to;
}

/* Page-aligned memory, filled as by `store`. */
static inline void *host_memory(size_t size, const void *data, size_t data_size)
{
    void *start = aligned_alloc(4096, (size / 4096 + 1) * 4096);
    ASSUME(start != NULL);
    return store(start, size, data, data_size);
}

/* `data` has pointers into the `size` bytes that lay at `old` when the case ran. Makes them point into `now`. */
static inline void relocate(void *data, size_t data_size, uintptr_t old, size_t size, char *now)
{
    for (size_t i = 0; i + sizeof old <= data_size; i += sizeof old) {
        uintptr_t word;
        memcpy(&word, (char *)data + i, sizeof word);
        if (word - old <= size)
            memcpy((char *)data + i, &(char *){now + (word - old)}, sizeof word);
    }
}

/* Sets `error` for clSVMAlloc. */
static inline void *allocated(void *start)
{
    error = start ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    return start;
}

/* A file of the current folder, with a 0 after it. */
static inline void *read_file(const char *name)
{
    FILE *file = fopen(name, "rb");
    if (!file)
        verdict(UNDECIDED, "the current folder has no %s", name);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    char *bytes = host_memory(size + 1, "", 1);
    rewind(file);
    ASSUME(fread(bytes, 1, size, file) == size);
    fclose(file);
    return bytes;
}

static inline int holds(const void *got, size_t size, const void *data, size_t data_size)
{
    for (size_t i = 0; i < size; i++)
        if (((const char *)got)[i] != ((const char *)data)[i % data_size])
            return 0;
    return 1;
}

/* The elements of an output: 'u'nsigned, 's'igned or 'f'loating, and their size. */
struct type {
    char kind;
    size_t size;
};
#define UNSIGNED(ty) (struct type){'u', sizeof(ty)}
#define SIGNED(ty) (struct type){'s', sizeof(ty)}
#define FLOATING(ty) (struct type){'f', sizeof(ty)}

static inline void print_element(struct type type, const void *element)
{
    union { cl_uchar u8; cl_ushort u16; cl_uint u32; cl_ulong u64; cl_float f32; cl_double f64; } value;
    memcpy(&value, element, type.size);
    unsigned long long bits = type.size == 1 ? value.u8 : type.size == 2 ? value.u16 : type.size == 4 ? value.u32 : value.u64;
    unsigned spare = 64 - 8 * (unsigned)type.size;
    if (type.kind == 'f' && type.size > 2)
        printf("%.*g", type.size == 4 ? 9 : 17, type.size == 4 ? value.f32 : value.f64);
    else if (type.kind == 's')
        printf("%lld", (long long)(bits << spare) >> spare);
    else
        printf(type.kind == 'f' ? "half" : "%llu", bits);
    printf(" (0x%llx)", bits);
}

static size_t wrong_values;

/* Every `stride`th element from `got` on is the next of `right`, which repeats. The first wrong ones are printed. */
static inline void compare_column(const char *what, struct type type, const void *got, size_t stride, size_t count,
                                  const void *right, size_t right_size)
{
    for (size_t i = 0; i < count; i++) {
        const char *expected = (const char *)right + i * type.size % right_size;
        const char *found = (const char *)got + i * stride * type.size;
        if (memcmp(found, expected, type.size) != 0 && wrong_values++ < 8) {
            printf(count == 1 && strchr(what, '[') ? "%s: expected " : "%s[%zu]: expected ", what, i);
            print_element(type, expected);
            printf(", got ");
            print_element(type, found);
            puts("");
        }
    }
}

static inline void compare(const char *what, struct type type, const void *got, size_t count, const void *right,
                           size_t right_size)
{
    compare_column(what, type, got, 1, count, right, right_size);
}

static size_t sorted_size;

static inline int by_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sorted_size);
}

/* Like `compare_column`, in any order. */
static inline void compare_sorted(const char *what, struct type type, const void *got, size_t stride, size_t count,
                                  const void *right, size_t right_size)
{
    char *found = host_memory(count * type.size, "", 1), *expected = host_memory(count * type.size, right, right_size);
    for (size_t i = 0; i < count; i++)
        memcpy(found + i * type.size, (const char *)got + i * stride * type.size, type.size);
    sorted_size = type.size;
    qsort(found, count, type.size, by_bytes);
    qsort(expected, count, type.size, by_bytes);
    compare(what, type, found, count, expected, count * type.size);
}

/* Ends the program with the verdict of all comparisons. */
static inline int finish(void)
{
    return wrong_values ? verdict(WRONG, "%zu values", wrong_values) : verdict(RIGHT, "");
}

static void *answer;
static size_t answer_size;
#define ANSWER(ty) ((ty *)answer)

/* Room for the next answer. */
static inline void *room(size_t size)
{
    answer_size = (size_t)-1;
    return answer = host_memory(size, "\xa5", 1);
}

static inline void print_answer(struct type type, size_t count)
{
    printf("The answer:");
    for (size_t i = 0; i < count; i++) {
        printf(" ");
        print_element(type, (char *)answer + i * type.size);
    }
    puts("");
}

/* Passes on the code of a build, after printing the log if it has failed. */
static inline cl_int logged(cl_program program, cl_int code)
{
    static char log[1 << 16];
    cl_device_id devices[16];
    if (code != CL_SUCCESS && !clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL)
        && !clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        puts(log);
    return code;
}

struct callback {
    void (*body)(void);
    _Atomic int begun, calls, status;
};

static inline void CL_CALLBACK on_event(cl_event event, cl_int status, void *data)
{
    struct callback *callback = data;
    if (event)
        printf("A callback is given the status %d.\n", status);
    if (callback->begun++ == 0 && callback->body)
        callback->body();
    callback->status = status;
    callback->calls++;
}

static inline void CL_CALLBACK on_memory_destroyed(cl_mem memory, void *data)
{
    (void)memory;
    on_event(NULL, 0, data);
}

static inline void CL_CALLBACK on_context_destroyed(cl_context context, void *data)
{
    (void)context;
    on_event(NULL, 0, data);
}

static inline void CL_CALLBACK on_free(cl_command_queue queue, cl_uint count, void **pointers, void *data)
{
    (void)queue, (void)count, (void)pointers;
    on_event(NULL, 0, data);
}

static inline void sleep_ms(unsigned milliseconds)
{
    alarm(0);
    while (milliseconds--)
        usleep(1000);
    alarm(DEADLINE);
}

/* Gives a callback 10 s to be called. */
static inline void await_callback(struct callback *callback)
{
    for (int i = 0; i < 10000 && callback->calls == 0; i++)
        sleep_ms(1);
}

/* The thread that sets a user event while the main one is in a call that waits for it. */
static struct {
    pthread_t thread;
    cl_event event;
    cl_int status;
    unsigned delay;
    _Atomic int has_begun_to_set;
} setter;

static inline void *run_setter(void *nothing)
{
    sleep_ms(setter.delay);
    setter.has_begun_to_set = 1;
    TRY(error = clSetUserEventStatus(setter.event, setter.status));
    return nothing;
}

static inline void await_setter(void)
{
    if (setter.event)
        pthread_join(setter.thread, NULL);
    setter.event = NULL;
}

static inline void set_after_ms(unsigned delay, cl_event event, cl_int status)
{
    await_setter();
    setter.event = event, setter.status = status, setter.delay = delay, setter.has_begun_to_set = 0;
    ASSUME(pthread_create(&setter.thread, NULL, run_setter, NULL) == 0);
}

static struct native_copy {
    void *from, *to;
    size_t size;
} native_arguments;

static inline void CL_CALLBACK native_copy(void *arguments)
{
    struct native_copy copy;
    memcpy(&copy, arguments, sizeof copy);
    memmove(copy.to, copy.from, copy.size);
}

static inline void *native_copy_of(cl_mem from, cl_mem to, size_t size)
{
    native_arguments = (struct native_copy){from, to, size};
    return &native_arguments;
}

typedef cl_program(CL_API_CALL *clCreateProgramWithILKHR_type)(cl_context, const void *, size_t, cl_int *);
typedef cl_int(CL_API_CALL *clGetKernelSuggestedLocalWorkSizeKHR_type)(cl_command_queue, cl_kernel, cl_uint,
                                                                      const size_t *, const size_t *, size_t *);
typedef cl_int(CL_API_CALL *clGetKernelSubGroupInfoKHR_type)(cl_kernel, cl_device_id, cl_uint, size_t, const void *,
                                                            size_t, void *, size_t *);
typedef cl_command_queue(CL_API_CALL *clCreateCommandQueueWithPropertiesKHR_type)(cl_context, cl_device_id,
                                                                                  const cl_ulong *, cl_int *);
#define EXTENSION(device, name) ((name##_type)extension(device, #name))

static inline void *extension(cl_device_id device, const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform_of(device), name);
    if (!function)
        verdict(UNDECIDED, "the platform has no %s", name);
    return function;
}
