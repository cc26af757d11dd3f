/* Judges the Tcl scripts that v++ options name. Weft runs none, so it takes only those whose commands change
   no result, or have a build option of Weft's to stand for them. */
#ifndef WEFT_CLI_VPP_SCRIPTS_H
#define WEFT_CLI_VPP_SCRIPTS_H

#include "cli/vitis/stand_in.h"

/* Adds the build options, and exits at any other command that could change what the design does. Returns
   whether it ignored anything. */
bool vpp_read_script(const char *path, word_list *build_options);

enum vpp_verdict {
    VPP_HONOURED,
    VPP_IGNORED,
    VPP_REFUSED,
};

/* One option of `config_interface`, without its dash. `value` is empty if it has none. */
enum vpp_verdict vpp_take_interface_option(const char *name, const char *value, word_list *build_options);

#endif
