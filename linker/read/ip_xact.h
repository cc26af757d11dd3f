/* A packaged IP, as its component.xml describes it for synthesis. */
#ifndef WEFT_LINKER_IP_XACT_H
#define WEFT_LINKER_IP_XACT_H

#include "linker/design/design.h"
#include "linker/support/xml.h"

struct link_component_file {
    const char *name; /* in the archive */
    enum link_input_kind kind;
};

struct link_component {
    const xmlNode *root;
    const char *shown, *folder, *name;
    const char *module;                            /* may be empty */
    WEFT_VECTOR(struct link_component_file) files; /* in the order of their compilation */
    link_strings simulation_files, defines;
};
typedef WEFT_VECTOR(struct link_component) link_components;

/* `name` is the file's in its archive. */
struct link_component link_read_component(struct linker *linker, const char *path, const char *name,
                                          const char *shown);
/* Finds the kernel's component among those of its sub-cores, and gives the kernel that one's top module,
   parameters and macros. `folder` is the component's if the archive says so, and else NULL. */
void link_apply_component(struct linker *linker, struct link_kernel *kernel, link_components components,
                          const char *folder, bool is_only_kernel);

#endif
