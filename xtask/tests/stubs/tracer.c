/* A library to preload that wraps only two calls, one made through cl3 and one through our own table. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#define NEXT(function) (fprintf(stderr, "traced " #function "\n"), (__typeof__(&function))dlsym(RTLD_NEXT, #function))

void *clCreateCommandQueue(void *context, void *device, unsigned long long properties, int *code) {
    return NEXT(clCreateCommandQueue)(context, device, properties, code);
}

int clFinish(void *queue) { return NEXT(clFinish)(queue); }
