/* The platform's data, which runtime/start.c fills in. */
#include "runtime/core/objects/platform.h"

struct _cl_platform_id weft_platform = {.object.kind = WEFT_PLATFORM};
