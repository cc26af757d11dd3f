/* The lines of v++ configurations, taken apart. */
#ifndef WEFT_LINKER_SETTINGS_H
#define WEFT_LINKER_SETTINGS_H

#include "linker/design/design.h"

/* The values of the lines KEY=VALUE with one of these keys, in order. A key counts in any section, and may
   follow its own section's name and a dot. */
link_strings link_settings(struct linker *linker, const struct link_design *design, const char *section,
                           const char *keys);

/* The slot of that name. A kernel's own name will do for its only instance. `user` is for the error. */
size_t link_find_slot(struct linker *linker, const struct link_design *design, const char *name,
                      const char *user);
size_t link_count_instances(const struct link_design *design, size_t kernel);

#endif
