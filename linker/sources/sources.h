/* Finds out which files each kernel needs, and makes one preprocessed text of them. */
#ifndef WEFT_LINKER_SOURCES_H
#define WEFT_LINKER_SOURCES_H

#include "linker/design/design.h"

/* search.c: finds the header or the data file that a kernel means by a name. */
struct link_match {
    const char *path;        /* NULL if there is none */
    const char *alternative; /* another that is as likely to be meant, or NULL */
    bool is_foreign;         /* it is nearer to another kernel */
    bool is_explicit;        /* it does not merely lie beside another source */
};
/* `user` is the file that has the name, and may be NULL. */
struct link_match link_find_file(struct linker *linker, const struct link_design *design,
                                 const struct link_kernel *kernel, const struct link_source *user,
                                 const char *name, bool is_data);

/* staging.c: reads each source and header once, and copies a kernel's into LINK_STAGED. */
const struct link_source *link_load_source(struct linker *linker, struct link_design *design,
                                           const char *path);
/* The file, and then all that it includes, directly or not. */
link_sources link_with_headers(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                               const struct link_source *source);
void link_stage_sources(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                        bool for_synthesis);
/* Puts the users' paths in place of the staged ones. */
char *link_restore_names(struct linker *linker, const struct link_design *design, const char *text);

/* comments.c: whether the text has code between translate_off and translate_on. */
bool link_hides_from_synthesis(const char *text);
/* Blanks the comments that Verilator would misread; and that code too, if it is to be `as_synthesized`. */
void link_blank_comments(char *text, bool as_synthesized, bool keeps_waivers);

/* excuses.c: after an error in `source`, changes the kernel's `leniency`. Returns false if that cannot help.
 */
bool link_excuse_source(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                        const struct link_source *source, const char *error);

/* libraries.c: adds the files of -y and -v that the sources need to the inputs. */
void link_search_libraries(struct linker *linker, struct link_design *design);

/* selection.c: gives each kernel its `files`. */
void link_select_sources(struct linker *linker, struct link_design *design);
/* Adds the files whose use only a compiler could see. Returns false if there are none. */
bool link_widen_selection(struct link_kernel *kernel);

/* parameters.c */
const char *link_set_parameters(struct linker *linker, struct link_design *design,
                                const struct link_kernel *kernel, const char *text);
/* Fails the link if no module has taken one of the values of -G. */
void link_check_parameters(struct linker *linker, const struct link_design *design);
/* duplicates.c: returns the text with one copy of each module; or NULL, and why, if two files disagree. */
const char *link_drop_duplicates(struct linker *linker, const struct link_design *design,
                                 const struct link_kernel *kernel, const char *text, const char **conflict);
/* preprocess.c: returns NULL, with Verilator's messages, if that fails. */
const char *link_preprocess(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                            bool for_synthesis, const char **errors);

#endif
