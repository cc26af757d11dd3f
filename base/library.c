/* The library goes into a file that has no name, which the dynamic loader opens through /proc. */
#include "base/library.h"

#include "base/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* The dynamic loader knows a library by its path, and may still hold one that had this descriptor. A debugger
   opens that path too, so it cannot go through /proc/self. */
static void *open_by_unused_path(int *descriptor) {
    char process[16] = "";
    if (readlink("/proc/self", process, sizeof process - 1) < 0)
        return NULL;
    for (;;) {
        char path[48];
        snprintf(path, sizeof path, "/proc/%s/fd/%d", process, *descriptor);
        void *namesake = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
        if (!namesake)
            return dlopen(path, RTLD_NOW | RTLD_LOCAL);
        dlclose(namesake);
        int higher = fcntl(*descriptor, F_DUPFD_CLOEXEC, *descriptor + 1);
        if (higher < 0)
            return NULL;
        close(*descriptor);
        *descriptor = higher;
    }
}

const void *weft_library_load(struct weft_library *library, const void *data, size_t bytes,
                              const char *symbol, struct weft_message *cause) {
    library->descriptor = memfd_create("weft-model", MFD_CLOEXEC);
    bool stored = library->descriptor >= 0 && weft_write_all(library->descriptor, data, bytes);
    library->handle = stored ? open_by_unused_path(&library->descriptor) : NULL;
    const void *address = library->handle ? dlsym(library->handle, symbol) : NULL;
    if (!address) {
        const char *text = stored ? dlerror() : NULL;
        weft_fail(cause, "%.300s", text ? text : strerror(errno));
    }
    return address;
}
