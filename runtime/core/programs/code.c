/* Loads program binaries. */
#include "runtime/core/programs/code.h"

#include "runtime/core/programs/names.h"
#include "runtime/core/programs/slot_code.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void destroy(void *object) {
    struct weft_code *code = object;
    weft_storage_free(code->text);
    if (code->slots)
        weft_slot_code_free(code);
    else
        weft_binary_free(code->binary);
    free(code->file);
}

static const struct weft_class code_class = {
    .kind = WEFT_CODE, .bytes = sizeof(struct weft_code), .destroy = destroy};

static cl_int parse(cl_context context, struct weft_code *code, const void *file, size_t bytes) {
    const char *problem = NULL;
    code->binary = weft_is_device_image(file, bytes)
                       ? weft_slot_code_parse(context, code, file, bytes, &problem)
                       : weft_binary_parse(file, bytes, &problem);
    if (!code->binary && problem) {
        weft_context_report(context, "cannot load a program binary: %s", problem);
        return CL_INVALID_BINARY;
    }
    code->file = weft_duplicate(file, bytes);
    code->file_bytes = bytes;
    if (!code->binary || !code->file)
        return CL_OUT_OF_HOST_MEMORY;
    if (code->slots || !weft_code_is_executable(code))
        return CL_SUCCESS;
    /* A kernel can read its program to the end of the last line. */
    code->text = weft_storage_create(context, roundup(code->binary->text_bytes, WEFT_LIMIT_LINE_BYTES));
    if (!code->text || !weft_storage_copy_in(code->text, code->binary->text, code->binary->text_bytes))
        return CL_OUT_OF_HOST_MEMORY;
    code->text->keeps_host = true;
    return CL_SUCCESS;
}

cl_int weft_code_load(cl_context context, const void *file, size_t bytes, struct weft_code **code) {
    struct weft_code *loaded = weft_object_create(&code_class);
    *code = NULL;
    if (!loaded)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status = parse(context, loaded, file, bytes);
    if (!status)
        *code = weft_hold(loaded);
    weft_discard(loaded);
    return status;
}

bool weft_code_is_executable(const struct weft_code *code) {
    return code && code->binary->kind == WEFT_BINARY_EXECUTABLE;
}

const struct weft_kernel_info *weft_code_find_kernel(const struct weft_code *code, const char *name) {
    return weft_kernel_named(code->binary, (struct weft_name){name, strlen(name)});
}
