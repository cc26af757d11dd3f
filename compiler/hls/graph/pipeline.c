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

void refuse(struct place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = format_arguments(format, arguments);
    va_end(arguments);
    fail("%s:%u: cannot build a pipeline: %s", place.file, place.line, reason);
}

struct place place_of(LLVMValueRef value, struct place fallback) {
    unsigned length = 0, line = LLVMGetDebugLocLine(value);
    const char *file = line ? LLVMGetDebugLocFilename(value, &length) : NULL;
    return file ? (struct place){format_text("%.*s", (int)length, file), line} : fallback;
}

struct place place_of_kernel(LLVMValueRef function) {
    return place_of(function, (struct place){"<source>", 1});
}

/* Clang names a value after its variable or its operation, and the optimiser adds endings. */
const char *plain_name(LLVMValueRef value) {
    const char *name = ir_name(value);
    return isalpha((unsigned char)*name) ? format_text("%.*s", (int)strcspn(name, "."), name) : NULL;
}
