/* What a model has besides its RTL: the C of DPI functions, and counters for coverage. */
#ifndef WEFT_LINKER_MODEL_EXTRAS_H
#define WEFT_LINKER_MODEL_EXTRAS_H

#include "linker/write/write.h"

/* The folder of the models' files, in the temporary one. */
#define LINK_MODELS "dpi"

/* model_extras.c: puts the models' files into the image, so that it can be linked again. They count in its
   id. */
void link_keep_extras(struct linker *linker, const struct link_design *design, struct link_circuit *circuit,
                      struct weft_device_image *image);

struct link_model_extras {
    bool covers;
    const char *waivers;
    link_strings sources, compiler_flags, linker_flags; /* all that they name is in the temporary folder */
};
/* Takes them out of the image again, and adds them to the cache's key. */
struct link_model_extras link_open_extras(struct linker *linker, const struct weft_device_image *image,
                                          struct weft_writer *key);
/* These must come before the sources. */
void link_add_coverage_options(struct linker *linker, const struct link_model_extras *extras,
                               link_strings *command);
/* The kernels' RTL, as Verilator is to read it. */
const char *link_mark_coverage(struct linker *linker, const struct link_model_extras *extras,
                               const char *rtl);
/* Writes what the shim must know of them. */
void link_describe_extras(struct linker *linker, const struct link_model_extras *extras);

/* dpi.c: runs the `command` that links the model's library, with the models' objects. Returns warnings. */
const char *link_library_with_models(struct linker *linker, const struct link_model_extras *extras,
                                     link_strings command);

#endif
