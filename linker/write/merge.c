/* Joins the kernels' texts. What a kernel has in common with an earlier one is kept once. Where it declares
   something else under an earlier name, that name gets a suffix all through the kernel's text. */
#include "linker/vendor/vendor.h"
#include "linker/verilog/items.h"
#include "linker/verilog/tokens.h"
#include "linker/write/write.h"

struct merger {
    struct linker *linker;
    struct weft_writer *out;
    struct link_table declared, kept; /* names, and the digests of items that are in `out` unchanged */
};

static bool mentions_any(const struct link_item *item, const struct link_table *names) {
    struct link_lexer lexer = {.next = item->start, .end = names->count ? item->end : item->start};
    LINK_EACH_TOKEN(token, lexer)
        if (token.kind == LINK_TOKEN_NAME && link_lookup(names, token.text))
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
            if (is_own[i] || (link_lookup(&merger->kept, link_digest_as_name(&item->digest)) &&
                              !mentions_any(item, &renamed)))
                continue;
            is_own[i] = true;
            WEFT_EACH(name, item->names)
                if (link_lookup(&merger->declared, *name))
                    link_set_add(merger->linker, &renamed, *name);
        }
    }
    return renamed;
}

/* The pins and parameters of Xilinx's macros and primitives are declared elsewhere, and keep their names. */
static void put_renamed(struct linker *linker, struct weft_writer *out, const struct link_item *item,
                        const struct link_table *renamed, const char *suffix) {
    const char *rest = item->start;
    struct link_lexer lexer = {.next = rest, .end = item->end};
    struct link_token previous = {0};
    struct link_name instantiated = {0};
    for (struct link_token token; renamed->count && (token = link_next_token(&lexer)).kind;
         previous = token) {
        if (previous.kind == LINK_TOKEN_NAME && (token.kind == LINK_TOKEN_NAME || link_token_is(token, "#")))
            instantiated = previous.text;
        if (token.kind != LINK_TOKEN_NAME || !link_lookup(renamed, token.text))
            continue;
        if (link_token_is(previous, ".") && link_token_is(link_peek(lexer), "(") &&
            !link_lookup(renamed, instantiated) &&
            link_vendor_library(linker, link_format(linker, "%.*s", LINK_SHOW(instantiated))))
            continue;
        weft_print(out, "%.*s%s", (int)(token.end - rest), rest, suffix);
        rest = token.end;
    }
    weft_put_raw(out, rest, (size_t)(item->end - rest));
}

/* Returns the names that got the suffix. */
static struct link_table add_text(struct merger *merger, const char *text, const char *suffix) {
    struct linker *linker = merger->linker;
    link_items items = link_items_of(linker, text);
    bool *is_own = link_allocate(linker, items.count * sizeof *is_own);
    struct link_table renamed = find_own_names(merger, items, is_own);
    WEFT_EACH(item, items) {
        weft_put_raw(merger->out, text, (size_t)(item->start - text));
        text = item->end;
        if (!is_own[item - items.items]) {
            link_put_blanked(merger->out, item->start, item->end);
            continue;
        }
        put_renamed(linker, merger->out, item, &renamed, suffix);
        if (!mentions_any(item, &renamed))
            link_set_add(linker, &merger->kept, link_digest_as_name(&item->digest));
        WEFT_EACH(name, item->names)
            link_set_add(linker, &merger->declared, *name);
    }
    weft_put_raw(merger->out, text, strlen(text));
    return renamed;
}

/* Adds up a hash of each source, less the blank lines and those that name files. So a design has the same id
   wherever it was linked, and in whatever order its sources were given. Cards hold ids, so this must not
   change. */
static uint32_t fingerprint(struct linker *linker, const struct link_circuit *circuit) {
    uint32_t sum = 0;
    struct weft_writer *source = link_buffer(linker);
    const char *text = link_text(linker, circuit->rtl);
    for (struct link_name line; link_next_line(&text, &line);) {
        if (!link_starts_with(line.start, LINK_LINE_MARK)) {
            weft_put_raw(source, line.start, strspn(line.start, " \t\r") < line.length ? line.length : 0);
        } else if (memmem(line.start, line.length, "\"" LINK_SOURCE_LIST "\"",
                          strlen(LINK_SOURCE_LIST) + 2)) {
            sum += link_hash(source->data, source->bytes);
            source->bytes = 0;
        }
    }
    link_text(linker, source);
    WEFT_EACH(file, circuit->data)
        sum += link_hash(file->data, file->bytes) * (link_hash(file->name, strlen(file->name)) | 1);
    return sum + link_hash(source->data, source->bytes);
}

struct link_circuit link_merge(struct linker *linker, struct link_design *design) {
    assert(design->kernels.count <= WEFT_LIMIT_SLOTS);
    struct merger merger = {.linker = linker, .out = link_buffer(linker)};
    struct link_circuit circuit = {.rtl = merger.out};
    if (!design->is_relinked)
        circuit.data = link_gather_data(linker, design);
    const char *kit = link_format(linker, "%s%smodule weft_region;",
                                  link_read(linker, link_kit_path(linker, "weft_region_base.sv"))->data,
                                  link_read(linker, link_kit_path(linker, "weft_region_parts.sv"))->data);
    link_names taken = link_outline_of(linker, kit).modules;
    WEFT_EACH(name, taken)
        link_set_add(linker, &merger.declared, *name);

    struct link_table renamed = {0};
    const char *suffix = NULL;
    for (size_t i = 0; i < design->kernels.count; i++) {
        const struct link_kernel *kernel = &design->kernels.items[i];
        /* The kernels of an image that is linked again share one text. */
        if (!i || kernel->rtl != kernel[-1].rtl) {
            suffix = link_format(linker, "_of_kernel%zu", i);
            renamed = add_text(&merger, kernel->rtl, suffix);
        }
        circuit.modules[i] = link_format(linker, "%s%s", kernel->module,
                                         link_lookup(&renamed, link_name_of(kernel->module)) ? suffix : "");
    }
    circuit.fingerprint = fingerprint(linker, &circuit);
    return circuit;
}
