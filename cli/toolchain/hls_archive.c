/* Packs the compiler's files into an .xo archive. */
#include "cli/toolchain/hls_archive.h"

#include "cli/support/command.h"
#include "cli/support/files.h"
#include "linker/pack.h"

#include <fnmatch.h>
#include <stdlib.h>

bool hls_archive_is_meant(const char *path) {
    return fnmatch("*.xo", path, FNM_CASEFOLD) == 0;
}

bool hls_archive_has_place(const char *path) {
    return file_may_replace(path, weft_is_archive, "an archive") && file_has_place(path);
}

bool hls_archive_write(const char *path, struct weft_reader result) {
    WEFT_VECTOR(struct weft_file) files = {0};
    for (uint32_t left = weft_get_word(&result); left && !result.failed; left--) {
        const char *name = weft_get_string(&result), *text = weft_get_string(&result);
        if (!result.failed)
            *APPEND(files) = (struct weft_file){name, text, strlen(text)};
    }
    struct weft_writer archive = {0};
    bool written = false;
    if (result.failed || !files.count || !weft_pack(files.items, files.count, &archive))
        command_fail("cannot pack %s", path);
    else if ((written = file_write(path, archive.data, archive.bytes)))
        fputs(files.items[0].data, stdout); /* the report */
    free(archive.data);
    free(files.items);
    return written;
}
