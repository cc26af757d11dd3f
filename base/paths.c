/* Locates the root from the file that this code is linked into. */
#include "base/paths.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static char own_file[PATH_MAX];
static const char *root = ".";

/* At load time, since the loader may have been given a relative path and the program may change folder. */
__attribute__((constructor)) static void find_root(void) {
    Dl_info info;
    struct link_map *map = NULL;
    bool in_library = dladdr1(&root, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0];
    if (realpath(in_library ? map->l_name : "/proc/self/exe", own_file))
        root = dirname(dirname(own_file));
}

char *weft_own_path(const char *relative) {
    char *path = NULL;
    return asprintf(&path, "%s/%s", root, relative) < 0 ? NULL : path;
}
