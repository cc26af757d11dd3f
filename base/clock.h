/* The host's monotonic clock. It is for deadlines and measurements, never for a device's time. */
#ifndef WEFT_HOST_CLOCK_H
#define WEFT_HOST_CLOCK_H

#include <time.h>

static inline double weft_host_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#endif
