/* The kernels of kernels.cpp. The test calls them as functions too, to learn what the circuits must give. */
#ifndef WEFT_TESTS_CXX_KERNELS_H
#define WEFT_TESTS_CXX_KERNELS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ITEMS = 512
};

struct pair {
    int32_t low;
    float scale;
    int16_t high;
};

struct table {
    uint8_t bytes[21];
};

void language(const uint32_t *in, uint32_t *out, struct pair pair, char letter, struct table table,
              int64_t wide);
void network(const uint32_t *in, uint32_t *out, int count);
void tasks(const uint32_t *in, uint32_t *out, int count);
void faulty(uint32_t *out, int count);

#ifdef __cplusplus
}
#endif

#endif
