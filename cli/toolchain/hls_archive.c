/* Packs the compiler's files into a zip archive. The same files always give the same bytes. */
#include "cli/toolchain/hls_archive.h"

#include "cli/support/command.h"
#include "cli/support/files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <zip.h>

enum {
    ENTRY_TIME = 946684800 /* the start of 2000 */
};

bool hls_archive_is_meant(const char *path) {
    return fnmatch("*.xo", path, FNM_CASEFOLD) == 0;
}

static bool is_archive(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, "PK\3\4");
}

bool hls_archive_has_place(const char *path) {
    return file_may_replace(path, is_archive, "an archive") && file_has_place(path);
}

static bool add_entry(zip_t *archive, const char *name, const char *text) {
    zip_source_t *source = zip_source_buffer(archive, text, strlen(text), false);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_file_set_mtime(archive, index, ENTRY_TIME, 0) == 0;
}

static bool save(zip_source_t *packed, const char *path) {
    zip_stat_t status;
    if (zip_source_stat(packed, &status) != 0 || zip_source_open(packed) != 0)
        return !command_fail("cannot pack %s", path);
    void *data = need_memory(malloc(status.size));
    bool saved = zip_source_read(packed, data, status.size) == (zip_int64_t)status.size
                     ? file_write(path, data, status.size)
                     : !command_fail("cannot pack %s", path);
    zip_source_close(packed);
    free(data);
    return saved;
}

bool hls_archive_write(const char *path, struct weft_reader result) {
    zip_source_t *packed = need_memory(zip_source_buffer_create(NULL, 0, false, NULL));
    zip_t *archive = need_memory(zip_open_from_source(packed, ZIP_TRUNCATE, NULL));
    zip_source_keep(packed);
    const char *report = NULL;
    bool is_whole = true;
    for (uint32_t left = weft_get_word(&result); left && is_whole; left--) {
        const char *name = weft_get_string(&result), *text = weft_get_string(&result);
        is_whole = !result.failed && add_entry(archive, name, text);
        report = report ? report : text;
    }
    is_whole = is_whole && report && zip_close(archive) == 0;
    if (!is_whole)
        zip_discard(archive);
    bool written = is_whole ? save(packed, path) : !command_fail("cannot pack %s", path);
    if (written)
        fputs(report, stdout);
    zip_source_free(packed);
    return written;
}
