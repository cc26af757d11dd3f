/* Tells the files of an earlier run from the user's, and replaces them. A generated source ends with a
   checksum of its name and contents, so that an edited or a copied one counts as the user's. */
#include "cli/toolchain/hls_folder.h"

#include "base/folders.h"
#include "base/process.h"
#include "cli/support/command.h"
#include "cli/support/files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPORT "report.txt"
#define DRAWING "report.dot"
#define PICTURE "report.svg"
#define DESCRIPTION "kernel.xml"
#define CHECKSUM_TITLE "`weft hls` replaces this file unless it is edited. Checksum: "

/* The first kind whose name fits is the file's. Both fields are patterns for fnmatch. */
static const struct kind {
    const char *name, *contents;
    const char *comment_start, *comment_end; /* NULL if it gets no checksum */
} kinds[] = {
    {REPORT, "Kernel *\n  Style: *\n  Estimated area: *", NULL, NULL},
    {DRAWING, "// The pipelines in this folder, for Graphviz.*", "// ", ""},
    {PICTURE, "<?xml *<!-- Title: weft_pipelines *", "<!-- ", " -->"},
    {"kernel*.xml",
     "<?xml *@(<arg name=\"__work_dim\" offset=\"0x34\" weftValue=|language=\"c\" *weftModule=)*", "<!-- ",
     " -->"},
    {"0_library.sv", "// The parts of Weft that the pipelines in this folder are built from.*", "// ", ""},
    {"*", "// The @(OpenCL|HLS) kernel `*` as a pipeline, written by `weft hls`.*", "// ", ""},
};

enum {
    DRAWING_SECONDS = 20
};

enum author {
    USER,
    WEFT_UNVERIFIED, /* it has no checksum */
    WEFT_VERIFIED,
};

static const struct kind *kind_of(const char *name) {
    const struct kind *kind = kinds;
    while (fnmatch(kind->name, name, 0) != 0)
        kind++;
    return kind;
}

/* For the caller to free. */
static char *path_in(const char *folder, const char *name) {
    struct weft_writer path = {0};
    weft_print(&path, "%s/%s", folder, name);
    return need_text(&path);
}

/* For the caller to free. */
static char *with_checksum(const char *name, const void *contents, size_t bytes) {
    const struct kind *kind = kind_of(name);
    struct weft_writer text = {0};
    weft_put_raw(&text, contents, bytes);
    if (kind->comment_start) {
        struct weft_digest digest = weft_digest_of(contents, bytes),
                           salt = weft_digest_of(name, strlen(name));
        weft_print(&text, "%s" CHECKSUM_TITLE, kind->comment_start);
        for (size_t i = 0; i < sizeof(uint64_t); i++)
            weft_print(&text, "%02x", digest.bytes[i] ^ salt.bytes[i]);
        weft_print(&text, "%s\n", kind->comment_end);
    }
    return need_text(&text);
}

static enum author author_of_text(const char *name, const char *text) {
    const struct kind *kind = kind_of(name);
    if (fnmatch(kind->contents, text, FNM_EXTMATCH) != 0)
        return USER;
    const char *title = strstr(text, CHECKSUM_TITLE),
               *line_end = title ? memrchr(text, '\n', title - text) : NULL;
    if (!line_end)
        return WEFT_UNVERIFIED;
    char *original = with_checksum(name, text, line_end + 1 - text);
    bool is_unchanged = strcmp(original, text) == 0;
    free(original);
    return is_unchanged ? WEFT_VERIFIED : USER;
}

static enum author author_of(const char *path) {
    struct weft_writer text = {0};
    bool is_read = weft_read_file(path, WEFT_MOST_FILE_MB, &text, NULL) && text.bytes;
    enum author author = is_read ? author_of_text(basename(path), (char *)text.data) : USER;
    free(text.data);
    return author;
}

static bool may_replace(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size || author_of(path) != USER)
        return true;
    command_fail(
        "will not overwrite %s, which `weft hls` did not write as it is; remove it, or name another folder",
        path);
    return false;
}

static bool describes_module(const struct weft_writer *description, const char *file_name) {
    char attribute[sizeof "weftModule=\"\"" + NAME_MAX];
    snprintf(attribute, sizeof attribute, "weftModule=\"%.*s\"", (int)(strlen(file_name) - strlen(".sv")),
             file_name);
    return description->data && strstr((char *)description->data, attribute);
}

