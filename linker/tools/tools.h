/* Runs Verilator and the C++ compiler, and reads what they print. */
#ifndef WEFT_LINKER_TOOLS_H
#define WEFT_LINKER_TOOLS_H

#include "linker/support/workspace.h"

/* Starts a tool in the temporary folder. A model keeps the names of its files, so give it relative ones. */
struct link_process *link_start(struct linker *linker, link_strings command);
/* For a tool that reads the user's relative paths. */
struct link_process *link_start_in_working_folder(struct linker *linker, link_strings command);
/* Returns whether the program succeeded, and gives its messages. Fails the link if it was killed, took too
   long or filled the disk. */
bool link_wait(struct linker *linker, struct link_process *process, const char **output);
/* This and its messages are without the path of the temporary folder. */
char *link_standard_output(struct linker *linker, const struct link_process *process);

/* The start of a command that reads users' RTL as leniently as a vendor's tools do. */
link_strings link_verilator(struct linker *linker);
/* Runs that command as link_wait does, and again with more options where those cure its failure. */
bool link_verilate(struct linker *linker, link_strings command, const char **output);
/* Copies the errors in Verilator's output to the log. */
void link_log_errors(struct linker *linker, const char *output);

#endif
