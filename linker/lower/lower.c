/* Leaves out the modules that a kernel does not use, and runs the passes over the others. */
#include "linker/lower/lower.h"

#include "linker/lower/passes.h"
#include "linker/verilog/hierarchy.h"

#define GLOBAL_SIGNALS "glbl"
#define NOT_MODULES "assign wire reg tri modport let and nand or nor xor xnor not buf"

typedef void pass(struct link_lowering *lowering, const struct link_node *unit);

/* Xilinx's models find the global reset in a second top module. From any instance below the kernel, an
   instance of that name in the kernel is found just as well. */
static bool uses_global_signals(const struct link_item *item) {
    if (!memmem(item->start, (size_t)(item->end - item->start), GLOBAL_SIGNALS, strlen(GLOBAL_SIGNALS)))
        return false;
    struct link_lexer lexer = {.next = item->start, .end = item->end};
    LINK_EACH_TOKEN(token, lexer)
        if (link_token_is(token, GLOBAL_SIGNALS) && link_token_is(link_peek(lexer), "."))
            return true;
    return false;
}

static bool has_global_instance(const struct link_node *unit) {
    LINK_EACH_NODE(node, unit)
        if (node->kind == LINK_NODE_SIMPLE && link_token_is(link_peek(link_lexer_in(node)), GLOBAL_SIGNALS))
            return true;
    return false;
}

/* `known` has the modules that are defined, and gets the others. */
static void find_undefined(struct link_lowering *lowering, const struct link_node *unit,
                           struct link_table *known) {
    LINK_EACH_NODE(node, unit) {
        if (node->kind != LINK_NODE_SIMPLE || node->is_statement || link_token_is(node->keyword, NOT_MODULES))
            continue;
        struct link_lexer lexer = link_lexer_in(node);
        struct link_token next = link_next_token(&lexer);
        if (next.kind == LINK_TOKEN_NAME && link_token_is(next = link_next_token(&lexer), "[")) {
            link_close_bracket(&lexer);
            next = link_next_token(&lexer);
        }
        if (link_token_is(next, "# (") && link_set_add(lowering->linker, known, node->keyword.text))
            *LINK_APPEND(lowering->linker, lowering->result.undefined) = node->keyword.text;
    }
}

static link_items drop_unused(struct link_lowering *lowering, const char *top) {
    link_items items = link_items_of(lowering->linker, lowering->text), used = {0};
    struct link_table reached = link_reached_from(lowering->linker, items, link_name_of(top), true);
    WEFT_EACH(item, items) {
        /* A module with no end is a fault to be shown, which may also hide the modules after it. */
        bool has_end = *item->end;
        if (item->keyword.length && item->names.count && has_end &&
            !link_lookup(&reached, item->names.items[0]))
            link_replace(lowering, item->start, item->end, "");
        else
            *LINK_APPEND(lowering->linker, used) = *item;
    }
    return used;
}

static struct link_table list_modules(struct link_lowering *lowering, link_items items) {
    struct link_table modules = {0};
    WEFT_EACH(item, items) {
        if (!item->keyword.length || !item->names.count)
            continue;
        link_set_add(lowering->linker, &modules, item->names.items[0]);
        if (link_same_names(item->keyword, link_name_of("interface")))
            link_insert(lowering->linker, &lowering->interfaces, item->names.items[0],
                        link_allocate(lowering->linker, sizeof(link_names)));
    }
    return modules;
}

struct link_lowered link_lower(struct linker *linker, const char *text, const char *top,
                               const struct link_table *refused) {
    static pass *const first_passes[] = {link_drop_assertions,
                                         link_drop_waits,
                                         link_lower_holds,
                                         link_drop_redeclarations,
                                         link_lower_floating_tests,
                                         link_lower_primitive,
                                         link_lower_interface_widths,
                                         link_find_undriven_outputs,
                                         link_take_input_defaults};
    static pass *const second_passes[] = {link_mark_open_inputs, link_name_primitives,
                                          link_declare_interface_widths, link_disconnect_undriven_outputs,
                                          link_give_input_defaults};
    struct link_lowering lowering = {.linker = linker, .text = text, .refused = refused};
    link_items items = drop_unused(&lowering, top);
    struct link_table known = list_modules(&lowering, items);
    link_tree tree = {0};
    bool needs_global_signals = false;
    WEFT_EACH(item, items) {
        needs_global_signals |= uses_global_signals(item);
        if (!link_parse(linker, item->start, item->end, &tree))
            continue;
        find_undefined(&lowering, tree.items, &known);
        for (size_t i = 0; i < WEFT_COUNT(first_passes); i++)
            first_passes[i](&lowering, tree.items);
    }
    bool has_more = needs_global_signals || lowering.floating_inputs.count || lowering.primitives.count ||
                    lowering.interfaces.count || lowering.undriven_outputs.count ||
                    lowering.input_defaults.count;
    WEFT_EACH(item, items) {
        if (!has_more || !link_parse(linker, item->start, item->end, &tree))
            continue;
        for (size_t i = 0; i < WEFT_COUNT(second_passes); i++)
            second_passes[i](&lowering, tree.items);
        if (needs_global_signals && link_item_is(item, link_name_of(top)) && !has_global_instance(tree.items))
            link_add_item(&lowering, tree.items, GLOBAL_SIGNALS " " GLOBAL_SIGNALS "();");
    }
    lowering.result.text = link_apply_edits(&lowering);
    return lowering.result;
}
