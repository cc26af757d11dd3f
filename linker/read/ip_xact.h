/* A packaged IP, as its component.xml describes it for synthesis. */
#ifndef WEFT_LINKER_IP_XACT_H
#define WEFT_LINKER_IP_XACT_H

#include "linker/design/design.h"
#include "linker/support/xml.h"

struct link_component_file {
    const char *name; /* in the archive, or else its path */
    enum link_input_kind kind;
};

struct link_component {
    const xmlNode *root;
    const char *shown, *folder, *name;
    bool is_loose;                                 /* it lies in no archive */
    const char *module;                            /* may be empty */
    WEFT_VECTOR(struct link_component_file) files; /* in the order of their compilation */
    link_strings simulation_files, defines;
};
typedef WEFT_VECTOR(struct link_component) link_components;

/* `name` is the file's in its archive. */
struct link_component link_read_component(struct linker *linker, const char *path, const char *name,
                                          const char *shown);
struct link_component link_read_loose_component(struct linker *linker, const char *path);
/* The component.xml in that folder, if it is such a folder; or else `path`. */
const char *link_component_path(struct linker *linker, const char *path);
/* The value of the parameter of a register or a bus; "" if it has none of that name. */
const char *link_parameter_of(struct linker *linker, const xmlNode *owner, const char *name);
/* For a loose component that is a kernel by itself. */
const char *link_kernel_name_of(struct linker *linker, const struct link_component *component);
bool link_is_sub_core(struct linker *linker, link_components components, const struct link_component *core);
/* Finds the kernel's component among those of its sub-cores, and gives the kernel that one's top module,
   parameters and macros. `folder` is the component's if the archive says so, and else NULL. Returns the
   component, or NULL. */
const struct link_component *link_apply_component(struct linker *linker, struct link_kernel *kernel,
                                                  link_components components, const char *folder,
                                                  bool is_only_kernel);

/* component_kernel.c: returns the text of a kernel.xml for a loose component. `protocol` may be NULL. */
const char *link_describe_component(struct linker *linker, const struct link_component *component,
                                    const char *name, const char *protocol);

#endif
