/* The inputs of a link that are not Verilog: VHDL, the C of DPI models, waivers and libraries. */
#ifndef WEFT_LINKER_EXTRAS_H
#define WEFT_LINKER_EXTRAS_H

#include "linker/design/location.h"
#include "linker/support/table.h"

#define LINK_MODEL_EXTENSIONS ".c .cc .cpp .cxx"

struct link_vhdl_input {
    const char *path;
    const char *library; /* NULL unless a package or a file list names it */
    struct link_location location;
};

struct link_extras {
    WEFT_VECTOR(struct link_vhdl_input) vhdl;
    struct link_vhdl *translator;     /* NULL until a kernel needs VHDL */
    struct link_table vhdl_libraries; /* that file lists give, by the files' paths */

    link_strings models, model_headers; /* paths */
    link_strings compiler_flags, linker_flags;

    link_strings waivers;             /* paths */
    const char *top;                  /* that a file list names, or NULL */
    bool keeps_waivers;               /* in comments, while the sources are read for --lint */
    bool is_checked;                  /* --lint and -G have been seen to */
    struct link_table parameters_set; /* the values of -G that a module has taken */

    link_strings library_folders, library_files, library_extensions; /* -y, -v and +libext+ */
    struct link_table library_sources; /* that came from those, by their names in messages */
};

#endif
