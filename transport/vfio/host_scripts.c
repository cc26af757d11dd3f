/* Finds the host's scripts. */
#include "transport/vfio/host_scripts.h"

#include "base/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "share/weft/board/host"

enum {
    MOST_WORD_BYTES = 400
};

/* As one word of a shell's command line. */
static struct weft_message quoted(const char *path) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._+-";
    if (!path[strspn(path, plain)])
        return weft_compose("%.*s", MOST_WORD_BYTES, path);
    struct weft_message word = {"'"};
    char *end = word.text + 1;
    for (; *path && end < word.text + MOST_WORD_BYTES; path++)
        end = *path == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, path, 1);
    *end = '\'';
    return word;
}

struct weft_message weft_host_script(const char *name) {
    int saved_errno = errno;
    char *folder = weft_own_path(FOLDER);
    struct weft_message command = weft_compose("sudo %s/%s", quoted(folder ? folder : FOLDER).text, name);
    free(folder);
    errno = saved_errno;
    return command;
}

struct weft_message weft_setup_remedy(void) {
    return weft_compose("run `%s`, and log in again", weft_host_script("weft-setup").text);
}
