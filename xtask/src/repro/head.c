/* cc repro.c -o repro -pthread -lOpenCL && ./repro [DEVICE_NUMBER]
 * Exit status: 0 if all is right, 1 if the driver is wrong, 2 if the program cannot tell. */
#include "case.h"

