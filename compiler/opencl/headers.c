/* Lays out the user's headers and include folders where PoCL can reach them, and maps those paths back. */
#include "compiler/opencl/headers.h"

#include "base/folders.h"
#include "compiler/opencl/pocl.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The folder is nested, so that a header's name may start with a few "../" and stay in the scratch folder. */
#define HEADER_FOLDER "headers/1/2/3/4/"
/* Clang reads only UTF-8. So if any header is in UTF-16 or UTF-32, it first looks in copies of them all. */
#define COPIES_FOLDER "copies"

static void write_headers(const struct weft_build_request *request, const char *scratch) {
    /* In reverse, since the first of two headers with one name counts. */
    for (size_t i = request->header_count; i--;) {
        const struct weft_build_file *header = &request->headers[i];
        if (count_climbs(header->name) > HEADER_DEPTH || header->name[0] == '/' || !header->name[0])
            fail("the header name '%s' must be relative, with at most %d of '../'", header->name,
                 HEADER_DEPTH);
        write_file(format_text("%s/" HEADER_FOLDER "%s", scratch, header->name), header->data, header->bytes);
    }
}

/* PoCL cannot take a path with a space in it, so it is given a symbolic link to each folder. */
static void add_folder(struct list *options, const char *scratch, const char *alias, const char *target) {
    const char *path = format_text("%s/%s", scratch, alias);
    if (symlink(target, path))
        fail("cannot write %s: %s", path, strerror(errno));
    list_add(options, format_text("-I" FROM_POCL "%s", alias));
}

struct list present_headers(const struct weft_build_request *request, const struct includes *includes,
                            const char *scratch) {
    struct list options = {0};
    write_headers(request, scratch);
    list_add(&options, "-I" FROM_POCL HEADER_FOLDER);
    if (includes->has_wide_file)
        WEFT_EACH (file, includes->files)
            write_file(format_text("%s/" COPIES_FOLDER "/%s", scratch, file->name), file->data, file->bytes);
    for (size_t i = 0; i < includes->folders.count; i++) {
        char *folder = realpath(includes->folders.items[i], NULL);
        if (folder && includes->has_wide_file) {
            char *copy = format_text("%s/" COPIES_FOLDER "%s/", scratch, folder);
            weft_make_parents(copy);
            add_folder(&options, scratch, format_text("copy%zu", i), copy);
        }
        if (folder)
            add_folder(&options, scratch, format_text("include%zu", i), folder);
        free(folder);
    }
    return options;
}

char *with_user_paths(char *text, struct list folders) {
    if (!strstr(text, FROM_POCL))
        return text;
    text = replace_all(text, FROM_POCL HEADER_FOLDER, "");
    text = replace_all(text, FROM_POCL "copy", FROM_POCL "include");
    for (size_t i = 0; i < folders.count; i++)
        text = replace_all(text, format_text(FROM_POCL "include%zu/", i),
                           format_text("%s/", (char *)folders.items[i]));
    return text;
}
