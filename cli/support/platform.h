/* Reaches Weft's devices through the OpenCL API. A function that fails has printed why. */
#ifndef WEFT_CLI_PLATFORM_H
#define WEFT_CLI_PLATFORM_H

#include <jansson.h>
#include <stdbool.h>

/* Makes Weft the only platform of this process and of those that it starts. */
bool platform_select(void);

/* Returns an array with an object for each device, with the keys of `weft list --json`, or NULL. Its strings
   hold the bytes that OpenCL gave, which need not be UTF-8. */
json_t *platform_describe_devices(void);

json_int_t description_number(const json_t *device, const char *key);
const char *description_text(const json_t *device, const char *key);
bool description_is_simulated(const json_t *device);

#endif
