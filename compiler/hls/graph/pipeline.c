/* The table of operations, and what ties a pipeline to its source: locations, names and refusals. */
#include "compiler/hls/graph/pipeline.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

const struct op_info op_infos[] = {
#define OP(op, class, ...) {CLASS_##class, __VA_ARGS__},
#include "compiler/hls/graph/operations.def"
#undef OP
};

void refuse(struct location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = format_arguments(format, arguments);
    va_end(arguments);
    fail("%s:%u: cannot build a pipeline: %s", location.file, location.line, reason);
}

struct location location_of(LLVMValueRef value, struct location fallback) {
    unsigned length = 0, line = LLVMGetDebugLocLine(value);
    const char *file = line ? LLVMGetDebugLocFilename(value, &length) : NULL;
    return file ? (struct location){format_text("%.*s", (int)length, file), line} : fallback;
}

struct location location_of_kernel(LLVMValueRef function) {
    return location_of(function, (struct location){"<source>", 1});
}

/* Clang names a value after its variable or its operation, and the optimiser adds endings. */
const char *variable_name(LLVMValueRef value) {
    const char *name = ir_name(value);
    return isalpha((unsigned char)*name) ? format_text("%.*s", (int)strcspn(name, "."), name) : NULL;
}
