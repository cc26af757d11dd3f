/* Writes the zip archives that .xo files are. The same files always give the same bytes. */
#ifndef WEFT_PACK_H
#define WEFT_PACK_H

#include "base/files.h"

bool weft_is_archive(const void *head, size_t bytes);
/* Appends the archive to `out`, or returns false. Of files with one path, the last counts. */
bool weft_pack(const struct weft_file *files, size_t count, struct weft_writer *out);

#endif
