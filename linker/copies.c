/* Gives Verilator copies of the sources and headers, since it takes only plain paths and one encoding. */
#include "linker/design.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define INCLUDE "`include"
#define COPY_PREFIX "weft-copy-"
#define COPY_SUFFIX ".sv"

static bool has_protected_part(struct link_job *job, const char *text) {
    if (!strstr(text, "protect"))
        return false;
    regex_t mark;
    if (regcomp(&mark, "^[ \t]*((`|// *)pragma +protect +begin_protected|`protected)",
                REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
        link_fail(job, "out of memory");
    bool found = !regexec(&mark, text, 0, NULL, 0);
    regfree(&mark);
    return found;
}

static const char *read_source(struct link_job *job, const char *path) {
    const struct weft_writer *contents = link_read(job, path);
    const char *text =
        strncmp((const char *)contents->data, "XlxV", 4) ? link_decode(job, contents, path) : NULL;
    if (!text || has_protected_part(job, text))
        link_fail(job,
                  "%s is encrypted IP, which only the vendor's tools can read; give a plain Verilog model in "
                  "its place",
                  link_shown_path(job, path));
    return text;
}

static const char *copy_name(struct link_job *job, size_t index) {
    return link_format(job, COPY_PREFIX "%zu" COPY_SUFFIX, index);
}

/* Returns the file's place among the copies, which it joins if it is new. */
static size_t enlist(struct link_job *job, struct link_design *design, const char *path) {
    const char *folder = link_folder_of(job, path);
    const char *real_folder = link_keep(job, realpath(*folder ? folder : ".", NULL), free);
    const char *place = link_format(job, "%s/%s", real_folder, basename(path));
    LINK_EACH(copy, design->copies)
        if (!strcmp(copy->place, place))
            return copy - design->copies.items;
    if (design->copies.count == LINK_MOST_FILES)
        link_fail(job, "with %s, the sources and headers are more than the limit of %d files",
                  link_shown_path(job, path), LINK_MOST_FILES);
    /* A shell takes ? for any character, so a name in a message still leads to the file. */
    struct link_copy copy = {
        .original = path,
        .place = place,
        .shown = link_plain(job, link_shown_path(job, path), "/._-+#=@,~:", true, '?'),
        .path = link_format(job, "%s/" LINK_COPIES "/%s", job->folder, copy_name(job, design->copies.count)),
        .text = read_source(job, path)};
    *LINK_APPEND(job, design->copies) = copy;
    link_add_include(job, design, path);
    return design->copies.count - 1;
}

static const char *find_in(struct link_job *job, const char *folder, const char *name) {
    size_t length = strlen(folder);
    const char *path = *name == '/' || !length || !strcmp(folder, ".")
                           ? name
                           : link_format(job, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) ? path : NULL;
}

/* Tries each -I folder, the including file's, those of the other sources, and the working directory. */
static const char *find_header(struct link_job *job, const struct link_design *design, const char *includer,
                               const char *name) {
    const char *path = NULL;
    for (size_t i = 0; !path && i < job->request->include_count; i++)
        path = find_in(job, job->request->includes[i], name);
    if (!path)
        path = find_in(job, link_folder_of(job, includer), name);
    for (size_t i = job->request->include_count; !path && i < design->includes.count; i++)
        path = find_in(job, design->includes.items[i], name);
    return path ? path : find_in(job, ".", name);
}

/* Finds the quoted name in the next `include that is outside comments and strings. NULL if there is none. */
static const char *next_included_name(const char *text) {
    for (; (text = strpbrk(text, "/\"`")); text++) {
        if (!strncmp(text, "//", 2) || !strncmp(text, "/*", 2)) {
            const char *end = text[1] == '/' ? strchr(text, '\n') : strstr(text + 2, "*/");
            if (!end)
                return NULL;
            text = end + (*end == '*');
        } else if (*text == '"') {
            while (*++text && *text != '"' && *text != '\n')
                text += *text == '\\' && text[1];
            text -= !*text;
        } else if (!strncmp(text, INCLUDE, strlen(INCLUDE))) {
            const char *quote = text + strlen(INCLUDE) + strspn(text + strlen(INCLUDE), " \t");
            if (*quote == '"' && quote[1 + strcspn(quote + 1, "\"\n")] == '"')
                return quote + 1;
        }
    }
    return NULL;
}

/* A header that is not found may be in a branch that is not taken, so it is left to Verilator. */
static void write_copy(struct link_job *job, struct link_design *design, struct link_copy copy) {
    struct weft_writer *out = link_buffer(job);
    const char *rest = copy.text;
    for (const char *name; (name = next_included_name(rest));) {
        int length = (int)strcspn(name, "\"");
        const char *written = link_format(job, "%.*s", length, name);
        const char *header = find_header(job, design, copy.original, written);
        weft_put_raw(out, rest, name - rest);
        weft_print(out, "%s\"", header ? copy_name(job, enlist(job, design, header)) : written);
        rest = name + length + 1;
    }
    weft_print(out, "%s\n", rest);
    const char *text = link_text(job, out);
    link_write(job, copy.path, text, out->bytes);
}

void link_copy_sources(struct link_job *job, struct link_design *design) {
    LINK_EACH(path, design->sources)
        enlist(job, design, *path);
    design->source_copies = design->copies.count;
    for (size_t i = 0; i < design->copies.count; i++)
        write_copy(job, design, design->copies.items[i]);
}

struct weft_writer *link_name_originals(struct link_job *job, const struct link_design *design,
                                        const char *text) {
    static const char mark[] = LINK_COPIES "/" COPY_PREFIX;
    struct weft_writer *named = link_buffer(job);
    for (const char *found; (found = strstr(text, mark));) {
        char *end = NULL;
        size_t index = strtoul(found + strlen(mark), &end, 10);
        bool is_copy = index < design->copies.count && !strncmp(end, COPY_SUFFIX, strlen(COPY_SUFFIX));
        weft_put_raw(named, text, (is_copy ? found : end) - text);
        if (is_copy)
            weft_print(named, "%s", design->copies.items[index].shown);
        text = end + (is_copy ? strlen(COPY_SUFFIX) : 0);
    }
    weft_put_raw(named, text, strlen(text));
    link_text(job, named);
    return named;
}
