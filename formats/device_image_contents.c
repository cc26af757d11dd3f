/* What the linker and the migration of old images both read from an image's sources. */
#include "formats/device_image_contents.h"

#include <string.h>

/* Every pipeline has this control port, and a module's text starts a line. */
bool weft_is_pipeline_module(const char *rtl, const char *module) {
    static const char mark[] = "\nmodule ", control[] = " weft_hls_control ";
    for (const char *name = rtl; (name = strstr(name, mark));) {
        name += strlen(mark);
        size_t length = strcspn(name, " \n(;");
        if (length != strlen(module) || strncmp(name, module, length) != 0)
            continue;
        const char *end = strstr(name, "\nendmodule");
        return end && memmem(name, (size_t)(end - name), control, strlen(control));
    }
    return false;
}
