/* A job's files: its temporary folder, the kit that every region is built from, and reading and writing. */
#ifndef WEFT_LINKER_WORKSPACE_H
#define WEFT_LINKER_WORKSPACE_H

#include "linker/support/state.h"

/* In the job's folder. */
#define LINK_KIT "kit"

/* Gives the job its folder and its tools' process group. Both go when the job ends, or its process dies. */
void link_open_workspace(struct link_job *job);
/* The path of a file in the job's folder, or in the kit. */
char *link_path(struct link_job *job, const char *name);
char *link_kit_path(struct link_job *job, const char *name);
/* The name for messages. A file that was unpacked reads as a path into its archive. */
const char *link_shown_path(const struct link_job *job, const char *path);

/* Fails the job unless `path` is a regular file within the limit. */
void link_require_file(struct link_job *job, const char *path, int most_mb);
struct weft_writer *link_read(struct link_job *job, const char *path);
/* As weft_decode_text, but fails the job if the contents of `path` are not text. */
char *link_decode(struct link_job *job, const struct weft_writer *contents, const char *path);
/* Makes the folders above `path` too. */
void link_write(struct link_job *job, const char *path, const void *data, size_t bytes);

#endif
