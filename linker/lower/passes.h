/* The passes of link_lower. Each reads the tree of one module, and asks for edits to its text. */
#ifndef WEFT_LINKER_PASSES_H
#define WEFT_LINKER_PASSES_H

#include "linker/lower/lowered.h"
#include "linker/verilog/syntax.h"

struct link_edit {
    const char *start, *end, *replacement;
    size_t order;
};

struct link_lowering {
    struct linker *linker;
    const char *text;
    const struct link_table *refused;
    struct link_lowered result;
    WEFT_VECTOR(struct link_edit) edits;

    struct link_table shared_properties; /* that were left out of packages, and from outside modules */
    struct link_table primitives;        /* user-defined ones, by name */
    struct link_table floating_inputs;   /* for a module's name, the link_names that it compares with z */
    struct link_table interfaces; /* for an interface's name, the link_names whose widths are asked for */
    struct link_table undriven_outputs; /* for a module's name, a link_table of them */
    struct link_table input_defaults;   /* for a module's name, a list of them */
    unsigned made_names;
};

/* edits.c. An edit within another's text has no effect. A replacement is one line. */
void link_replace(struct link_lowering *lowering, const char *start, const char *end,
                  const char *replacement);
void link_leave_out(struct link_lowering *lowering, const struct link_node *node);
/* Adds an item at the end of the module. */
void link_add_item(struct link_lowering *lowering, const struct link_node *unit, const char *item);
const char *link_apply_edits(struct link_lowering *lowering);
/* The tokens between the two, on one line. */
const char *link_one_line(struct link_lowering *lowering, const char *start, const char *end);
struct link_place {
    struct link_name file;
    unsigned long line;
};
struct link_place link_place_of(const struct link_lowering *lowering, const char *position);
const char *link_place_text(const struct link_lowering *lowering, struct link_place place);

/* assertions.c */
void link_drop_assertions(struct link_lowering *lowering, const struct link_node *unit);
/* timing.c */
void link_drop_waits(struct link_lowering *lowering, const struct link_node *unit);
/* holds.c */
void link_lower_holds(struct link_lowering *lowering, const struct link_node *unit);
/* declarations.c */
void link_drop_redeclarations(struct link_lowering *lowering, const struct link_node *unit);
/* floating.c: the first must see every module before the second sees any. */
void link_lower_floating_tests(struct link_lowering *lowering, const struct link_node *unit);
void link_mark_open_inputs(struct link_lowering *lowering, const struct link_node *unit);
/* primitives.c: likewise. */
void link_lower_primitive(struct link_lowering *lowering, const struct link_node *unit);
void link_name_primitives(struct link_lowering *lowering, const struct link_node *unit);
/* widths.c: likewise. */
void link_lower_interface_widths(struct link_lowering *lowering, const struct link_node *unit);
void link_declare_interface_widths(struct link_lowering *lowering, const struct link_node *unit);
/* undriven.c: likewise. */
void link_find_undriven_outputs(struct link_lowering *lowering, const struct link_node *unit);
void link_disconnect_undriven_outputs(struct link_lowering *lowering, const struct link_node *unit);
/* defaults.c: likewise. */
void link_take_input_defaults(struct link_lowering *lowering, const struct link_node *unit);
void link_give_input_defaults(struct link_lowering *lowering, const struct link_node *unit);

#endif
