/* Joins the two languages. VHDL ignores the case of names, so each side gets the spelling that Verilog needs.
 */
#include "linker/verilog/items.h"
#include "linker/verilog/tokens.h"
#include "linker/vhdl/shell.h"
#include "linker/vhdl/vhdl.h"

#include <strings.h>

struct supply {
    struct vhdl_scope scope;
    link_items items; /* of the kernel's Verilog */
    struct link_table defined, visited;
    link_names pending; /* modules that the kernel uses */
    struct weft_writer *out;
    bool for_synthesis;
};

static bool same_but_for_case(struct link_name a, struct link_name b) {
    return a.length == b.length && !strncasecmp(a.start, b.start, a.length);
}

static struct link_name shell_key(struct vhdl_scope scope, struct link_name module) {
    return link_name_of(link_format(scope.linker, "%s %.*s", scope.kernel->name, LINK_SHOW(module)));
}

/* The vendor's cores come with VHDL that only wraps what is encrypted; Weft has models of them. */
static bool is_vendors_core(struct vhdl_scope scope, struct link_name module) {
    struct linker *linker = scope.linker;
    WEFT_EACH(input, scope.design->inputs)
        if (input->kind == LINK_CORE &&
            (!strcmp(basename(input->path), link_format(linker, "%.*s.xci", LINK_SHOW(module))) ||
             !strcmp(basename(input->path), link_format(linker, "%.*s_ip.tcl", LINK_SHOW(module)))))
            return true;
    return false;
}

/* NULL unless the module is an entity. */
static struct vhdl_shell *shell_for(struct supply *supply, struct link_name module) {
    struct vhdl_scope scope = supply->scope;
    if (link_lookup(&supply->defined, module))
        return NULL;
    const struct vhdl_unit *entity = vhdl_find_entity(scope, module);
    if (!entity || is_vendors_core(scope, module))
        return NULL;
    struct link_table *shells = &scope.design->extras.translator->entities;
    struct link_name key = shell_key(scope, module);
    if (!link_lookup(shells, key))
        link_insert(scope.linker, shells, key,
                    vhdl_make_shell(scope, entity, link_format(scope.linker, "%.*s", LINK_SHOW(module))));
    return link_lookup(shells, key);
}

static void use(struct supply *supply, struct link_name module) {
    if (link_set_add(supply->scope.linker, &supply->visited, module))
        *LINK_APPEND(supply->scope.linker, supply->pending) = module;
}

static const char *declared_name(const struct vhdl_shell *shell, struct link_name name) {
    WEFT_EACH(member, shell->generics)
        if (same_but_for_case(link_name_of(member->name), name))
            return member->name;
    WEFT_EACH(member, shell->ports)
        if (same_but_for_case(link_name_of(member->name), name))
            return member->name;
    return NULL;
}

/* Rewrites the names of the instance's parameters and ports in the text itself. */
static void respell_instance(const struct vhdl_shell *shell, struct link_lexer lexer) {
    struct link_token previous = {0};
    for (struct link_token token; (token = link_next_token(&lexer)).kind && !link_token_is(token, ";");
         previous = token) {
        bool is_formal = link_token_is(previous, ".") && link_token_is(link_peek(lexer), "(");
        const char *name = is_formal ? declared_name(shell, token.text) : NULL;
        if (name)
            memcpy((char *)token.text.start, name, token.text.length);
    }
}

static bool opens_instance(struct link_lexer lexer) {
    struct link_token next = link_next_token(&lexer);
    return link_token_is(next, "#") ||
           (next.kind == LINK_TOKEN_NAME && link_token_is(link_peek(lexer), "( ["));
}

static void follow_verilog(struct supply *supply, const struct link_item *item) {
    struct link_lexer lexer = {.next = item->start, .end = item->end};
    LINK_EACH_TOKEN(token, lexer) {
        if (token.kind != LINK_TOKEN_NAME || !opens_instance(lexer) ||
            link_token_is(token, "reg wire logic integer input output inout buf bit"))
            continue;
        const struct vhdl_shell *shell = shell_for(supply, token.text);
        if (shell)
            respell_instance(shell, lexer);
        use(supply, token.text);
    }
}

static const struct link_item *verilog_module(const struct supply *supply, struct link_name name) {
    const struct link_item *found = link_lookup(&supply->defined, name);
    WEFT_EACH(item, supply->items)
        if (!found && item->keyword.length && item->names.count &&
            same_but_for_case(item->names.items[0], name))
            found = item;
    return found;
}

