/* The inputs of a link that are not Verilog: VHDL, the C of DPI models, and waivers for --lint. */
#ifndef WEFT_LINKER_EXTRAS_H
#define WEFT_LINKER_EXTRAS_H

#include "linker/design/location.h"

#define LINK_MODEL_EXTENSIONS ".c .cc .cpp .cxx"

struct link_vhdl_input {
    const char *path;
    const char *library; /* NULL unless a package or a file list names it */
    struct link_location location;
};

struct link_extras {
    WEFT_VECTOR(struct link_vhdl_input) vhdl;
    struct link_vhdl *translator; /* NULL until a kernel needs VHDL */
    link_strings models, model_options, waivers;
    link_strings library_folders, library_extensions; /* -y and +libext+ */
};

#endif
