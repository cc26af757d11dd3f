/* Makes an empty file for each export, and knows it again by its inode. */
#include "runtime/core/memory/exports.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct export {
    struct weft_buffer_link target;
    dev_t device;
    ino_t inode;
    struct export *next;
};

static struct export *exports;

/* Takes one whose buffer is gone, if there is any. */
static struct export *make_room(void) {
    struct export *export = exports;
    while (export && export->target.buffer)
        export = export->next;
    if (!export && (export = calloc(1, sizeof *export))) {
        export->next = exports;
        exports = export;
    }
    return export;
}

cl_int weft_buffer_export(cl_mem buffer, int *descriptor) {
    struct export *export = make_room();
    if (!export)
        return WEFT_NO_MEMORY("the record of an export");
    struct stat status;
    *descriptor = memfd_create("weft-buffer", MFD_CLOEXEC);
    WEFT_REFUSE_IF(*descriptor < 0 || fstat(*descriptor, &status) != 0, CL_OUT_OF_RESOURCES,
                   "cannot make a file descriptor: %s", strerror(errno));
    export->device = status.st_dev;
    export->inode = status.st_ino;
    weft_buffer_link_set(&export->target, buffer);
    return CL_SUCCESS;
}

cl_int weft_buffer_find_export(int descriptor, cl_mem *buffer) {
    struct stat status;
    struct export *export = fstat(descriptor, &status) == 0 ? exports : NULL;
    while (export && (export->device != status.st_dev || export->inode != status.st_ino))
        export = export->next;
    WEFT_REFUSE_IF(!export || !export->target.buffer, CL_INVALID_VALUE,
                   "file descriptor %d stands for no live buffer that this process has exported", descriptor);
    *buffer = export->target.buffer;
    return CL_SUCCESS;
}