static const char *spelling(void *context, const char *module, const char *name) {
    struct supply *supply = context;
    const struct link_item *item = verilog_module(supply, link_name_of(module));
    if (!item)
        return name ? name : module;
    struct link_name found = item->names.items[0];
    use(supply, found);
    if (name) {
        struct link_lexer lexer = {.next = found.start + found.length, .end = item->end};
        found = (struct link_name){0};
        LINK_EACH_TOKEN(token, lexer)
            if (!found.length && token.kind == LINK_TOKEN_NAME &&
                same_but_for_case(token.text, link_name_of(name)))
                found = token.text;
    }
    return found.length ? link_format(supply->scope.linker, "%.*s", LINK_SHOW(found)) : name;
}

/* A netlist has neither an assertion's text nor its severity, so they are read from its statement. */
static const char *complaint_in(struct linker *linker, const struct vhdl_file *file, unsigned line) {
    size_t first = 0;
    while (first < file->tokens.count &&
           (file->tokens.items[first].line < line || !vhdl_is(file, first, "assert")))
        first++;
    size_t report = vhdl_find(file, first, "report ;"), severity = vhdl_find(file, first, "severity ;");
    struct link_name text = vhdl_is(file, report, "report") && report + 1 < file->tokens.count
                                ? file->tokens.items[report + 1].text
                                : link_name_of("");
    const char *words = text.length > 1 && *text.start == '"'
                            ? link_format(linker, "%.*s", (int)text.length - 2, text.start + 1)
                            : "assertion violation";
    bool is_mild = vhdl_is(file, severity, "severity") && vhdl_is(file, severity + 1, "note warning");
    return link_format(linker, "%s(\"%%s\", %s);", is_mild ? "$info" : "$error",
                       link_verilog_string(linker, words));
}

static const char *complaint(void *context, const char *shown, unsigned line) {
    const struct supply *supply = context;
    WEFT_EACH(file, supply->scope.design->extras.translator->files)
        if (!strcmp((*file)->shown, shown))
            return complaint_in(supply->scope.linker, *file, line);
    /* It is in one of GHDL's own packages. */
    return ";";
}

static void add_shell(struct supply *supply, struct link_kernel *kernel, const struct vhdl_shell *shell) {
    WEFT_EACH(parameter, kernel->parameters) {
        const char *name = declared_name(shell, link_name_of(parameter->name));
        if (name && !strcmp(shell->name, kernel->user_module))
            parameter->name = name;
    }
    struct vhdl_surroundings surroundings = {.for_synthesis = supply->for_synthesis,
                                             .spelling = spelling,
                                             .complaint = complaint,
                                             .context = supply};
    weft_print(supply->out, "%s", vhdl_write_shell(supply->scope.linker, shell, surroundings));
}

const char *link_supply_vhdl(struct linker *linker, struct link_design *design, struct link_kernel *kernel,
                             const char *text, bool for_synthesis) {
    if (!design->extras.vhdl.count)
        return text;
    text = link_format(linker, "%s", text);
    struct supply supply = {.scope = {linker, design, kernel},
                            .items = link_items_of(linker, text),
                            .out = link_buffer(linker),
                            .for_synthesis = for_synthesis};
    WEFT_EACH(item, supply.items)
        if (item->keyword.length && item->names.count)
            link_insert(linker, &supply.defined, item->names.items[0], item);
    use(&supply, link_name_of(kernel->module));
    for (size_t i = 0; i < supply.pending.count; i++) {
        const struct link_item *item = link_lookup(&supply.defined, supply.pending.items[i]);
        const struct vhdl_shell *shell = shell_for(&supply, supply.pending.items[i]);
        if (item)
            follow_verilog(&supply, item);
        else if (shell)
            add_shell(&supply, kernel, shell);
    }
    return link_format(linker, "%s%s", text, link_text(linker, supply.out));
}

bool link_learn_generics(struct linker *linker, struct link_design *design, const struct link_kernel *kernel,
                         const char *output) {
    struct vhdl_scope scope = {linker, design, kernel};
    bool has_learned = false;
    for (struct link_name line; design->extras.translator && link_next_line(&output, &line);) {
        const char *mark = *line.start == '%'
                               ? memmem(line.start, line.length, VHDL_REQUEST_MARK, strlen(VHDL_REQUEST_MARK))
                               : NULL;
        if (!mark)
            continue;
        mark += strlen(VHDL_REQUEST_MARK);
        const char *request = link_format(linker, "%.*s", (int)(line.start + line.length - mark), mark);
        struct vhdl_shell *shell =
            link_lookup(&design->extras.translator->entities,
                        shell_key(scope, (struct link_name){request, strcspn(request, "<")}));
        has_learned |= shell && vhdl_add_variant(scope, shell, request);
    }
    return has_learned;
}
