/* As much of VHDL's syntax as it takes to find the files of an entity, and to set its generics. */
#ifndef WEFT_LINKER_VHDL_ENTITIES_H
#define WEFT_LINKER_VHDL_ENTITIES_H

#include "linker/design/design.h"
#include "linker/support/names.h"
#include "linker/vhdl/netlist.h"

struct vhdl_token {
    struct link_name text;   /* as it is written */
    struct link_name folded; /* in lower case */
    unsigned line;
};

/* From `first` up to `end`, by their places in a file's tokens. */
struct vhdl_span {
    size_t first, end;
};

struct vhdl_file {
    const struct link_vhdl_input *input;
    const char *text, *shown;
    WEFT_VECTOR(struct vhdl_token) tokens;
    WEFT_VECTOR(struct vhdl_unit *) units;
};
typedef WEFT_VECTOR(const struct vhdl_file *) vhdl_files;

struct vhdl_unit {
    const struct vhdl_file *file;
    size_t name; /* its token; an architecture goes by its entity's name */
    bool is_entity;
    bool is_body; /* an architecture, or a package's body */
};
typedef WEFT_VECTOR(const struct vhdl_unit *) vhdl_units;

/* What the linker knows of a design's VHDL. */
struct link_vhdl {
    WEFT_VECTOR(struct vhdl_file *) files;
    struct link_table units;     /* a vhdl_units for each folded name */
    struct link_table libraries; /* that files name, but for those that GHDL has */
    struct link_table entities;  /* supply.c's */
};

/* lexer.c */
void vhdl_cut_tokens(struct linker *linker, struct vhdl_file *file);
/* Whether the token is there, and is one of these words or signs. */
bool vhdl_is(const struct vhdl_file *file, size_t token, const char *words);
bool vhdl_is_name(const struct vhdl_file *file, size_t token);
/* The first token from `first` on that is one of `words` and lies in no brackets, or a bracket that closes.
 */
size_t vhdl_find(const struct vhdl_file *file, size_t first, const char *words);
const char *vhdl_text_of(struct linker *linker, const struct vhdl_file *file, size_t token);
struct link_name vhdl_fold(struct linker *linker, struct link_name name);

/* units.c: reads the files on the first call. */
struct link_vhdl *vhdl_of(struct linker *linker, struct link_design *design);
struct vhdl_scope {
    struct linker *linker;
    struct link_design *design;
    const struct link_kernel *kernel;
};
/* The unit that `user`, which may be NULL, means by a folded name; NULL if there is none. */
const struct vhdl_unit *vhdl_find_unit(struct vhdl_scope scope, const struct vhdl_file *user,
                                       struct link_name library, struct link_name name);
const struct vhdl_unit *vhdl_find_entity(struct vhdl_scope scope, struct link_name name);
/* The unit that the file names at that token, as LIBRARY.NAME, as a component or as its body's own. */
const struct vhdl_unit *vhdl_unit_at(struct vhdl_scope scope, const struct vhdl_file *file, size_t token);
bool vhdl_is_library(const struct link_vhdl *vhdl, const struct vhdl_file *file, size_t token);
/* The unit's file, and all that that needs. */
vhdl_files vhdl_files_for(struct vhdl_scope scope, const struct vhdl_unit *top);

/* A generic or a port. */
struct vhdl_member {
    const char *name;
    struct vhdl_span whole;         /* of its declaration, which may have other names too */
    struct vhdl_span type, initial; /* the second may be empty */
    bool is_output;
};
typedef WEFT_VECTOR(struct vhdl_member) vhdl_members;

enum vhdl_type_kind {
    VHDL_INTEGER,
    VHDL_ENUMERATION,
    VHDL_LOGIC,
    VHDL_VECTOR,
    VHDL_REAL,
    VHDL_STRING,
    VHDL_OTHER,
};

/* generics.c: `keyword` is "generic" or "port". */
vhdl_members vhdl_members_of(struct linker *linker, const struct vhdl_unit *entity, const char *keyword);
enum vhdl_type_kind vhdl_kind_of(vhdl_files files, const struct vhdl_file *file, struct vhdl_span type);

/* A parameter's value, as Verilog has it. */
struct vhdl_value {
    const char *text; /* binary digits; but for a real or a string, itself. NULL keeps the default. */
    bool is_negative;
};
/* A file's tokens, any of which may be replaced. */
struct vhdl_copy {
    const struct vhdl_file *file;
    const char **replacements; /* one for each token; NULL keeps it */
};
void vhdl_set_generics(struct vhdl_scope scope, vhdl_files files, struct vhdl_copy copy,
                       vhdl_members generics, const struct vhdl_value *values);

/* staging.c: writes the files, all for one library, with those values as the generics' defaults. Returns the
   words that tell GHDL of them and of the entity. */
link_strings vhdl_stage(struct vhdl_scope scope, const struct vhdl_unit *entity, vhdl_files files,
                        vhdl_members generics, const struct vhdl_value *values);
/* Puts the users' paths in place of the staged ones. */
char *vhdl_restore_names(struct linker *linker, vhdl_files files, const char *text);

/* data_files.c: the path of the file that `user` means by a string, if that is not in the working folder; or
 * else NULL. */
const char *vhdl_find_data(struct vhdl_scope scope, const struct vhdl_file *user, const char *name);

/* repairs.c */
void vhdl_repair(struct linker *linker, vhdl_modules modules, vhdl_files files, const struct vhdl_unit *top);

/* ghdl.c */
vhdl_modules vhdl_synthesize(struct linker *linker, const char *entity, vhdl_files files,
                             link_strings staged);

#endif
