/* Runs Verilator and the C++ compiler, and reads what they print. */
#ifndef WEFT_LINKER_TOOLS_H
#define WEFT_LINKER_TOOLS_H

#include "linker/support/workspace.h"

/* Starts a tool in the job's folder. A model keeps the names of its files, so give it relative ones. */
struct link_process *link_start(struct link_job *job, link_words command);
/* For a tool that reads the user's relative paths. */
struct link_process *link_start_in_working_folder(struct link_job *job, link_words command);
/* Returns whether the program succeeded, and gives its messages. Fails the job if it was killed, took too
   long or filled the disk. */
bool link_wait(struct link_job *job, struct link_process *process, const char **output);
/* Its standard output. This and its messages are without the path of the job's folder. */
struct weft_writer *link_product(struct link_job *job, const struct link_process *process);

/* The start of a command that reads users' RTL as leniently as a vendor's tools do. */
link_words link_verilator(struct link_job *job);
/* Copies the errors in Verilator's output to the log. */
void link_log_errors(struct link_job *job, const char *output);

/* Takes every `part` out of `text`. */
void link_erase(struct weft_writer *text, const char *part);

#endif
