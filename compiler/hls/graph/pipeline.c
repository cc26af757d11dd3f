/* The table of operations, and what ties a pipeline to its source: locations, names and refusals. */
#include "compiler/hls/graph/pipeline.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

const struct op_info op_infos[] = {
#define OP(op, class, ...) {__VA_ARGS__, CLASS_##class},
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

/* Prefixes come before the source's name, and the optimiser numbers the parts that it splits off. */
const char *global_name(LLVMValueRef variable) {
    char *rest = format_text("%s", ir_name(variable));
    const char *name = ir_name(variable);
    for (const char *part; (part = strsep(&rest, "."));)
        name = *part && !isdigit((unsigned char)*part) ? part : name;
    return name;
}

static void add_verdict(struct pipeline *pipeline, const struct hint *hint, bool is_honoured,
                        const char *text) {
    if (!hint)
        return;
    struct verdict *verdict = allocate(1, sizeof *verdict);
    *verdict = (struct verdict){hint, is_honoured, text, pipeline->verdicts};
    pipeline->verdicts = verdict;
}

void honour(struct pipeline *pipeline, const struct hint *hint, const char *how) {
    add_verdict(pipeline, hint, true, how);
}

void decline(struct pipeline *pipeline, const struct hint *hint, const char *reason) {
    add_verdict(pipeline, hint, false, reason);
}

/* A circuit's result is in a register, a cycle after its last stage. */
unsigned delay_of(const struct node *node) {
    if (node->op == OP_CALL)
        return ((const struct hyperblock *)first_of(node->callee->hyperblocks))->segments->stages;
    unsigned delay = op_infos[node->op].delay;
    return delay - (class_of(node) == CLASS_LOGIC && delay > 1 && node->operands[0]->width <= 8);
}

bool is_in_process(const struct hyperblock *hyperblock, const struct process *process) {
    const struct process *own = hyperblock->process;
    while (own && own != process)
        own = own->parent;
    return own == process;
}

const char *stream_port(const struct memory *end) {
    return format_text("stream%u", end->index);
}

const struct port_format *stream_format(const struct pipeline *pipeline, unsigned argument) {
    return pipeline->interface ? pipeline->interface->arguments[argument].stream : NULL;
}

int argument_of(const struct memory *end) {
    const struct weft_kernel_info *kernel = end->owner->kernel;
    for (unsigned i = 0; is_stream(end->origin) && i < kernel->argument_count; i++)
        if (stream_format(end->owner, i) && !strcmp(kernel->arguments[i].name, end->name))
            return (int)i;
    return -1;
}

bool is_inner_stream(const struct memory *end) {
    return end->peer && end->owner->interface;
}