static bool is_among(const char *name, const struct weft_file *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(basename(files[i].path), name) == 0)
            return true;
    return false;
}

/* FOLDER's Verilog is linked whole, so the module of a kernel that is gone must go too. */
static bool remove_stale_modules(const char *folder, const struct weft_writer *old_description,
                                 const struct weft_file *files, size_t count) {
    bool removed = true;
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (fnmatch("@(*.sv|kernel*.xml|" PICTURE ")", entry->d_name, FNM_EXTMATCH) != 0 ||
            is_among(entry->d_name, files, count))
            continue;
        char *path = path_in(folder, entry->d_name);
        enum author author = author_of(path);
        bool is_stale =
            author == WEFT_VERIFIED || (author != USER && describes_module(old_description, entry->d_name));
        if (is_stale && unlink(path) != 0)
            removed = !command_fail("cannot remove %s, whose kernel is gone: %s", path, strerror(errno));
        free(path);
    }
    if (listing)
        closedir(listing);
    return removed;
}

static bool replace_files(const char *folder, const struct weft_file *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!may_replace(files[i].path))
            return false;
    struct weft_writer old_description = {0};
    char *description_path = path_in(folder, DESCRIPTION);
    weft_read_file(description_path, WEFT_MOST_FILE_MB, &old_description, NULL);
    weft_make_parents(description_path);
    struct weft_message error;
    bool replaced = weft_write_files(files, count, &error)
                        ? remove_stale_modules(folder, &old_description, files, count)
                        : !command_fail("%s", error.text);
    free(description_path);
    free(old_description.data);
    return replaced;
}

/* For the caller to free; NULL, with a message, if Graphviz cannot draw it. */
static char *draw(const char *drawing) {
    const char *const arguments[] = {"/usr/bin/env", "dot", "-Tsvg", NULL};
    struct weft_process_options options = {
        .arguments = arguments, .input = drawing, .input_bytes = strlen(drawing), .seconds = DRAWING_SECONDS};
    struct weft_process process;
    struct weft_writer picture = {0};
    bool is_drawn = weft_process_start(&process, &options);
    if (is_drawn) {
        struct weft_process_end end = weft_process_wait(&process);
        is_drawn = end.how == WEFT_PROCESS_EXITED && !end.code &&
                   weft_process_read(&process, WEFT_STREAM_OUTPUT, &picture);
    }
    weft_process_close(&process);
    char *text = is_drawn ? with_checksum(PICTURE, picture.data, picture.bytes) : NULL;
    if (!is_drawn)
        fprintf(stderr,
                "note: there is no " PICTURE ", as Graphviz's `dot` is missing, or did not draw " DRAWING
                " within %d s\n",
                DRAWING_SECONDS);
    free(picture.data);
    return text;
}

bool hls_folder_write(const char *folder, struct weft_reader result) {
    uint32_t count = 0;
    struct weft_file *files = weft_get_list(&result, &count, (size_t)2 * WEFT_BLOB_BYTES, sizeof *files);
    const char *report = "", *drawing = "";
    for (uint32_t i = 0; i < count; i++) {
        const char *name = weft_get_string(&result), *contents = weft_get_string(&result);
        char *text = with_checksum(name, contents, strlen(contents));
        files[i] = (struct weft_file){path_in(folder, name), text, strlen(text)};
        if (strcmp(name, REPORT) == 0)
            report = contents;
        if (strcmp(name, DRAWING) == 0)
            drawing = contents;
    }
    char *picture = *drawing ? draw(drawing) : NULL;
    if (picture) {
        files = need_memory(reallocarray(files, count + 1, sizeof *files));
        files[count++] = (struct weft_file){path_in(folder, PICTURE), picture, strlen(picture)};
    }
    bool written = count && !result.failed ? replace_files(folder, files, count)
                                           : !command_fail("cannot read the compiler's result");
    if (written)
        fputs(report, stdout);
    for (uint32_t i = 0; i < count; i++) {
        free((void *)files[i].path);
        free((void *)files[i].data);
    }
    free(files);
    return written;
}
