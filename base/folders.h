/* Makes and removes folders. */
#ifndef WEFT_FOLDERS_H
#define WEFT_FOLDERS_H

#include <limits.h>
#include <stdbool.h>

/* These try to make the folders above `path`, which they change and restore. */
void weft_make_parents(char *path);
void weft_make_private_parents(char *path);

/* With all that is in it. */
bool weft_remove_folder(const char *path);

#endif
