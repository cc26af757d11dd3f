/* Verilator takes only plain paths and one encoding, so it gets decoded copies under made-up names. Each
   `include in a copy names the copy of the header that the search found. */
#include "linker/sources/sources.h"
#include "linker/support/names.h"
#include "linker/verilog/tokens.h"

#include <regex.h>

#define STAGED_PREFIX "weft-source-"
#define STAGED_SUFFIX ".sv"

enum {
    LONGEST_LINE = 8000
};

static bool has_protected_part(struct linker *linker, const char *text) {
    if (!strstr(text, "protect"))
        return false;
    regex_t mark;
    if (regcomp(&mark, "^[ \t]*((`|// *)pragma +protect +begin_protected|`protected)",
                REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
        link_fail(linker, "out of memory");
    bool found = !regexec(&mark, text, 0, NULL, 0);
    regfree(&mark);
    return found;
}

static const char *read_source(struct linker *linker, const char *path) {
    const struct weft_writer *contents = link_read(linker, path);
    const char *text =
        strncmp((const char *)contents->data, "XlxV", 4) ? link_decode(linker, contents, path) : NULL;
    if (!text || has_protected_part(linker, text))
        link_fail(linker,
                  "%s is encrypted IP, which only the vendor's tools can read; give a plain Verilog model in "
                  "its place",
                  link_shown_path(linker, path));
    return text;
}

const struct link_source *link_load_source(struct linker *linker, struct link_design *design,
                                           const char *path) {
    struct link_location location = link_locate(linker, design->archives, path);
    struct link_source *source = link_lookup(&design->sources_by_path, link_name_of(location.path));
    if (source)
        return source;
    if (design->sources.count == LINK_MOST_FILES)
        link_fail(linker, "with %s, the sources and headers are more than the limit of %d files",
                  link_shown_path(linker, path), LINK_MOST_FILES);
    source = link_allocate(linker, sizeof *source);
    *source = (struct link_source){
        .path = path,
        .location = location,
        .shown = link_name_for_tools(linker, path),
        .staged_name = link_format(linker, STAGED_PREFIX "%zu" STAGED_SUFFIX, design->sources.count),
        .text = read_source(linker, path)};
    source->outline = link_outline_of(linker, source->text);
    *LINK_APPEND(linker, design->sources) = source;
    link_insert(linker, &design->sources_by_path, link_name_of(location.path), source);
    link_insert(linker, &design->sources_by_shown, link_name_of(source->shown), source);
    link_add_folder(linker, design, path);
    return source;
}

/* One for each `include of the file. A header that is not found may be in a branch that is not taken, so it
   is NULL, and left to Verilator. */
static link_sources headers_of(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                               const struct link_source *source) {
    link_sources *headers = link_lookup(&kernel->headers, link_name_of(source->staged_name));
    if (headers)
        return *headers;
    headers = link_allocate(linker, sizeof *headers);
    WEFT_EACH(name, source->outline.includes) {
        const char *written = link_format(linker, "%.*s", LINK_SHOW(*name));
        const char *path = link_find_file(linker, design, kernel, source, written, false).path;
        const struct link_source *header = path ? link_load_source(linker, design, path) : NULL;
        *LINK_APPEND(linker, *headers) = header;
    }
    link_insert(linker, &kernel->headers, link_name_of(source->staged_name), headers);
    return *headers;
}

link_sources link_with_headers(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                               const struct link_source *source) {
    link_sources closure = {0};
    struct link_table listed = {0};
    *LINK_APPEND(linker, closure) = source;
    link_set_add(linker, &listed, link_name_of(source->staged_name));
    for (size_t i = 0; i < closure.count; i++) {
        link_sources headers = headers_of(linker, design, kernel, closure.items[i]);
        WEFT_EACH(header, headers)
            if (*header && link_set_add(linker, &listed, link_name_of((*header)->staged_name)))
                *LINK_APPEND(linker, closure) = *header;
    }
    return closure;
}

/* Verilator refuses a line of more than 40,000 tokens, which generated RTL can have. */
static const char *with_short_lines(struct linker *linker, const struct link_source *source,
                                    const char *text) {
    struct weft_writer *out = link_buffer(linker);
    const char *kept = text;
    size_t number = 1;
    for (struct link_name line; link_next_line(&text, &line); number++) {
        if (line.length <= LONGEST_LINE || memchr(line.start, '`', line.length))
            continue;
        struct link_lexer lexer = {.next = line.start, .end = line.start + line.length};
        const char *piece = line.start;
        LINK_EACH_TOKEN(token, lexer) {
            if (token.end - piece < LONGEST_LINE || !link_token_is(token, ", ) ;"))
                continue;
            weft_put_raw(out, kept, (size_t)(token.end - kept));
            weft_print(out, "\n" LINK_LINE_MARK "%zu \"" LINK_STAGED "/%s\" 0\n", number,
                       source->staged_name);
            kept = piece = token.end;
        }
    }
    weft_put_raw(out, kept, strlen(kept));
    return link_text(linker, out);
}

static void stage(struct linker *linker, const struct link_source *source, link_sources headers,
                  bool as_synthesized, bool keeps_waivers) {
    struct weft_writer *out = link_buffer(linker);
    assert(headers.count == source->outline.includes.count);
    const char *rest = source->text;
    for (size_t i = 0; i < headers.count; i++) {
        struct link_name name = source->outline.includes.items[i];
        if (!headers.items[i])
            continue;
        weft_put_raw(out, rest, name.start - rest);
        weft_print(out, "%s", headers.items[i]->staged_name);
        rest = name.start + name.length;
    }
    weft_print(out, "%s\n", rest);
    link_blank_comments(link_text(linker, out), as_synthesized, keeps_waivers);
    link_write_text(linker, link_format(linker, LINK_STAGED "/%s", source->staged_name),
                    with_short_lines(linker, source, link_text(linker, out)));
}

void link_stage_sources(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                        bool for_synthesis) {
    struct link_table written = {0};
    WEFT_EACH(file, kernel->files) {
        link_sources closure = link_with_headers(linker, design, kernel, file->source);
        bool as_synthesized = for_synthesis || link_lookup(&kernel->leniency.as_synthesized,
                                                           link_name_of(file->source->staged_name));
        WEFT_EACH(source, closure)
            if (link_set_add(linker, &written, link_name_of((*source)->staged_name)) ||
                (as_synthesized && !for_synthesis))
                stage(linker, *source, headers_of(linker, design, kernel, *source), as_synthesized,
                      design->extras.keeps_waivers);
    }
}

char *link_restore_names(struct linker *linker, const struct link_design *design, const char *text) {
    link_strings names = {0};
    WEFT_EACH(source, design->sources)
        *LINK_APPEND(linker, names) = (*source)->shown;
    return link_replace_numbered(linker, text, LINK_STAGED "/" STAGED_PREFIX, STAGED_SUFFIX, names);
}
