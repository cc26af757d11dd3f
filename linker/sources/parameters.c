/* Gives a kernel's top module the parameters that it was packaged with. They replace the defaults in its
   text, so that the simulator, a card and a later link of the image all see the same. */
#include "linker/sources/sources.h"
#include "linker/verilog/items.h"
#include "linker/verilog/tokens.h"

/* Leaves the lexer after the parameter's name. Returns false if the module has none that can be set. The name
   may be used before it is declared, so it counts only as an entry of a list of parameters. */
static bool find_declaration(struct link_lexer *lexer, const char *name) {
    enum {
        NO_LIST = -1
    };
    int depth = 0, list_depth = NO_LIST;
    bool in_value = false, is_past_header = false;
    struct link_token previous = {0};
    for (struct link_token token; (token = link_next_token(lexer)).kind; previous = token) {
        depth += link_nesting(token);
        is_past_header |= link_token_is(token, "input");
        /* The header's list needs no keyword. */
        if (link_token_is(token, "parameter") ||
            (!is_past_header && depth == 1 && link_token_is(previous, "#"))) {
            list_depth = depth;
            in_value = false;
        } else if (depth < list_depth || link_token_is(token, "localparam ;")) {
            list_depth = NO_LIST;
        } else if (depth == list_depth && link_token_is(token, "= ,")) {
            in_value = link_token_is(token, "=");
        } else if (depth == list_depth && !in_value && token.kind == LINK_TOKEN_NAME &&
                   link_same_names(token.text, link_name_of(name)) &&
                   link_token_is(link_peek(*lexer), "= , )")) {
            return true;
        }
    }
    return false;
}

static const char *set_parameter(struct linker *linker, const struct link_kernel *kernel, const char *text,
                                 struct link_parameter parameter) {
    struct link_lexer lexer = {.next = text};
    if (!find_declaration(&lexer, parameter.name)) {
        link_warn(linker, "kernel %s is packaged with the parameter %.100s, which module %s does not have",
                  kernel->name, parameter.name, kernel->module);
        return text;
    }
    const char *start = lexer.next;
    for (int depth = 0; link_peek(lexer).kind && (depth || !link_token_is(link_peek(lexer), ", ) ;"));)
        depth += link_nesting(link_next_token(&lexer));
    struct weft_writer *out = link_buffer(linker);
    weft_put_raw(out, text, (size_t)(start - text));
    weft_print(out, " = %s ", parameter.value);
    link_put_blanked(out, start, lexer.next);
    weft_put_raw(out, lexer.next, strlen(lexer.next));
    return link_text(linker, out);
}

const char *link_set_parameters(struct linker *linker, const struct link_kernel *kernel, const char *text) {
    if (!kernel->parameters.count)
        return text;
    struct weft_writer *out = link_buffer(linker);
    link_items items = link_items_of(linker, text);
    /* There may be several copies of the module, which must stay alike. */
    WEFT_EACH(item, items) {
        if (!link_item_is(item, link_name_of(kernel->module)))
            continue;
        const char *module = link_format(linker, "%.*s", (int)(item->end - item->start), item->start);
        WEFT_EACH(parameter, kernel->parameters)
            module = set_parameter(linker, kernel, module, *parameter);
        weft_put_raw(out, text, (size_t)(item->start - text));
        weft_put_raw(out, module, strlen(module));
        text = item->end;
    }
    weft_put_raw(out, text, strlen(text));
    return link_text(linker, out);
}
