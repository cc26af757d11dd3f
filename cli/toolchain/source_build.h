/* What `weft compile` and `weft hls` share: their command line, and a run of the compiler on one source. */
#ifndef WEFT_CLI_SOURCE_BUILD_H
#define WEFT_CLI_SOURCE_BUILD_H

#include "base/bytes.h"
#include "cli/support/command.h"
#include "compiler/client/client.h"

/* The keys in both commands' tables. */
enum {
    SOURCE_OUTPUT = 1,
    SOURCE_OBJECT,
    SOURCE_KERNEL,
    SOURCE_PASSED_ON,
};

/* clang-format off */
#define SOURCE_BUILD_OPTIONS \
    {SOURCE_PASSED_ON, 'D', NULL, "NAME[=TEXT]", .help = "define a macro"}, \
    {SOURCE_PASSED_ON, 'I', NULL, "FOLDER", .help = "look for headers there, as well as beside the source"}
/* clang-format on */
#define SOURCE_BUILD_DETAILS                                                                                 \
    "Several sources are linked. Any other BUILD-OPTION is as clBuildProgram takes it, such as "             \
    "`-cl-std=CL3.0`."

struct source_build {
    WEFT_VECTOR(const char *) sources; /* for the caller to free */
    const char *output, *kernel;       /* the second may be NULL */
    enum weft_build_step step;
    bool is_cxx; /* or C, for HLS */
    char **options;
    size_t option_count;
};

/* Exits if the command is misused. */
struct source_build source_build_parse(const struct command *command, int argc, char **argv);
/* Prints the reason when it returns false. `activity` is for the progress line. The caller frees the
   result's data. */
bool source_build_run(const struct source_build *build, const char *activity, struct weft_writer *result);

#endif
