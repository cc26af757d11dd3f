/* Parses only as much as it takes to find where an item ends, and what names it brings. */
#include "linker/verilog/items.h"

#include "linker/verilog/tokens.h"

#include <stdlib.h>

#define BLOCK_KEYWORDS LINK_MODULE_KEYWORDS " class function task config covergroup property sequence"

struct weft_digest link_digest_tokens(struct linker *linker, const char *start, const char *end) {
    struct weft_writer tokens = {0};
    weft_put_raw(&tokens, "", 0);
    struct link_lexer lexer = {.next = start, .end = end};
    LINK_EACH_TOKEN(token, lexer) {
        weft_put_raw(&tokens, token.start, (size_t)(token.end - token.start));
        weft_put_raw(&tokens, " ", 1);
    }
    struct weft_digest digest = weft_digest_of(tokens.data, tokens.bytes);
    free(tokens.data);
    if (tokens.failed)
        link_fail(linker, "out of memory");
    return digest;
}

/* The last name before the parameters, the ports, or whatever else follows one. */
static struct link_name read_block_name(struct link_lexer *lexer) {
    struct link_name name = {0};
    for (int depth = 0;;) {
        struct link_token token = link_peek(*lexer);
        if (!token.kind || (!depth && link_token_is(token, "; ( # @ import extends implements")))
            return name;
        depth += link_nesting(link_next_token(lexer));
        if (!depth && token.kind == LINK_TOKEN_NAME)
            name = token.text;
    }
}

static void read_block(struct linker *linker, struct link_lexer *lexer, struct link_token opener,
                       struct link_item *item) {
    bool is_module = link_token_is(opener, "module macromodule");
    const char *closer = is_module ? "endmodule"
                         : link_token_is(opener, "covergroup")
                             ? "endgroup"
                             : link_format(linker, "end%.*s", LINK_SHOW(opener.text));
    if (link_token_is(opener, LINK_MODULE_KEYWORDS))
        item->keyword = opener.text;
    struct link_name name = read_block_name(lexer);
    if (name.length)
        *LINK_APPEND(linker, item->names) = name;
    int depth = 1;
    for (struct link_token token; depth && (token = link_next_token(lexer)).kind;)
        if (token.kind == LINK_TOKEN_NAME)
            depth += (is_module && link_token_is(token, "module")) - link_token_is(token, closer);
    if (link_token_is(link_peek(*lexer), ":")) {
        link_next_token(lexer);
        link_next_token(lexer);
    }
}

/* Takes the declared names, and an enumeration's, from a typedef, a parameter, a variable or their like. */
static void read_statement(struct linker *linker, struct link_lexer *lexer, struct link_token token,
                           struct link_item *item) {
    bool declares = !link_token_is(token, "import export bind timeunit timeprecision");
    bool in_value = false, in_enum = false;
    struct link_token previous = {0};
    struct link_name last = {0};
    for (int depth = 0; token.kind; previous = token, token = link_next_token(lexer)) {
        depth += link_nesting(token);
        in_enum = link_token_is(token, "enum") || (in_enum && (depth || !link_token_is(token, "}")));
        if (token.kind == LINK_TOKEN_NAME && in_enum && depth == 1 && link_token_is(previous, "{ ,"))
            *LINK_APPEND(linker, item->names) = token.text;
        if (depth > 0)
            continue;
        if (token.kind == LINK_TOKEN_NAME) {
            last = token.text;
        } else if (link_token_is(token, "= , ;")) {
            if (declares && !in_value && last.length)
                *LINK_APPEND(linker, item->names) = last;
            in_value = *token.start == '=';
            if (*token.start == ';')
                return;
        }
    }
}

/* Attributes and qualifiers come before the word that tells an item's kind. */
static struct link_token read_opener(struct link_lexer *lexer, struct link_token token) {
    while (link_token_is(token, "(")) {
        for (int depth = 1; depth && (token = link_next_token(lexer)).kind;)
            depth += link_nesting(token);
        token = link_next_token(lexer);
    }
    return link_token_is(token, "virtual interface") && link_token_is(link_peek(*lexer), "class")
               ? link_next_token(lexer)
               : token;
}

static link_items read_items(struct linker *linker, const char *text) {
    link_items items = {0};
    struct link_lexer lexer = {.next = text};
    for (struct link_token token;
         (token = link_next_token(&lexer)).kind && !link_token_is(token, "endpackage");) {
        struct link_item item = {.start = token.start, .file = lexer.file};
        token = read_opener(&lexer, token);
        if (link_token_is(token, BLOCK_KEYWORDS))
            read_block(linker, &lexer, token, &item);
        else
            read_statement(linker, &lexer, token, &item);
        item.end = lexer.next;
        item.digest = link_digest_tokens(linker, item.start, item.end);
        *LINK_APPEND(linker, items) = item;
    }
    return items;
}

link_items link_modules_of(struct linker *linker, const char *text) {
    link_items modules = {0};
    struct link_lexer lexer = {.next = text};
    LINK_EACH_TOKEN(token, lexer) {
        if (!link_token_is(token, "module"))
            continue;
        struct link_item item = {.start = token.start};
        read_block(linker, &lexer, token, &item);
        item.end = lexer.next;
        if (item.names.count)
            *LINK_APPEND(linker, modules) = item;
    }
    return modules;
}

bool link_item_is(const struct link_item *item, struct link_name name) {
    return item->keyword.length && item->names.count && link_same_names(item->names.items[0], name);
}

static const struct link_item *find_package(link_items items, struct link_name name) {
    WEFT_EACH(item, items)
        if (link_item_is(item, name))
            return item;
    return NULL;
}

static void add_imported_names(struct linker *linker, link_items items, struct link_item *import) {
    struct link_lexer lexer = {.next = import->start, .end = import->end};
    LINK_EACH_TOKEN(token, lexer) {
        const struct link_item *package =
            link_token_is(link_peek(lexer), "::") ? find_package(items, token.text) : NULL;
        const char *header_end = package ? strchr(package->names.items[0].start, ';') : NULL;
        link_items members = header_end ? read_items(linker, header_end + 1) : (link_items){0};
        WEFT_EACH(member, members) {
            WEFT_EACH(name, member->names)
                *LINK_APPEND(linker, import->names) = *name;
        }
    }
}

link_items link_items_of(struct linker *linker, const char *text) {
    link_items items = read_items(linker, text);
    WEFT_EACH(item, items)
        if (link_token_is(link_peek((struct link_lexer){.next = item->start}), "import"))
            add_imported_names(linker, items, item);
    return items;
}
