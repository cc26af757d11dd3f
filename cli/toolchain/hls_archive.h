/* The Vitis archive that `weft hls` writes. */
#ifndef WEFT_CLI_HLS_ARCHIVE_H
#define WEFT_CLI_HLS_ARCHIVE_H

#include "base/bytes.h"

/* Whether the path names an archive rather than a folder. */
bool hls_archive_is_meant(const char *path);
/* Fails, and prints why, if writing would destroy anything but an earlier archive. */
bool hls_archive_has_place(const char *path);
/* Packs the compiler's files, and prints the report. Prints why, if it fails. */
bool hls_archive_write(const char *path, struct weft_reader result);

#endif
