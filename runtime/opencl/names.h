/* Gives OpenCL's constants and flags their names, for the log and for the sentences of refusals. */
#ifndef WEFT_API_NAMES_H
#define WEFT_API_NAMES_H

#include "base/message.h"

#include <stdint.h>

/* Groups of flags, by how their names start. */
#define WEFT_DEVICE_TYPES "CL_DEVICE_TYPE_"
#define WEFT_MAP_FLAGS "CL_MAP_"
#define WEFT_MEMORY_FLAGS "CL_MEM_"
#define WEFT_MIGRATION_FLAGS "CL_MIGRATE_"
#define WEFT_QUEUE_FLAGS "CL_QUEUE_"

/* Of an error code, a query, a property or a type. What has no name shows as a number. */
struct weft_message weft_constant_name(int64_t value);
/* As in CL_MEM_READ_ONLY|CL_MEM_USE_HOST_PTR|0x100000. */
struct weft_message weft_flag_names(const char *group, uint64_t flags);

#endif
