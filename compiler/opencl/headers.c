/* Lays out the user's headers and include folders where PoCL can reach them, and maps those paths back. */
#include "compiler/opencl/headers.h"

#include "compiler/opencl/pocl.h"
#include "compiler/opencl/prelude.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The folder is nested, so that a header's name may start with a few "../" and stay in the scratch folder. */
#define HEADER_FOLDER "headers/1/2/3/4/"

int count_climbs(const char *name) {
    int climbs = 0;
    for (const char *dots = name; (dots = strstr(dots, "../")); dots++)
        climbs++;
    return climbs;
}

struct list include_path(const struct weft_build_request *request, const struct options *options) {
    struct list folders = {0};
    if (strchr(request->inputs->name, '/'))
        list_add(&folders, dirname(format_text("%s", request->inputs->name)));
    for (size_t i = 0; i < options->include_folders.count; i++)
        list_add(&folders, options->include_folders.items[i]);
    list_add(&folders, ".");
    return folders;
}

static void write_headers(const struct weft_build_request *request, const char *scratch) {
    /* In reverse, since the first of two headers with one name counts. */
    for (size_t i = request->header_count; i--;) {
        const struct weft_build_file *header = &request->headers[i];
        if (count_climbs(header->name) > HEADER_DEPTH || header->name[0] == '/' || !header->name[0])
            fail("the header name '%s' must be relative, with at most %d of '../'", header->name,
                 HEADER_DEPTH);
        struct weft_writer text = {0};
        put_source(&text, header->data, header->bytes);
        write_file(format_text("%s/" HEADER_FOLDER "%s", scratch, header->name), text.data, text.bytes);
    }
}

/* PoCL cannot take a path with a space in it, so it is given a symbolic link to each folder. */
static void put_folders(struct weft_writer *pocl_options, struct list folders, const char *scratch) {
    for (size_t i = 0; i < folders.count; i++) {
        char *target = realpath(folders.items[i], NULL), *alias = format_text("%s/include%zu", scratch, i);
        if (target && symlink(target, alias))
            fail("cannot write %s: %s", alias, strerror(errno));
        append_text(pocl_options, " -I" FROM_POCL "include%zu", i);
        free(target);
    }
}

const char *present_headers(const struct weft_build_request *request, struct list folders,
                            const char *scratch) {
    struct weft_writer pocl_options = {0};
    write_headers(request, scratch);
    append_text(&pocl_options, " -I" FROM_POCL HEADER_FOLDER);
    put_folders(&pocl_options, folders, scratch);
    return (const char *)pocl_options.data;
}

char *with_user_paths(char *text, struct list folders) {
    if (!strstr(text, FROM_POCL))
        return text;
    text = replace_all(text, FROM_POCL HEADER_FOLDER, "");
    for (size_t i = 0; i < folders.count; i++)
        text = replace_all(text, format_text(FROM_POCL "include%zu/", i),
                           format_text("%s/", (char *)folders.items[i]));
    return text;
}
