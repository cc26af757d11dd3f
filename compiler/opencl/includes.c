/* Finds every file that a source could include, so that the cache notices when one changes, or when a new one
   hides it. It ignores #if, and so lists too many files rather than too few. */
#include "compiler/opencl/includes.h"

#include "base/files.h"
#include "base/text.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PATHS = 20000
};

struct scan {
    struct includes found;
    void *seen_paths, *scanned_files;
    size_t path_count;
};

static void scan_text(struct scan *scan, const char *text, size_t bytes, const char *own_folder);

static void scan_file(struct scan *scan, char *path) {
    scan->found.complete &= scan->path_count < MOST_PATHS;
    if (scan->path_count == MOST_PATHS || !add_name(&scan->seen_paths, path))
        return;
    scan->path_count++;
    struct weft_writer contents = {0};
    bool present = weft_read_file(path, WEFT_MOST_FILE_MB, &contents, NULL);
    scan->found.complete &= !contents.failed;
    weft_put_dependency(&scan->found.dependencies, path, present ? &contents : NULL);
    if (!present)
        return;
    /* Headers that include each other through "../" have ever longer paths, but few real folders. */
    const char *folder = dirname(format_text("%s", path)), *real_folder = realpath(folder, NULL);
    const char *name =
        format_text("%s/%s", real_folder ? real_folder : folder, basename(format_text("%s", path)));
    if (!add_name(&scan->scanned_files, name))
        return;
    /* Clang says what is wrong with a file that is not text, if the source does include it. */
    struct weft_text text;
    if (!weft_text_decode(&text, contents.data, contents.bytes)) {
        scan->found.complete = false;
        return;
    }
    if (text.wide_encoding) {
        weft_text_normalize(&text);
        scan->found.has_wide_file = true;
    }
    *APPEND(scan->found.files) = (struct weft_build_file){name, text.data, text.bytes};
    scan_text(scan, text.data, text.bytes, folder);
}

static void scan_candidates(struct scan *scan, char *name, const char *own_folder) {
    if (name[0] == '/') {
        scan_file(scan, name);
        return;
    }
    if (own_folder)
        scan_file(scan, format_text("%s/%s", own_folder, name));
    EACH (char, folder, scan->found.folders)
        scan_file(scan, format_text("%s/%s", folder, name));
}

static char *join_lines(const char *text, size_t bytes) {
    char *joined = allocate(bytes + 1, 1), *out = joined;
    for (const char *end = text + bytes; text < end; text++) {
        const char *after = *text == '\\' ? text + 1 + strspn(text + 1, " \t\f\v") : text;
        if (*text == '\\' && (*after == '\n' || *after == '\r'))
            text = after + (starts_with(after, "\r\n") || starts_with(after, "\n\r"));
        else
            *out++ = (char)(*text ? *text : ' ');
    }
    return joined;
}

static const char *skip_blanks(const char *text) {
    for (;;) {
        text += strspn(text, " \t\f\v");
        const char *comment_end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (!comment_end)
            return text;
        text = comment_end + 2;
    }
}

/* Returns what follows the keyword if `text` starts a directive that names a file; else NULL. */
static const char *after_keyword(const char *text) {
    if (*text != '#' && !starts_with(text, "%:"))
        return NULL;
    text = skip_blanks(text + (*text == '#' ? 1 : 2));
    if (!starts_with(text, "include") && !starts_with(text, "import") && !starts_with(text, "embed"))
        return NULL;
    while (isalpha((unsigned char)*text) || *text == '_')
        text++;
    return skip_blanks(text);
}

int count_climbs(const char *name) {
    int climbs = 0;
    for (const char *dots = name; (dots = strstr(dots, "../")); dots++)
        climbs++;
    return climbs;
}

/* NULL if a macro or an escape has a part in the name, or if it may climb out of the scratch folder. */
static char *plain_name(const char *text) {
    if (*text != '"' && *text != '<')
        return NULL;
    char closing = *text == '<' ? '>' : '"';
    int length = (int)strcspn(text + 1, (char[]){closing, '\\', '\r', '\n', 0});
    char *name = format_text("%.*s", length, text + 1);
    return text[1 + length] == closing && count_climbs(name) <= HEADER_DEPTH ? name : NULL;
}

static void scan_text(struct scan *scan, const char *text, size_t bytes, const char *own_folder) {
    scan->found.text_bytes += bytes;
    text = join_lines(text, bytes);
    scan->found.complete &= !strstr(text, "?\?=") && !strstr(text, "?\?/");
    for (; (text = strpbrk(text, "#%")); text++) {
        const char *rest = after_keyword(text);
        char *name = rest ? plain_name(rest) : NULL;
        if (name)
            scan_candidates(scan, name, own_folder);
        scan->found.complete &= name || !rest;
    }
}

static struct list include_path(const struct weft_build_request *request, const struct options *options) {
    struct list folders = {0};
    if (strchr(request->inputs->name, '/'))
        list_add(&folders, dirname(format_text("%s", request->inputs->name)));
    EACH (char, folder, options->include_folders)
        list_add(&folders, folder);
    list_add(&folders, ".");
    return folders;
}

struct includes find_includes(const struct weft_build_request *request, const struct options *options) {
    struct scan scan = {.found = {.folders = include_path(request, options), .complete = true}};
    scan_text(&scan, request->inputs->data, request->inputs->bytes, NULL);
    for (size_t i = 0; i < request->header_count; i++)
        scan_text(&scan, request->headers[i].data, request->headers[i].bytes, NULL);
    scan.found.complete &= !scan.found.dependencies.failed;
    return scan.found;
}
