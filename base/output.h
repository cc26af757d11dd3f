/* Opens the files that the settings name, such that two processes never write to the same one. */
#ifndef WEFT_OUTPUT_H
#define WEFT_OUTPUT_H

#include "base/files.h"
#include "base/message.h"

#include <limits.h>

struct weft_output {
    int descriptor;
    bool regular; /* not a pipe or a device */
    char path[PATH_MAX];
};

/* Opens and empties the file, unless it holds other data than an earlier output. `%p` in `pattern` stands for
   the process id; and if another process is writing to run.json, this one gets run.PID.json. */
bool weft_output_open(struct weft_output *output, const char *pattern, weft_recognizer *is_output,
                      struct weft_message *error);

/* The length of `path` without its extension. */
int weft_stem_length(const char *path);

#endif
