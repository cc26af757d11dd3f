/* Which modules use which, as far as their names show. */
#ifndef WEFT_LINKER_HIERARCHY_H
#define WEFT_LINKER_HIERARCHY_H

#include "linker/verilog/items.h"

/* The names of `top` and of all that it uses, directly or not. With `with_loose_items`, what the declarations
   outside modules use counts too. */
struct link_table link_reached_from(struct linker *linker, link_items items, struct link_name top,
                                    bool with_loose_items);
/* The module with ports that heads the largest hierarchy in these sources, as Vivado chooses a top; or NULL.
 */
const char *link_root_module(struct linker *linker, link_strings sources);

#endif
