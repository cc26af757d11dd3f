/* Finds the host's scripts. */
#include "runtime/device/vfio/host_scripts.h"

#include "runtime/support/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "share/weft/board/host"

struct weft_message weft_host_script(const char *name) {
    struct weft_message command;
    int saved_errno = errno;
    char *folder = weft_own_path(FOLDER);
    const char *quote = folder && strchr(folder, ' ') ? "'" : "";
    weft_fail(&command, "sudo %s%.400s/%s%s", quote, folder ? folder : FOLDER, name, quote);
    free(folder);
    errno = saved_errno;
    return command;
}

struct weft_message weft_setup_remedy(void) {
    struct weft_message remedy;
    weft_fail(&remedy, "run `%s`, and log in again", weft_host_script("weft-setup").text);
    return remedy;
}
