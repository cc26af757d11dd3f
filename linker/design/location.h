/* Where a file lies, in one form for any spelling of its path. */
#ifndef WEFT_LINKER_LOCATION_H
#define WEFT_LINKER_LOCATION_H

#include "linker/support/strings.h"

struct link_location {
    const char *path;    /* absolute; an archive is like a folder in it */
    const char *archive; /* the folder that the file was unpacked into, or NULL */
};

struct link_archive {
    const char *folder; /* that it was unpacked into */
    const char *path;   /* of its own location */
};
typedef WEFT_VECTOR(struct link_archive) link_archives;

struct link_location link_locate(struct linker *linker, link_archives archives, const char *path);
/* How many folders the two paths share, from the root on. */
size_t link_common_folders(struct link_location a, struct link_location b);
bool link_in_same_folder(struct link_location a, struct link_location b);

#endif
