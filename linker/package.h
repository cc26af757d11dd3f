/* Makes the .xo archives that the linker takes. Both functions append warnings and errors, as lines, to
 * `log`.
 */
#ifndef WEFT_PACKAGE_H
#define WEFT_PACKAGE_H

#include "base/bytes.h"

/* Only `component` is needed. */
struct weft_package_request {
    const char *component; /* a component.xml, or its folder */
    const char *kernel, *protocol;
    const char *kernel_xml; /* in place of a description from the component's registers */
};

/* Appends the archive, and the kernel.xml that is in it. */
bool weft_package_component(const struct weft_package_request *request, struct weft_writer *archive,
                            struct weft_writer *description, struct weft_writer *log);
/* Runs a packaging script for Vivado, which writes its own files. */
bool weft_package_by_script(const char *script, const char **arguments, size_t count,
                            struct weft_writer *log);

#endif
