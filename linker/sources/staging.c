/* Gives Verilator copies of the sources and headers, since it takes only plain paths and one encoding. */
#include "linker/design/design.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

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

struct link_copy *link_enlist(struct link_job *job, struct link_design *design, const char *path) {
    struct link_place place = link_place_of(job, design, path);
    struct link_copy *copy = link_look_up(&design->copies_by_place, link_name_of(place.path));
    if (copy)
        return copy;
    if (design->copies.count == LINK_MOST_FILES)
        link_fail(job, "with %s, the sources and headers are more than the limit of %d files",
                  link_shown_path(job, path), LINK_MOST_FILES);
    copy = link_allocate(job, sizeof *copy);
    /* A shell takes ? for any character, so a name in a message still leads to the file. */
    *copy = (struct link_copy){.original = path,
                               .place = place,
                               .shown = link_plain(job, link_shown_path(job, path), "/._-+#=@,~:", true, '?'),
                               .name = copy_name(job, design->copies.count),
                               .text = read_source(job, path)};
    copy->outline = link_outline_of(job, copy->text);
    *LINK_APPEND(job, design->copies) = copy;
    link_insert(job, &design->copies_by_place, link_name_of(place.path), copy);
    link_insert(job, &design->copies_by_shown, link_name_of(copy->shown), copy);
    link_add_folder(job, design, path);
    return copy;
}

/* One for each `include of the file. A header that is not found may be in a branch that is not taken, so it
   is NULL, and left to Verilator. */
static link_copies headers_of(struct link_job *job, struct link_design *design, struct link_kernel *kernel,
                              const struct link_copy *copy) {
    link_copies *headers = link_look_up(&kernel->headers, link_name_of(copy->name));
    if (headers)
        return *headers;
    headers = link_allocate(job, sizeof *headers);
    LINK_EACH(name, copy->outline.includes) {
        const char *written = link_format(job, "%.*s", LINK_SHOW(*name));
        const char *path = link_find_file(job, design, kernel, copy, written, false).path;
        const struct link_copy *header = path ? link_enlist(job, design, path) : NULL;
        *LINK_APPEND(job, *headers) = header;
    }
    link_insert(job, &kernel->headers, link_name_of(copy->name), headers);
    return *headers;
}

link_copies link_with_headers(struct link_job *job, struct link_design *design, struct link_kernel *kernel,
                              const struct link_copy *copy) {
    link_copies closure = {0};
    struct link_table listed = {0};
    *LINK_APPEND(job, closure) = copy;
    link_note(job, &listed, link_name_of(copy->name));
    for (size_t i = 0; i < closure.count; i++) {
        link_copies headers = headers_of(job, design, kernel, closure.items[i]);
        LINK_EACH(header, headers)
            if (*header && link_note(job, &listed, link_name_of((*header)->name)))
                *LINK_APPEND(job, closure) = *header;
    }
    return closure;
}

static void write_copy(struct link_job *job, const struct link_copy *copy, link_copies headers) {
    struct weft_writer *out = link_buffer(job);
    const char *rest = copy->text;
    for (size_t i = 0; i < headers.count; i++) {
        struct link_name name = copy->outline.includes.items[i];
        if (!headers.items[i])
            continue;
        weft_put_raw(out, rest, name.start - rest);
        weft_print(out, "%s", headers.items[i]->name);
        rest = name.start + name.length;
    }
    weft_print(out, "%s\n", rest);
    const char *text = link_text(job, out);
    link_write(job, link_format(job, "%s/" LINK_COPIES "/%s", job->folder, copy->name), text, out->bytes);
}

void link_write_copies(struct link_job *job, struct link_design *design, struct link_kernel *kernel) {
    struct link_table written = {0};
    LINK_EACH(part, kernel->parts) {
        link_copies closure = link_with_headers(job, design, kernel, part->copy);
        LINK_EACH(copy, closure)
            if (link_note(job, &written, link_name_of((*copy)->name)))
                write_copy(job, *copy, headers_of(job, design, kernel, *copy));
    }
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
            weft_print(named, "%s", design->copies.items[index]->shown);
        text = end + (is_copy ? strlen(COPY_SUFFIX) : 0);
    }
    weft_put_raw(named, text, strlen(text));
    link_text(job, named);
    return named;
}
