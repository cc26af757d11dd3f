/* Joins the kernels' texts. What a kernel has in common with an earlier one is kept once. Where it declares
   something else under an earlier name, that name gets a suffix all through the kernel's text. */
#include "linker/design/design.h"
#include "linker/verilog/items.h"
#include "linker/verilog/tokens.h"

#define VENDOR_PREFIX "xpm_"

struct merger {
    struct link_job *job;
    struct weft_writer *out;
    struct link_table declared, kept; /* names, and the digests of items that are in `out` unchanged */
};

static bool mentions_any(const struct link_item *item, const struct link_table *names) {
    struct link_lexer lexer = {.next = item->start};
    for (struct link_token token;
         names->count && (token = link_next_token(&lexer)).kind && token.start < item->end;)
        if (token.kind == LINK_TOKEN_NAME && link_look_up(names, token.text))
            return true;
    return false;
}

/* An item is the kernel's own if it is new, or uses a name that the kernel has its own meaning for. */
static struct link_table find_own_names(const struct merger *merger, link_items items, bool *is_own) {
    struct link_table renamed = {0};
    for (size_t before = SIZE_MAX; before != renamed.count;) {
        before = renamed.count;
        for (size_t i = 0; i < items.count; i++) {
            const struct link_item *item = &items.items[i];
            if (is_own[i] || (link_look_up(&merger->kept, link_digest_as_name(&item->digest)) &&
                              !mentions_any(item, &renamed)))
                continue;
            is_own[i] = true;
            LINK_EACH(name, item->names)
                if (link_look_up(&merger->declared, *name))
                    link_note(merger->job, &renamed, *name);
        }
    }
    return renamed;
}

/* The pins and parameters of Xilinx's macros are declared elsewhere, and keep their names. */
static void put_renamed(struct weft_writer *out, const struct link_item *item,
                        const struct link_table *renamed, const char *suffix) {
    const char *rest = item->start;
    struct link_lexer lexer = {.next = rest};
    struct link_token previous = {0};
    bool in_macro = false;
    for (struct link_token token;
         renamed->count && (token = link_next_token(&lexer)).kind && token.start < item->end;
         previous = token) {
        bool is_renamed = token.kind == LINK_TOKEN_NAME && link_look_up(renamed, token.text);
        if (link_token_is(token, ";"))
            in_macro = false;
        else if (!is_renamed && token.kind == LINK_TOKEN_NAME && !link_token_is(previous, "module"))
            in_macro |= !strncmp(token.text.start, VENDOR_PREFIX, strlen(VENDOR_PREFIX));
        if (is_renamed &&
            !(in_macro && link_token_is(previous, ".") && link_token_is(link_peek(lexer), "("))) {
            weft_print(out, "%.*s%s", (int)(token.end - rest), rest, suffix);
            rest = token.end;
        }
    }
    weft_put_raw(out, rest, (size_t)(item->end - rest));
}

/* Returns the names that got the suffix. */
static struct link_table add_text(struct merger *merger, const char *text, const char *suffix) {
    struct link_job *job = merger->job;
    link_items items = link_items_of(job, text);
    bool *is_own = link_allocate(job, items.count * sizeof *is_own);
    struct link_table renamed = find_own_names(merger, items, is_own);
    LINK_EACH(item, items) {
        weft_put_raw(merger->out, text, (size_t)(item->start - text));
        text = item->end;
        if (!is_own[item - items.items]) {
            link_put_without_tokens(merger->out, item->start, item->end);
            continue;
        }
        put_renamed(merger->out, item, &renamed, suffix);
        if (!mentions_any(item, &renamed))
            link_note(job, &merger->kept, link_digest_as_name(&item->digest));
        LINK_EACH(name, item->names)
            link_note(job, &merger->declared, *name);
    }
    weft_put_raw(merger->out, text, strlen(text));
    return renamed;
}

static void declare_kit(struct merger *merger, const char *file) {
    struct link_job *job = merger->job;
    link_names modules =
        link_outline_of(job, link_text(job, link_read(job, link_kit_path(job, file)))).modules;
    LINK_EACH(name, modules)
        link_note(job, &merger->declared, *name);
}

struct link_circuit link_merge(struct link_job *job, const struct link_design *design, const char **texts) {
    struct merger merger = {.job = job, .out = link_buffer(job)};
    struct link_circuit circuit = {.rtl = merger.out};
    if (!design->is_stored)
        circuit.data = link_gather_data(job, design, texts);
    declare_kit(&merger, "weft_region_base.sv");
    declare_kit(&merger, "weft_region_parts.sv");
    link_note(job, &merger.declared, link_name_of("weft_region"));
    struct link_table renamed = {0};
    const char *suffix = NULL;
    for (size_t i = 0; i < design->kernels.count; i++) {
        /* The kernels of a stored image share one text. */
        if (!i || texts[i] != texts[i - 1]) {
            suffix = link_format(job, "_of_kernel%zu", i);
            renamed = add_text(&merger, texts[i], suffix);
        }
        const char *module = design->kernels.items[i].module;
        circuit.modules[i] =
            link_look_up(&renamed, link_name_of(module)) ? link_format(job, "%s%s", module, suffix) : module;
    }
    link_text(job, merger.out);
    return circuit;
}
