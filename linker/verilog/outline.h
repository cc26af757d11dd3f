/* What a file offers to others and needs from them, as far as its text shows before preprocessing. */
#ifndef WEFT_LINKER_OUTLINE_H
#define WEFT_LINKER_OUTLINE_H

#include "linker/support/table.h"

struct link_outline {
    link_names includes;         /* as they stand between their quotes in the text, in order */
    link_names modules;          /* that it declares, with packages, interfaces and their like */
    link_names instances;        /* names that stand where a module's or an interface's would */
    link_names packages;         /* that it uses */
    link_names bound;            /* the modules that it binds into */
    link_names defined;          /* macros, and so are the next two */
    link_names expanded, tested; /* by `NAME, and by `ifdef or its like */
    struct link_name guard;      /* the macro that keeps it from being read twice; may be empty */
    struct weft_digest digest;   /* of its tokens */
};

struct link_outline link_outline_of(struct linker *linker, const char *text);

#endif
