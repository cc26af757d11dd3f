/* Gives a module whose ports are SystemVerilog interfaces a parent with plain pins. The signal S of port P
   becomes the pin P_S, and the interface's parameters and types get the same prefix. */
#include "linker/core/parts.h"
#include "linker/verilog/items.h"
#include "linker/verilog/syntax.h"

#define DIRECTIONS "input output inout"

/* An entry of a list, as TYPE NAME REST. One with no type of its own has that of the entry before it. */
struct entry {
    struct link_name type, name, rest;
};
typedef WEFT_VECTOR(struct entry) entry_list;

struct flattening {
    struct linker *linker;
    const char *module;
    link_items items;
    const char *pins;
    struct weft_writer *body;
};

static struct link_name between(const char *start, const char *end) {
    return (struct link_name){start, (size_t)(end - start)};
}

/* Reads up to a closing bracket or a semicolon. An entry's name is its last before any = . */
static entry_list read_entries(struct linker *linker, struct link_lexer *lexer) {
    entry_list entries = {0};
    for (struct link_token end = {0}; !end.kind || link_token_is(end, ",");) {
        struct link_lexer entry = *lexer;
        struct link_token first = link_peek(entry), name = {0};
        entry.end = (end = link_end_of_entry(lexer)).start;
        for (struct link_token token; (token = link_next_token(&entry)).kind && !link_token_is(token, "=");) {
            name = token.kind == LINK_TOKEN_NAME ? token : name;
            if (link_nesting(token) > 0)
                link_close_bracket(&entry);
        }
        if (!name.kind || !end.kind)
            break;
        struct link_name type = between(first.start, name.start);
        if (!type.length && entries.count)
            type = entries.items[entries.count - 1].type;
        *LINK_APPEND(linker, entries) = (struct entry){type, name.text, between(name.end, end.start)};
    }
    return entries;
}

struct header {
    struct link_name imports;
    entry_list parameters, ports;
};

static struct header read_header(struct linker *linker, const struct link_node *node) {
    struct link_lexer lexer = link_lexer_in(node);
    struct header header = {.imports = between(lexer.next, lexer.next)};
    LINK_EACH_TOKEN(token, lexer) {
        if (link_token_is(token, "#") && link_next_token(&lexer).kind)
            header.parameters = read_entries(linker, &lexer);
        else if (link_token_is(token, "("))
            header.ports = read_entries(linker, &lexer);
        else if (link_token_is(token, ";") && token.end != node->end)
            header.imports = between(header.imports.start, token.end);
    }
    return header;
}

static struct link_lexer lexer_of(struct link_name text) {
    return (struct link_lexer){.next = text.start, .end = text.start + text.length};
}

static bool starts_with(struct link_name text, const char *words) {
    return link_token_is(link_peek(lexer_of(text)), words);
}

/* On one line, and with `prefix` before each of the `names`. */
static const char *renamed(struct linker *linker, struct link_name text, const struct link_table *names,
                           const char *prefix) {
    struct weft_writer *out = link_buffer(linker);
    struct link_lexer lexer = lexer_of(text);
    struct link_token previous = {.end = text.start};
    for (struct link_token token; (token = link_next_token(&lexer)).kind; previous = token) {
        bool is_own = names && token.kind == LINK_TOKEN_NAME && link_lookup(names, token.text) &&
                      !link_token_is(previous, ". ::");
        weft_print(out, "%s%s%.*s", token.start > previous.end ? " " : "", is_own ? prefix : "",
                   (int)(token.end - token.start), token.start);
    }
    return link_text(linker, out);
}

static bool parse_named(const struct flattening *flattening, struct link_name name, const char *keyword,
                        link_tree *tree) {
    WEFT_EACH(item, flattening->items)
        if (link_item_is(item, name) && link_same_names(item->keyword, link_name_of(keyword)))
            return link_parse(flattening->linker, item->start, item->end, tree);
    return false;
}

/* One interface port, or the module itself, which has no prefix. */
struct scope {
    struct flattening *flattening;
    const char *prefix;
    struct link_table names;
};

static void declare(const struct scope *scope, const char *keyword, struct entry entry) {
    struct linker *linker = scope->flattening->linker;
    weft_print(scope->flattening->body, "  %s%s %s%.*s %s;\n", keyword,
               renamed(linker, entry.type, &scope->names, scope->prefix), scope->prefix,
               LINK_SHOW(entry.name), renamed(linker, entry.rest, &scope->names, scope->prefix));
}

static void add_pin(struct scope *scope, const char *direction, struct entry entry) {
    struct flattening *flattening = scope->flattening;
    flattening->pins = link_format(flattening->linker, "%s%s%s%.*s", flattening->pins,
                                   *flattening->pins ? ", " : "", scope->prefix, LINK_SHOW(entry.name));
    const char *value = memchr(entry.rest.start, '=', entry.rest.length);
    entry.rest = value ? between(entry.rest.start, value) : entry.rest;
    declare(scope, direction, entry);
}

static const char *connection(const struct scope *scope, const char *list, struct link_name name) {
    return link_format(scope->flattening->linker, "%s%s.%.*s(%s%.*s)", list, *list ? ", " : "",
                       LINK_SHOW(name), scope->prefix, LINK_SHOW(name));
}

