/* A link's files: its temporary folder, the kit that every region is built from, and reading and writing. */
#ifndef WEFT_LINKER_WORKSPACE_H
#define WEFT_LINKER_WORKSPACE_H

#include "linker/support/strings.h"

/* In the temporary folder. */
#define LINK_KIT "kit"
#define LINK_STAGED "staged"
#define LINK_SOURCE_LIST "weft-sources.sv"
/* The kernels' RTL and the generated module, there and in a card's folder. */
#define LINK_KERNELS_FILE "weft_kernels.sv"
#define LINK_REGION_FILE "weft_region.sv"

/* Gives the link its folder and its tools' process group. Both go when the link ends, or its process dies. */
void link_open_workspace(struct linker *linker);
/* Makes a kit of the installation appear in that folder. The one for regions is there from the start. */
void link_add_kit(struct linker *linker, const char *own_path, const char *name);
/* The path of a file in the temporary folder, or in the kit. */
char *link_path(struct linker *linker, const char *name);
char *link_kit_path(struct linker *linker, const char *name);
/* That of a file of the installation, as weft_own_path gives it. */
const char *link_own_path(struct linker *linker, const char *relative);
/* The name for messages. A file that was unpacked reads as a path into its archive. */
const char *link_shown_path(const struct linker *linker, const char *path);

/* These fail the link unless `path` is a regular file within the limit. The first has WEFT_MOST_FILE_MB. */
struct weft_writer *link_read(struct linker *linker, const char *path);
struct weft_writer *link_read_at_most(struct linker *linker, const char *path, int most_mb);
/* Returns the contents of `path` with line feeds and no byte-order mark, or fails the link if they are not
   text. */
char *link_decode(struct linker *linker, const struct weft_writer *contents, const char *path);
/* Makes the folders above `path` too. */
void link_write(struct linker *linker, const char *path, const void *data, size_t bytes);
/* Writes a text into the temporary folder, and returns its path. */
const char *link_write_text(struct linker *linker, const char *name, const char *text);

#endif
