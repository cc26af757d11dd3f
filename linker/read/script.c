/* Runs a packaging script through tcl/main.tcl, and lists what it made. */
#include "linker/read/read.h"
#include "linker/tools/tools.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_SCRIPT_MB = 16
};

static struct link_products read_products(struct linker *linker, const char *list) {
    struct link_products products = {0};
    const char *text = link_text(linker, link_read(linker, list));
    for (struct link_name line; link_next_line(&text, &line);) {
        size_t kind_length = strcspn(line.start, " ") + 1;
        link_strings *paths = link_starts_with(line.start, "archive ") ? &products.archives
                              : link_starts_with(line.start, "core ")  ? &products.cores
                                                                       : &products.components;
        *LINK_APPEND(linker, *paths) =
            link_format(linker, "%.*s", (int)(line.length - kind_length), line.start + kind_length);
    }
    return products;
}

struct link_products link_run_script(struct linker *linker, const char *path, bool keeps_files) {
    const struct weft_link_request *request = linker->request;
    link_read_at_most(linker, path, MOST_SCRIPT_MB);
    char *workspace = link_path(linker, "script-XXXXXX");
    if (!mkdtemp(workspace))
        link_fail(linker, "cannot write in %s: %s", linker->scratch.path, strerror(errno));
    if (access(WEFT_TCLSH, X_OK))
        link_fail(linker, "%s needs Tcl, and there is no " WEFT_TCLSH "; install the package tcl", path);
    link_strings command = {0};
    link_add_strings(linker, &command, WEFT_TCLSH, link_own_path(linker, "lib/weft/package/main.tcl"),
                     link_own_path(linker, "bin/weft"), workspace, keeps_files ? "keep" : "discard", path,
                     NULL);
    for (size_t i = 0; i < request->script_argument_count; i++)
        *LINK_APPEND(linker, command) = request->script_arguments[i];
    struct link_process *process = link_start(linker, command, NULL);
    const char *messages = NULL;
    bool succeeded = link_wait(linker, process, &messages);
    if (!succeeded || keeps_files)
        weft_print(linker->log, "%s", link_standard_output(linker, process));
    if (!succeeded)
        link_fail(linker, "%s", link_trim(linker, messages));
    weft_print(linker->log, "%s", messages);
    return read_products(linker, link_format(linker, "%s/products", workspace));
}
