/* Results are in the arena, and so last as long as the link. */
#include "linker/support/strings.h"

#include "base/utf8.h"

#include <ctype.h>
#include <stdlib.h>

void link_add_strings(struct linker *linker, link_strings *strings, ...) {
    va_list arguments;
    va_start(arguments, strings);
    for (const char *next; (next = va_arg(arguments, const char *));)
        *LINK_APPEND(linker, *strings) = next;
    va_end(arguments);
}

bool link_next_line(const char **text, struct link_name *line) {
    *line = (struct link_name){*text, strcspn(*text, "\n")};
    *text += line->length + ((*text)[line->length] != '\0');
    return *text != line->start;
}

uint32_t link_hash(const void *data, size_t bytes) {
    uint32_t word = 0;
    memcpy(&word, weft_digest_of(data, bytes).bytes, sizeof word);
    return word;
}

bool link_is_among(struct link_name name, const char *words,
                   int (*compare)(const char *, const char *, size_t)) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' '))
        if (length == name.length && !compare(name.start, words, length))
            return true;
    return false;
}

bool link_has_extension(const char *path, const char *extensions) {
    const char *own = strrchr(basename(path), '.');
    return own && link_is_among(link_name_of(own), extensions, strncasecmp);
}

/* The bytes of the character that starts here, or 0 if link_plain would replace it. */
static size_t plain_length(const char *text, const char *kept, bool keeps_unicode) {
    if ((unsigned char)*text >= 0x80)
        return keeps_unicode ? weft_utf8_length(text) : 0;
    return *text && (isalnum((unsigned char)*text) || strchr(kept, *text));
}

static bool is_name(const char *text, const char *signs, bool takes_unicode) {
    const char *end = text;
    for (size_t length; (length = plain_length(end, signs, takes_unicode));)
        end += length;
    return end != text && !*end && !isdigit((unsigned char)*text);
}

bool link_is_identifier(const char *text) {
    return is_name(text, "_", false);
}

bool link_is_kernel_name(const char *text) {
    return is_name(text, "_$", true);
}

char *link_sanitize(struct linker *linker, const char *text, const char *kept, bool keeps_unicode,
                    char replacement) {
    char *copy = link_format(linker, "%s", text);
    for (char *next = copy; *next;) {
        size_t length = plain_length(next, kept, keeps_unicode);
        if (!length)
            *next++ = replacement;
        next += length;
    }
    return copy;
}

uint32_t link_number(struct linker *linker, const char *text, const char *what) {
    char *end = NULL;
    text += strspn(text, " ");
    unsigned long long value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
    if (!isdigit((unsigned char)*text) || end[strspn(end, " ")] || value > UINT32_MAX)
        link_fail(linker, "%s is \"%.60s\", which is not a 32-bit number", what, text);
    return (uint32_t)value;
}

char *link_trim(struct linker *linker, const char *text) {
    text += strspn(text, " \t\r\n\f\v");
    int length = (int)strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return link_format(linker, "%.*s", length, text);
}

link_strings link_split(struct linker *linker, const char *text, const char *separators) {
    link_strings parts = {0};
    for (char *rest = link_format(linker, "%s", text); rest;)
        *LINK_APPEND(linker, parts) = link_trim(linker, strsep(&rest, separators));
    return parts;
}

char *link_erase(char *text, const char *part) {
    assert(*part);
    char *kept = text, *next = text;
    for (char *found; (found = strstr(next, part)); next = found + strlen(part))
        kept = (char *)memmove(kept, next, found - next) + (found - next);
    memmove(kept, next, strlen(next) + 1);
    return text;
}

bool link_contains(link_strings strings, const char *wanted) {
    WEFT_EACH(other, strings)
        if (!strcmp(*other, wanted))
            return true;
    return false;
}

char *link_folder_of(struct linker *linker, const char *path) {
    return link_format(linker, "%.*s", (int)(basename(path) - path), path);
}

char *link_normalize(struct linker *linker, const char *path) {
    link_strings kept = {0};
    for (char *rest = link_format(linker, "%s", path); rest;) {
        const char *part = strsep(&rest, "/");
        if (!strcmp(part, "..") && kept.count && strcmp(kept.items[kept.count - 1], "..") != 0)
            kept.count--;
        else if (*part && strcmp(part, ".") != 0)
            *LINK_APPEND(linker, kept) = part;
    }
    struct weft_writer *normal = link_buffer(linker);
    WEFT_EACH(part, kept)
        weft_print(normal, "%s%s", part > kept.items || *path == '/' ? "/" : "", *part);
    return link_text(linker, normal);
}

char *link_with_slashes(struct linker *linker, const char *path) {
    char *copy = link_format(linker, "%s", path);
    for (char *next = copy; (next = strchr(next, '\\'));)
        *next = '/';
    return copy;
}
