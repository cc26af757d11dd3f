/* Any mention of a module's name counts as a use, so a hierarchy may hold more than is elaborated. */
#include "linker/verilog/hierarchy.h"

#include "linker/verilog/tokens.h"

typedef WEFT_VECTOR(const struct link_item *) item_list;

static struct link_table index_by_name(struct linker *linker, link_items items) {
    struct link_table by_name = {0};
    WEFT_EACH(item, items) {
        if (!item->keyword.length || !item->names.count)
            continue;
        link_insert(linker, &by_name, item->names.items[0], link_allocate(linker, sizeof(item_list)));
        *LINK_APPEND(linker, *(item_list *)link_lookup(&by_name, item->names.items[0])) = item;
    }
    return by_name;
}

static void reach(struct linker *linker, const struct link_table *by_name, struct link_name name,
                  struct link_table *reached, item_list *pending) {
    const item_list *copies = link_lookup(by_name, name);
    if (copies && link_set_add(linker, reached, name))
        WEFT_EACH(copy, *copies)
            *LINK_APPEND(linker, *pending) = *copy;
}

static void follow(struct linker *linker, const struct link_table *by_name, struct link_table *reached,
                   item_list pending) {
    for (size_t i = 0; i < pending.count; i++) {
        struct link_lexer lexer = {.next = pending.items[i]->start, .end = pending.items[i]->end};
        LINK_EACH_TOKEN(token, lexer)
            if (token.kind == LINK_TOKEN_NAME)
                reach(linker, by_name, token.text, reached, &pending);
    }
}

struct link_table link_reached_from(struct linker *linker, link_items items, struct link_name top,
                                    bool with_loose_items) {
    struct link_table by_name = index_by_name(linker, items), reached = {0};
    item_list pending = {0};
    reach(linker, &by_name, top, &reached, &pending);
    WEFT_EACH(item, items)
        if (with_loose_items && !item->keyword.length)
            *LINK_APPEND(linker, pending) = item;
    follow(linker, &by_name, &reached, pending);
    return reached;
}

/* A testbench has none. */
static bool has_ports(const struct link_item *item) {
    struct link_lexer lexer = {.next = item->names.items[0].start + item->names.items[0].length,
                               .end = item->end};
    struct link_token previous = {0};
    for (int depth = 0;;) {
        struct link_token token = link_next_token(&lexer);
        if (!token.kind || (!depth && link_token_is(token, ";") && !link_token_is(previous, "*")))
            return false;
        if (!depth && link_token_is(token, "(") && !link_token_is(previous, "#"))
            return !link_token_is(link_peek(lexer), ")");
        depth += link_nesting(token);
        previous = token;
    }
}

const char *link_root_module(struct linker *linker, link_strings sources) {
    link_items modules = {0};
    WEFT_EACH(source, sources) {
        link_items items = link_modules_of(linker, *source);
        WEFT_EACH(item, items)
            if (has_ports(item))
                *LINK_APPEND(linker, modules) = *item;
    }
    struct link_table by_name = index_by_name(linker, modules), covered = {0};
    struct link_name best = {0};
    size_t most = 0;
    WEFT_EACH(module, modules) {
        struct link_name name = module->names.items[0];
        if (link_lookup(&covered, name))
            continue;
        struct link_table reached = {0};
        item_list pending = {0};
        reach(linker, &by_name, name, &reached, &pending);
        follow(linker, &by_name, &reached, pending);
        WEFT_EACH(other, modules)
            if (link_lookup(&reached, other->names.items[0]))
                link_set_add(linker, &covered, other->names.items[0]);
        if (reached.count > most) {
            most = reached.count;
            best = name;
        }
    }
    return most ? link_format(linker, "%.*s", LINK_SHOW(best)) : NULL;
}
