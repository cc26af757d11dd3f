/* Calls base/ for a link's files, and turns its failures into the link's. */
#include "linker/support/workspace.h"

#include "base/files.h"
#include "base/folders.h"
#include "base/paths.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Verilator expands variables in a path, and copies paths into strings as they are. */
#define MISREAD_BY_TOOLS "$\"\\%*?[,\n\r\t"

static void close_scratch(void *scratch) {
    weft_scratch_close(scratch);
}

void link_open_workspace(struct linker *linker) {
    struct weft_message error;
    /* A parent that ignores this signal hands that on, and the tools' exit statuses would be lost. */
    signal(SIGCHLD, SIG_DFL);
    if (!weft_scratch_open(&linker->scratch, "weft-link", MISREAD_BY_TOOLS, &error))
        link_fail(linker, "%s", error.text);
    link_defer(linker, &linker->scratch, close_scratch);
    link_add_kit(linker, WEFT_KIT_PATH, LINK_KIT);
}

/* Through a link, the tools never see the path at which Weft is installed. */
void link_add_kit(struct linker *linker, const char *own_path, const char *name) {
    if (symlink(link_own_path(linker, own_path), link_path(linker, name)))
        link_fail(linker, "cannot write in %s: %s", linker->scratch.path, strerror(errno));
    if (access(link_format(linker, "%s/digest", link_path(linker, name)), R_OK))
        link_fail(linker, "Weft's %s is not installed: %s", own_path, strerror(errno));
}

char *link_path(struct linker *linker, const char *name) {
    assert(*linker->scratch.path);
    return link_format(linker, "%s/%s", linker->scratch.path, name);
}

char *link_kit_path(struct linker *linker, const char *name) {
    return link_format(linker, "%s/" LINK_KIT "/%s", linker->scratch.path, name);
}

const char *link_own_path(struct linker *linker, const char *relative) {
    return link_defer(linker, weft_own_path(relative), free);
}

const char *link_shown_path(const struct linker *linker, const char *path) {
    size_t length = strlen(linker->scratch.path);
    return link_starts_with(path, linker->scratch.path) && path[length] == '/' ? path + length + 1 : path;
}

struct weft_writer *link_read_at_most(struct linker *linker, const char *path, int most_mb) {
    struct weft_writer *contents = link_buffer(linker);
    struct weft_message error;
    if (!weft_read_file(path, most_mb, contents, &error))
        link_fail(linker, "%s", link_erase(error.text, link_path(linker, "")));
    return contents;
}

struct weft_writer *link_read(struct linker *linker, const char *path) {
    return link_read_at_most(linker, path, WEFT_MOST_FILE_MB);
}

char *link_decode(struct linker *linker, const struct weft_writer *contents, const char *path) {
    struct weft_text text;
    if (weft_text_decode(&text, contents->data, contents->bytes) || errno == ENOMEM)
        link_defer(linker, text.data, free);
    if (!text.data || text.is_binary)
        link_fail(linker, "%s is not text", link_shown_path(linker, path));
    weft_text_normalize(&text);
    return text.data;
}

void link_write(struct linker *linker, const char *path, const void *data, size_t bytes) {
    struct weft_message error;
    weft_make_parents(link_format(linker, "%s", path));
    if (!weft_write_file(path, data, bytes, &error))
        link_fail(linker, "%s", error.text);
}

const char *link_write_text(struct linker *linker, const char *name, const char *text) {
    const char *path = link_path(linker, name);
    link_write(linker, path, text, strlen(text));
    return path;
}
