/* Verilator declares one thing on each line, so its headers are read by lines. */
#include "linker/write/model_text.h"

#include "linker/support/workspace.h"

#include <ctype.h>
#include <stdlib.h>

static const char *after(const char *text, const char *end) {
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

static const char *skip_space(const char *next) {
    for (;;) {
        while (isspace((unsigned char)*next))
            next++;
        if (*next == '#')
            next = after(next, link_starts_with(next, "#ifdef VL_DEBUG") ? "#endif" : "\n");
        else if (next[0] == '/' && (next[1] == '/' || next[1] == '*'))
            next = after(next + 2, next[1] == '/' ? "\n" : "*/");
        else
            return next;
    }
}

static const char *end_of_token(const char *next) {
    if (*next == '"' || *next == '\'') {
        char quote = *next;
        for (next++; *next && *next != quote; next++)
            next += next[0] == '\\' && next[1];
        return next + (*next == quote);
    }
    const char *start = next;
    while (isalnum((unsigned char)*next) || *next == '_' ||
           (*next == '.' && isdigit((unsigned char)*start)) || (next[0] == ':' && next[1] == ':'))
        next += *next == ':' ? 2 : 1;
    if (next != start || !*next)
        return next;
    bool is_pair = (next[1] == next[0] && strchr("<>&|", *next)) ||
                   (next[1] == '=' && strchr("<>=!", *next)) || (next[0] == '-' && next[1] == '>');
    return next + 1 + is_pair;
}

struct link_cursor link_cursor_at(const char *text) {
    text = skip_space(text);
    return (struct link_cursor){{text, end_of_token(text) - text}};
}

struct link_name link_advance(struct link_cursor *cursor) {
    struct link_name token = cursor->token;
    *cursor = link_cursor_at(token.start + token.length);
    return token;
}

bool link_is_at(const struct link_cursor *cursor, const char *token) {
    return *cursor->token.start == *token && link_same_names(cursor->token, link_name_of(token));
}

bool link_accept(struct link_cursor *cursor, const char *token) {
    bool is_there = link_is_at(cursor, token);
    if (is_there)
        link_advance(cursor);
    return is_there;
}

static const struct link_type
    byte = {1, true, NULL},
    half = {2, true, NULL}, word = {4, true, NULL}, double_word = {8, true, NULL}, real = {8, false, NULL},
    /* They are worked out afresh in each cycle, so one byte can stand for them all. */
    triggers = {1, false, NULL};

/* Reads the number of elements, and the token after it. */
static const struct link_type *read_array(struct linker *linker, struct link_cursor *cursor,
                                          const struct link_type *element) {
    uint64_t bytes = strtoull(link_advance(cursor).start, NULL, 10) * element->bytes;
    /* Two closing brackets may have been taken for a shift. */
    *cursor = link_cursor_at(cursor->token.start + (cursor->token.length != 0));
    if (!bytes || bytes > UINT32_MAX)
        return NULL;
    struct link_type *array = link_allocate(linker, sizeof *array);
    *array = (struct link_type){bytes, false, element};
    return array;
}

const struct link_type *link_read_type(struct linker *linker, struct link_cursor *cursor) {
    static const struct {
        const char *name;
        const struct link_type *type;
    } plain[] = {{"CData", &byte},        {"IData", &word},  {"SData", &half},
                 {"QData", &double_word}, {"EData", &word},  {"int", &word},
                 {"bool", &byte},         {"double", &real}, {"uint64_t", &double_word}};
    for (size_t i = 0; i < WEFT_COUNT(plain); i++)
        if (link_accept(cursor, plain[i].name))
            return plain[i].type;
    if (link_accept(cursor, "VlWide") && link_accept(cursor, "<"))
        return read_array(linker, cursor, &word);
    if (link_accept(cursor, "VlTriggerVec") && link_accept(cursor, "<"))
        return read_array(linker, cursor, &byte) ? &triggers : NULL;
    if (!link_accept(cursor, "VlUnpacked") || !link_accept(cursor, "<"))
        return NULL;
    const struct link_type *element = link_read_type(linker, cursor);
    return element && link_accept(cursor, ",") ? read_array(linker, cursor, element) : NULL;
}

/* A port is VL_IN8(NAME[COUNT], MSB, LSB), or the like. */
static const struct link_type *read_port(struct linker *linker, struct link_cursor *cursor,
                                         struct link_name *name) {
    struct link_name macro = link_advance(cursor);
    link_advance(cursor);
    *name = link_advance(cursor);
    struct link_cursor dimensions = *cursor;
    char last = macro.start[macro.length - 1];
    const struct link_type *type = last == '8'   ? &byte
                                   : last == '6' ? &half
                                   : last == '4' ? &double_word
                                                 : &word;
    for (int commas = 0; last == 'W' && commas < 3 && cursor->token.length;)
        commas += *link_advance(cursor).start == ',';
    if (last == 'W')
        type = read_array(linker, cursor, &word);
    if (type && link_accept(&dimensions, "["))
        type = read_array(linker, &dimensions, type);
    return link_is_at(&dimensions, ",") ? type : NULL;
}

static const char *read_model_file(struct linker *linker, const char *name) {
    return link_text(linker, link_read(linker, link_path(linker, link_format(linker, "model/%s.h", name))));
}

static const struct link_table *read_class(struct linker *linker, struct link_name class) {
    struct link_table *types = link_allocate(linker, sizeof *types);
    const char *text = read_model_file(linker, link_format(linker, "%.*s", LINK_SHOW(class)));
    for (struct link_name line; link_next_line(&text, &line);) {
        struct link_cursor cursor = link_cursor_at(line.start);
        struct link_name name = {0};
        bool is_port =
            link_starts_with(cursor.token.start, "VL_IN") || link_starts_with(cursor.token.start, "VL_OUT");
        const struct link_type *type =
            is_port ? read_port(linker, &cursor, &name) : link_read_type(linker, &cursor);
        if (!is_port)
            name = link_advance(&cursor);
        if (type && (is_port || link_is_at(&cursor, ";")))
            link_insert(linker, types, name, type);
    }
    return types;
}

/* Takes the lines `OUTER.MEMBER = &INNER;`. */
static void read_pointers(struct linker *linker, const struct link_table *instances, const char *text) {
    for (struct link_name line; link_next_line(&text, &line);) {
        struct link_cursor cursor = link_cursor_at(line.start);
        struct link_instance *outer = link_lookup(instances, link_advance(&cursor));
        if (!outer || !link_accept(&cursor, "."))
            continue;
        struct link_name member = link_advance(&cursor);
        if (link_accept(&cursor, "=") && link_accept(&cursor, "&") && link_lookup(instances, cursor.token))
            link_insert(linker, &outer->instances, member, link_lookup(instances, cursor.token));
    }
}

struct link_table link_read_instances(struct linker *linker, link_strings sources) {
    struct link_table instances = {0}, classes = {0};
    const char *text = read_model_file(linker, "Vweft_region__Syms");
    for (struct link_name line; link_next_line(&text, &line);) {
        struct link_cursor cursor = link_cursor_at(line.start);
        struct link_name class = link_advance(&cursor), name = link_advance(&cursor);
        if (!link_starts_with(class.start, "Vweft_region_") || !link_starts_with(name.start, "TOP") ||
            !link_is_at(&cursor, ";"))
            continue;
        if (!link_lookup(&classes, class))
            link_insert(linker, &classes, class, read_class(linker, class));
        struct link_instance *instance = link_allocate(linker, sizeof *instance);
        instance->name = link_format(linker, "%.*s", LINK_SHOW(name));
        instance->class = class;
        instance->types = link_lookup(&classes, class);
        link_insert(linker, &instances, name, instance);
    }
    WEFT_EACH(path, sources)
        if (strstr(basename(*path), "__Syms"))
            read_pointers(linker, &instances, link_text(linker, link_read(linker, *path)));
    return instances;
}
