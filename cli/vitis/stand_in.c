/* Strings, files and the way to `weft`, for the stand-ins. */
#include "cli/vitis/stand_in.h"

#include "base/folders.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/support/files.h"

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

enum {
    MOST_TEXT_MB = 16
};

char *stand_in_format(const char *format, ...) {
    struct weft_writer text = {0};
    va_list arguments;
    va_start(arguments, format);
    weft_vprint(&text, format, arguments);
    va_end(arguments);
    return need_text(&text);
}

bool stand_in_matches(const char *patterns, const char *text) {
    char *copy = need_memory(strdup(patterns));
    bool matches = false;
    for (char *rest = copy; rest && !matches;)
        matches = fnmatch(strsep(&rest, " "), text, 0) == 0;
    free(copy);
    return matches;
}

char *stand_in_read(const char *path) {
    struct weft_writer file = {0};
    struct weft_text text;
    if (!file_read(path, MOST_TEXT_MB, &file))
        exit(EXIT_FAILURE);
    if (!weft_text_decode(&text, file.data, file.bytes) || text.is_binary)
        exit(command_fail("%s is not a text file", path));
    free(file.data);
    weft_text_normalize(&text);
    return text.data;
}

void stand_in_make_room(const char *path) {
    char *copy = need_memory(strdup(path));
    weft_make_parents(copy);
    free(copy);
}

void stand_in_run_weft(const char *command, word_list words) {
    word_list line = {0};
    *APPEND(line) = need_memory(weft_own_path("bin/weft"));
    *APPEND(line) = command;
    WEFT_EACH (word, words)
        *APPEND(line) = *word;
    *APPEND(line) = NULL;
    execv(line.items[0], (char **)line.items);
    exit(command_fail("cannot run %s: %s", line.items[0], strerror(errno)));
}
