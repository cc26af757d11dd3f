/* Finds the files that VHDL reads as it is elaborated. GHDL itself looks only in the working folder. */
#include "linker/vhdl/entities.h"

#include <unistd.h>

const char *vhdl_find_data(struct vhdl_scope scope, const struct vhdl_file *user, const char *name) {
    if (!strchr(name, '.') || *basename(name) == '.' || *name == '/' || !access(name, F_OK))
        return NULL;
    const char *beside =
        link_format(scope.linker, "%s%s", link_folder_of(scope.linker, user->input->path), name);
    if (!access(beside, F_OK))
        return beside;
    WEFT_EACH(input, scope.design->inputs)
        if (input->kind == LINK_DATA_FILE && !strcmp(basename(input->path), basename(name)) &&
            link_affinity(scope.design, scope.kernel, input->location))
            return input->path;
    return NULL;
}
