/* Gives a kernel's top module the parameters that it was packaged with, and those of -G. They replace the
   defaults in its text, so that the simulator, a card and a later link of the image all see the same. */
#include "linker/sources/sources.h"
#include "linker/support/names.h"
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

static struct link_name setting_of(struct linker *linker, struct link_parameter parameter) {
    return link_name_of(link_format(linker, "%s=%s", parameter.name, parameter.value));
}

/* A shell takes the quotes off a string, so they come back where the default is one. */
static const char *value_for(struct linker *linker, struct link_parameter parameter,
                             struct link_lexer declaration) {
    const char *value = parameter.value;
    size_t length = strlen(value);
    link_next_token(&declaration);
    bool is_number = length && !value[strspn(value, "0123456789+-.eE")] && strpbrk(value, "0123456789");
    if (!parameter.is_required)
        return value;
    if (length > 1 && *value == '"' && value[length - 1] == '"')
        return link_verilog_string(linker, link_format(linker, "%.*s", (int)length - 2, value + 1));
    if (link_peek(declaration).kind == LINK_TOKEN_STRING && !is_number && !strchr(value, '\''))
        return link_verilog_string(linker, value);
    if (!length || strchr(value, ';') || strstr(value, "//") || strstr(value, "/*"))
        link_fail(linker, "-G %s=%.100s: that is no number, and no string in quotes", parameter.name, value);
    return value;
}

static const char *set_parameter(struct linker *linker, struct link_design *design,
                                 const struct link_kernel *kernel, const char *text,
                                 struct link_parameter parameter) {
    struct link_lexer lexer = {.next = text};
    if (!find_declaration(&lexer, parameter.name)) {
        if (!parameter.is_required)
            link_warn(linker,
                      "kernel %s is packaged with the parameter %.100s, which module %s does not have",
                      kernel->name, parameter.name, kernel->user_module);
        return text;
    }
    const char *start = lexer.next, *value = value_for(linker, parameter, lexer);
    link_set_add(linker, &design->extras.parameters_set, setting_of(linker, parameter));
    for (int depth = 0; link_peek(lexer).kind && (depth || !link_token_is(link_peek(lexer), ", ) ;"));)
        depth += link_nesting(link_next_token(&lexer));
    struct weft_writer *out = link_buffer(linker);
    weft_put_raw(out, text, (size_t)(start - text));
    weft_print(out, " = %s ", value);
    link_put_blanked(out, start, lexer.next);
    weft_put_raw(out, lexer.next, strlen(lexer.next));
    return link_text(linker, out);
}

const char *link_set_parameters(struct linker *linker, struct link_design *design,
                                const struct link_kernel *kernel, const char *text) {
    if (!kernel->parameters.count)
        return text;
    struct weft_writer *out = link_buffer(linker);
    link_items items = link_items_of(linker, text);
    /* There may be several copies of the module, which must stay alike. */
    WEFT_EACH(item, items) {
        if (!link_item_is(item, link_name_of(kernel->user_module)))
            continue;
        const char *module = link_format(linker, "%.*s", (int)(item->end - item->start), item->start);
        WEFT_EACH(parameter, kernel->parameters)
            module = set_parameter(linker, design, kernel, module, *parameter);
        weft_put_raw(out, text, (size_t)(item->start - text));
        weft_put_raw(out, module, strlen(module));
        text = item->end;
    }
    weft_put_raw(out, text, strlen(text));
    return link_text(linker, out);
}

void link_check_parameters(struct linker *linker, const struct link_design *design) {
    WEFT_EACH(kernel, design->kernels)
        WEFT_EACH(parameter, kernel->parameters)
            if (parameter->is_required &&
                !link_lookup(&design->extras.parameters_set, setting_of(linker, *parameter)))
                link_fail(linker, "-G %s: the top module of kernel %s has no such parameter", parameter->name,
                          kernel->name);
}
