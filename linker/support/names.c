/* Results are in the arena. */
#include "linker/support/names.h"

#include "linker/support/workspace.h"

#include <stdlib.h>

/* A shell takes ? for any character, so a name in a message still leads to the file. */
char *link_name_for_tools(struct linker *linker, const char *path) {
    return link_sanitize(linker, link_shown_path(linker, path), "/._-+#=@,~:", true, '?');
}

char *link_replace_numbered(struct linker *linker, const char *text, const char *prefix, const char *suffix,
                            link_strings names) {
    struct weft_writer *named = link_buffer(linker);
    for (const char *found; (found = strstr(text, prefix));) {
        char *end = NULL;
        size_t index = strtoul(found + strlen(prefix), &end, 10);
        bool is_known = index < names.count && link_starts_with(end, suffix);
        weft_put_raw(named, text, (is_known ? found : end) - text);
        if (is_known)
            weft_print(named, "%s", names.items[index]);
        text = end + (is_known ? strlen(suffix) : 0);
    }
    weft_put_raw(named, text, strlen(text));
    return link_text(linker, named);
}

const char *link_verilog_string(struct linker *linker, const char *text) {
    struct weft_writer *out = link_buffer(linker);
    weft_print(out, "\"");
    for (const unsigned char *next = (const unsigned char *)text; *next; next++)
        weft_print(out, *next == '"' || *next == '\\' || *next < ' ' ? "\\%03o" : "%c", *next);
    weft_print(out, "\"");
    return link_text(linker, out);
}
