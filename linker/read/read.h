/* The first step of a link: reads what describes the kernels, and lists their files without parsing any. */
#ifndef WEFT_LINKER_READ_H
#define WEFT_LINKER_READ_H

#include "linker/design/design.h"

/* inputs.c: takes all that the request names, through the next three. */
void link_read_inputs(struct linker *linker, struct link_design *design);
/* archive.c */
void link_read_archive(struct linker *linker, struct link_design *design, const char *path);
/* kernel_xml.c: messages call the file `shown`. */
void link_read_kernel_xml(struct linker *linker, struct link_design *design, const char *path,
                          const char *shown);
/* kernel_option.c */
void link_declare_kernel(struct linker *linker, struct link_design *design,
                         const struct weft_link_kernel *given);

/* script.c: runs a packaging script, with the request's arguments for one. What the script writes stays in
   the link's folder, unless it `keeps_files`. */
struct link_products {
    link_strings archives, components, cores; /* paths */
};
struct link_products link_run_script(struct linker *linker, const char *path, bool keeps_files);

/* device_image.c: takes the kernels and their connections from an image that is to be linked again. */
void link_read_device_image(struct linker *linker, struct link_design *design,
                            const struct weft_device_image *image);

#endif
