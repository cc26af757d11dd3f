/* The folder that `weft hls` writes. */
#ifndef WEFT_CLI_HLS_FOLDER_H
#define WEFT_CLI_HLS_FOLDER_H

#include "base/bytes.h"

/* Writes all of the compiler's files or none, removes the modules of an earlier run's other kernels, and
   prints the report. It leaves alone whatever somebody else wrote or edited. Prints why, if it fails. */
bool hls_folder_write(const char *folder, struct weft_reader result);

#endif