/* Returns them as an instance's parameters. */
static const char *copy_parameters(struct scope *scope, entry_list parameters) {
    const char *settings = "";
    bool is_local = false;
    WEFT_EACH(parameter, parameters)
        link_set_add(scope->flattening->linker, &scope->names, parameter->name);
    WEFT_EACH(parameter, parameters) {
        bool has_keyword = starts_with(parameter->type, "parameter localparam");
        is_local = has_keyword ? starts_with(parameter->type, "localparam") : is_local;
        declare(scope, has_keyword ? "" : "parameter ", *parameter);
        settings = is_local ? settings : connection(scope, settings, parameter->name);
    }
    return *settings ? link_format(scope->flattening->linker, "#(%s)", settings) : "";
}

/* Copies the interface's types and constants. Returns its signals, and gives the entries of the modport. */
static entry_list read_body(struct scope *scope, const struct link_node *unit, struct link_name modport,
                            entry_list *directions) {
    struct linker *linker = scope->flattening->linker;
    entry_list signals = {0};
    LINK_EACH_CHILD(node, unit) {
        struct link_lexer lexer = {.next = node->keyword.start, .end = node->end};
        if (node->kind != LINK_NODE_SIMPLE || link_token_is(node->keyword, "assign"))
            continue;
        if (link_token_is(node->keyword, "modport")) {
            for (struct link_token token, previous = {0}; (token = link_next_token(&lexer)).kind;
                 previous = token)
                if (link_token_is(token, "(") && link_same_names(previous.text, modport))
                    *directions = read_entries(linker, &lexer);
            continue;
        }
        bool is_signal = !link_token_is(node->keyword, "typedef parameter localparam import");
        entry_list entries =
            link_token_is(node->keyword, "import") ? (entry_list){0} : read_entries(linker, &lexer);
        WEFT_EACH(entry, entries) {
            if (is_signal)
                *LINK_APPEND(linker, signals) = *entry;
            else
                link_set_add(linker, &scope->names, entry->name);
        }
        if (!is_signal)
            weft_print(
                scope->flattening->body, "  %s\n",
                renamed(linker, between(node->keyword.start, node->end), &scope->names, scope->prefix));
    }
    return signals;
}

static void flatten_port(struct flattening *flattening, struct entry port, const struct link_node *interface,
                         struct link_name modport) {
    struct linker *linker = flattening->linker;
    struct scope scope = {flattening, link_format(linker, "%.*s_", LINK_SHOW(port.name)), {0}};
    struct header header = read_header(linker, interface + 1);
    weft_print(flattening->body, "  %s\n", renamed(linker, header.imports, NULL, ""));
    const char *settings = copy_parameters(&scope, header.parameters), *connections = "";
    entry_list directions = {0}, signals = read_body(&scope, interface, modport, &directions);
    if (!directions.count || link_peek(lexer_of(port.rest)).kind)
        link_fail(linker,
                  "core %s: port %.*s must be a single interface, with a modport that gives its signals' "
                  "directions",
                  flattening->module, LINK_SHOW(port.name));
    WEFT_EACH(pin, header.ports) {
        add_pin(&scope, "", *pin);
        connections = connection(&scope, connections, pin->name);
    }
    weft_print(flattening->body, "  %.*s %s %.*s (%s);\n", LINK_SHOW(interface[1].keyword.text), settings,
               LINK_SHOW(port.name), connections);
    WEFT_EACH(direction, directions) {
        WEFT_EACH(signal, signals) {
            if (!link_same_names(signal->name, direction->name) || !starts_with(direction->type, DIRECTIONS))
                continue;
            bool is_input = starts_with(direction->type, "input");
            add_pin(
                &scope, is_input ? "input " : "output ",
                (struct entry){signal->type, signal->name, between(signal->rest.start, signal->rest.start)});
            weft_print(flattening->body, "  assign %1$.*2$s%5$c%3$.*4$s = %1$.*2$s%6$c%3$.*4$s;\n",
                       port.name.start, (int)port.name.length, signal->name.start, (int)signal->name.length,
                       is_input ? '.' : '_', is_input ? '_' : '.');
        }
    }
}

const char *core_flatten(struct linker *linker, const char *rtl, const char *module, const char *name) {
    struct flattening flattening = {linker, module, link_items_of(linker, rtl), "", link_buffer(linker)};
    struct scope scope = {&flattening, "", {0}};
    link_tree tree = {0}, interface = {0};
    if (!parse_named(&flattening, link_name_of(module), "module", &tree))
        return NULL;
    struct header header = read_header(linker, tree.items + 1);
    const char *settings = copy_parameters(&scope, header.parameters), *connections = "";
    bool has_interface = false;
    WEFT_EACH(port, header.ports) {
        struct link_lexer type = lexer_of(port->type);
        struct link_name kind = link_next_token(&type).text;
        link_next_token(&type);
        if (parse_named(&flattening, kind, "interface", &interface)) {
            flatten_port(&flattening, *port, interface.items, link_next_token(&type).text);
            has_interface = true;
        } else {
            add_pin(&scope, "", *port);
        }
        connections = connection(&scope, connections, port->name);
    }
    if (!has_interface)
        return NULL;
    return link_format(linker, "module %s %s (%s);\n%s  %s %s core (%s);\nendmodule\n", name,
                       renamed(linker, header.imports, NULL, ""), flattening.pins,
                       link_text(linker, flattening.body), module, settings, connections);
}
