/* Links a program's pipelines into a device image. */
#include "linker/link.h"
#include "compiler/hls/hls.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct weft_writer link_pipelines(struct program *program, const char *scratch) {
    struct weft_writer files = write_pipelines(program), image = {0}, log = {0};
    struct weft_reader reader = {files.data, files.bytes, files.failed};
    struct list names = {0};
    /* An image keeps its sources' paths as they were given. */
    if (chdir(scratch))
        fail("cannot enter %s: %s", scratch, strerror(errno));
    for (uint32_t left = weft_get_count(&reader); left; left--) {
        const char *name = weft_get_string(&reader);
        size_t bytes = 0;
        const char *contents = weft_get_blob(&reader, &bytes);
        if (!strcmp(name, REPORT_FILE)) {
            fputs(contents, stderr);
            continue;
        }
        write_file(name, contents, bytes);
        list_add(&names, name);
    }

    /* The client keeps the result, and holds the whole build to its deadline. */
    setenv("TMPDIR", scratch, true);
    setenv("WEFT_CACHE_MB", "0", true);
    setenv("WEFT_COMPILE_SECONDS", "86400", true);
    struct weft_link_request request = {
        .inputs = (const char **)names.items, .input_count = names.count, .quick = true};
    if (!weft_link(&request, &image, &log))
        fail("cannot link the pipelines:\n%s", log.data ? (const char *)log.data : "");
    return image;
}
