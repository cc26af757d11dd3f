/* Runs Verilator and the C++ compiler, reads what they print, and keeps what they make in the compile cache.
 */
#ifndef WEFT_LINKER_TOOLS_H
#define WEFT_LINKER_TOOLS_H

#include "linker/support/workspace.h"

/* A model keeps the names of its files, so run a tool in the temporary folder and give it relative ones. A
   tool that reads the user's relative paths needs the working folder, which is NULL. */
struct link_process *link_start(struct linker *linker, link_strings command, const char *folder);
/* Returns whether the program succeeded, and gives its messages. Fails the link if it was killed, took too
   long or filled the disk. */
bool link_wait(struct linker *linker, struct link_process *process, const char **output);
/* Waits likewise, and calls link_fail_after_tool if the program failed. */
void link_require_success(struct linker *linker, struct link_process *process, const char *summary);
/* This and its messages are without the path of the temporary folder. */
char *link_standard_output(struct linker *linker, const struct link_process *process);

/* The start of a command that reads users' RTL as leniently as a vendor's tools do. */
link_strings link_verilator(struct linker *linker);
/* Runs that command as link_wait does, and again with more options where those cure its failure. */
bool link_verilate(struct linker *linker, link_strings command, const char **output);
/* Copies the errors in a tool's output to the log, and fails the link with `summary`. */
_Noreturn void link_fail_after_tool(struct linker *linker, const char *output, const char *summary);
/* Verilator's notes list the linker's files among those that it included or searched. */
bool link_names_own_file(const char *line);
/* The text of one .vlt file with the rules of all these. */
const char *link_join_waivers(struct linker *linker, link_strings paths);

/* Starts a cache key, which changes with the kit, the tools and the linker itself. */
struct weft_writer *link_cache_key(struct linker *linker, const char *purpose);
/* Returns the entry, or NULL. */
struct weft_writer *link_cache_load(struct linker *linker, struct weft_writer *key);
/* Returns whether the cache took the entry. */
bool link_cache_store(struct linker *linker, struct weft_writer *key, const struct weft_writer *entry);
/* Returns false while another process is making the entry. Else this link has the claim, until it ends. */
bool link_cache_claim(struct linker *linker, struct weft_writer *key);

/* The paths of the C++ files that Verilator wrote, and whether one of them only sets the model up. */
link_strings link_verilated_sources(struct linker *linker);
bool link_runs_once(const char *path);
/* The start of a command that compiles those files for a library, or links it. */
link_strings link_compiler(struct linker *linker);
/* The same for a user's DPI model, in C or C++. */
link_strings link_model_compiler(struct linker *linker);

#endif
