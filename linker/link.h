/* The linker: turns RTL kernels into an image. It runs Verilator and a C++ compiler, and caches their
   results. It forks and waits, so it belongs in Weft's own programs and not in a host's. */
#ifndef WEFT_LINK_H
#define WEFT_LINK_H

#include "base/bytes.h"
#include "linker/support/request.h"

/* Appends the image to `image`, and warnings and errors, as lines, to `log`. */
bool weft_link(const struct weft_link_request *request, struct weft_writer *image, struct weft_writer *log);

#endif
