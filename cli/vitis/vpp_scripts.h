/* Judges the Tcl scripts that v++ options name. Weft runs none, so it takes only those that change no result.
 */
#ifndef WEFT_CLI_VPP_SCRIPTS_H
#define WEFT_CLI_VPP_SCRIPTS_H

#include <stdbool.h>

/* Exits at a command that could change what the design does. Returns whether the script asks for a memory
   port for each pointer. */
bool vpp_check_script(const char *path);

#endif
