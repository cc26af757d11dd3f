/* Links to folders are resolved. A link to a file counts as a file where the link is. */
#include "linker/design/location.h"

#include <stdlib.h>

struct link_location link_locate(struct linker *linker, link_archives archives, const char *path) {
    WEFT_EACH(archive, archives)
        if (link_starts_with(path, archive->folder) && path[strlen(archive->folder)] == '/')
            return (struct link_location){link_format(linker, "%s%s", archive->path,
                                                      link_normalize(linker, path + strlen(archive->folder))),
                                          archive->folder};
    const char *folder = link_folder_of(linker, path);
    char *real = realpath(*folder ? folder : ".", NULL);
    return (struct link_location){
        link_format(linker, "%s/%s", real ? (char *)link_defer(linker, real, free) : folder, basename(path)),
        NULL};
}

size_t link_common_folders(struct link_location a, struct link_location b) {
    size_t count = 0;
    for (size_t i = 0; a.path[i] && a.path[i] == b.path[i]; i++)
        count += a.path[i] == '/';
    return count;
}

bool link_in_same_folder(struct link_location a, struct link_location b) {
    size_t length = (size_t)(basename(a.path) - a.path);
    return length == (size_t)(basename(b.path) - b.path) && !strncmp(a.path, b.path, length);
}
