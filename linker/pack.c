/* Has libzip build the archive in memory. */
#include "linker/pack.h"

#include <zip.h>

enum {
    ENTRY_TIME = 946684800 /* the start of 2000 */
};

bool weft_is_archive(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, "PK\3\4");
}

static bool add_entry(zip_t *archive, const struct weft_file *file) {
    zip_source_t *source = zip_source_buffer(archive, file->data, file->bytes, false);
    zip_int64_t index = source ? zip_file_add(archive, file->path, source, ZIP_FL_OVERWRITE) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_file_set_mtime(archive, index, ENTRY_TIME, 0) == 0;
}

static bool copy_out(zip_source_t *packed, struct weft_writer *out) {
    if (zip_source_open(packed) != 0)
        return false;
    char block[BUFSIZ];
    zip_int64_t bytes = 0;
    while ((bytes = zip_source_read(packed, block, sizeof block)) > 0)
        weft_put_raw(out, block, (size_t)bytes);
    zip_source_close(packed);
    return !bytes && !out->failed;
}

bool weft_pack(const struct weft_file *files, size_t count, struct weft_writer *out) {
    zip_source_t *packed = zip_source_buffer_create(NULL, 0, false, NULL);
    zip_t *archive = packed ? zip_open_from_source(packed, ZIP_TRUNCATE, NULL) : NULL;
    bool is_whole = archive;
    if (archive)
        zip_source_keep(packed);
    for (size_t i = 0; i < count && is_whole; i++)
        is_whole = add_entry(archive, &files[i]);
    is_whole = is_whole && zip_close(archive) == 0;
    if (!is_whole)
        zip_discard(archive);
    is_whole = is_whole && copy_out(packed, out);
    zip_source_free(packed);
    return is_whole;
}
