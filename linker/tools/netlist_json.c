/* Verilator's netlist as JSON. Each node has an "addr", by which others refer to it. */
#include "linker/tools/netlist.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    DEPTH_OF_STRUCT_MEMBERS = 7
};

void link_ask_for_netlist(struct linker *linker, link_strings *command, const char *path) {
    link_add_strings(linker, command, "--json-only", "--json-only-output", path, NULL);
}

/* Empties whatever lies deeper than types do. Long expressions would pass the parser's limit on nesting. */
static void drop_logic(char *text) {
    char *kept = text;
    int depth = 0;
    bool in_string = false, escaped = false;
    for (; *text; text++) {
        depth -= !in_string && (*text == '}' || *text == ']');
        if (depth <= DEPTH_OF_STRUCT_MEMBERS)
            *kept++ = *text;
        depth += !in_string && (*text == '{' || *text == '[');
        in_string ^= *text == '"' && !escaped;
        escaped = *text == '\\' && !escaped;
    }
    *kept = '\0';
}

static const char *field(const json_t *node, const char *name) {
    const char *text = json_string_value(json_object_get(node, name));
    return text ? text : "";
}

static bool is(const json_t *node, const char *type) {
    return !strcmp(field(node, "type"), type);
}

static const json_t *find_node(const json_t *nodes, const char *name, const char *value) {
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (!strcmp(field(json_array_get(nodes, i), name), value))
            return json_array_get(nodes, i);
    return NULL;
}

/* Takes 7:0 or [7:0]. No range is one bit. */
static uint32_t range_length(const char *range) {
    char *colon = NULL;
    long left = strtol(range + (*range == '['), &colon, 10);
    return *colon == ':' ? labs(left - strtol(colon + 1, NULL, 10)) + 1 : 1;
}

static uint32_t lowest_index(const json_t *type) {
    const char *range = is(type, "BASICDTYPE") ? field(type, "range") : NULL,
               *colon = range ? strchr(range, ':') : NULL;
    long index = colon ? strtol(colon + 1, NULL, 10) : 0;
    return index > 0 && index <= strtol(range, NULL, 10) ? (uint32_t)index : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is */
static uint32_t type_bits(const json_t *types, const char *address) {
    const json_t *type = find_node(types, "addr", address);
    if (is(type, "BASICDTYPE"))
        return range_length(field(type, "range"));
    if (is(type, "REFDTYPE") || is(type, "ENUMDTYPE") || is(type, "PACKARRAYDTYPE"))
        return type_bits(types, field(type, "refDTypep")) * range_length(field(type, "declRange"));
    const json_t *members = json_object_get(type, "membersp");
    uint32_t bits = 0;
    for (size_t i = 0; i < json_array_size(members) && !(i && is(type, "UNIONDTYPE")); i++)
        bits += type_bits(types, field(json_array_get(members, i), "dtypep"));
    return bits;
}

static void release_json(void *root) {
    json_decref(root);
}

/* Verilator escapes a name as C does, and then again for JSON. */
static const char *unescaped(struct linker *linker, const char *name) {
    char *text = link_format(linker, "%s", name), *kept = text;
    for (const char *next = name; *next; next++) {
        bool is_octal = *next == '\\' && strspn(next + 1, "01234567") >= 3;
        next += *next == '\\' && next[1];
        *kept++ = (char)(is_octal ? (next[0] - '0') << 6 | (next[1] - '0') << 3 | (next[2] - '0') : *next);
        next += is_octal ? 2 : 0;
    }
    *kept = '\0';
    return text;
}

static const char *memory_name(struct linker *linker, const char *call) {
    json_t *node = json_loads(call, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *name = json_array_get(json_object_get(node, "filenamep"), 0);
    if (node)
        link_defer(linker, node, release_json);
    return is(name, "CONST") ? link_constant_text(linker, unescaped(linker, field(name, "name"))) : NULL;
}

static bool opens(const char *text, const char *type) {
    static const char opening[] = "{\"type\":\"";
    return link_starts_with(text, opening) && link_starts_with(text + strlen(opening), type) &&
           text[strlen(opening) + strlen(type)] == '"';
}

/* The calls lie deeper than the parser can go, so the text is scanned. */
static link_memory_files read_memories(struct linker *linker, const char *text) {
    link_memory_files memories = {0};
    WEFT_VECTOR(const char *) nodes = {0};
    size_t depth = 0;
    for (; (text = strpbrk(text, "\"{}")); text++) {
        if (*text == '"') {
            while (text[1] && *++text != '"')
                text += *text == '\\' && text[1];
        } else if (*text == '}') {
            depth -= depth > 0;
        } else {
            size_t owner = depth;
            while (opens(text, "READMEM") && owner && opens(nodes.items[owner - 1], "BEGIN"))
                owner--;
            if (opens(text, "READMEM"))
                *LINK_APPEND(linker, memories) = (struct link_memory_file){
                    memory_name(linker, text), owner && opens(nodes.items[owner - 1], "INITIAL")};
            if (depth == nodes.count)
                (void)LINK_APPEND(linker, nodes);
            nodes.items[depth++] = text;
        }
    }
    return memories;
}

struct link_netlist link_read_netlist(struct linker *linker, const char *path) {
    char *text = link_text(linker, link_read(linker, path));
    link_memory_files memories = read_memories(linker, text);
    drop_logic(text);
    json_error_t error;
    json_t *root = json_loads(text, 0, &error);
    if (!root)
        link_fail(linker, "cannot read Verilator's netlist: %s", error.text);
    link_defer(linker, root, release_json);

    const json_t *table = find_node(json_object_get(root, "miscsp"), "type", "TYPETABLE");
    /* Modules are sorted from the top down. */
    const json_t *top = find_node(json_object_get(root, "modulesp"), "type", "MODULE");
    const json_t *types = json_object_get(table, "typesp"), *items = json_object_get(top, "stmtsp");
    link_pins pins = {0};
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const char *direction = field(item, "direction");
        if (is(item, "VAR") && *direction && strcmp(direction, "NONE") != 0)
            *LINK_APPEND(linker, pins) =
                (struct link_pin){.name = field(item, "name"),
                                  .is_output = strcmp(direction, "INPUT") != 0,
                                  .bits = type_bits(types, field(item, "dtypep")),
                                  .lowest = lowest_index(find_node(types, "addr", field(item, "dtypep")))};
    }
    return (struct link_netlist){pins, memories};
}
