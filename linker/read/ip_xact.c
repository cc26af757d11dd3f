/* Reads IP-XACT as Vivado writes it: views, which name a top module and sets of files, and parameters. */
#include "linker/read/ip_xact.h"

#include "linker/support/names.h"
#include "linker/verilog/hierarchy.h"

#include <unistd.h>

static link_strings texts_of(struct linker *linker, const xmlNode *node, const char *name) {
    link_nodes nodes = link_xml_find(linker, node, name);
    link_strings texts = {0};
    WEFT_EACH(found, nodes)
        *LINK_APPEND(linker, texts) = link_xml_content(linker, *found);
    return texts;
}

const char *link_parameter_of(struct linker *linker, const xmlNode *owner, const char *name) {
    link_nodes parameters = link_xml_find(linker, owner, "parameter");
    WEFT_EACH(parameter, parameters)
        if (!strcasecmp(link_xml_child_text(linker, *parameter, "name"), name))
            return link_xml_child_text(linker, *parameter, "value");
    return "";
}

static const char *purpose_of_view(struct linker *linker, const xmlNode *view) {
    const char *environment = link_xml_child_text(linker, view, "envIdentifier");
    return *environment ? environment : link_xml_child_text(linker, view, "name");
}

/* That of the view that has the set; or else the set's own name, which Vivado makes from a view's. */
static const char *purpose_of_set(struct linker *linker, link_nodes views, const xmlNode *set) {
    const char *name = link_xml_child_text(linker, set, "name"), *purposes = "";
    WEFT_EACH(view, views)
        if (link_contains(texts_of(linker, *view, "localName"), name))
            purposes = link_format(linker, "%s %s", purposes, purpose_of_view(linker, *view));
    return *purposes ? purposes : name;
}

static const char *top_module(struct linker *linker, const xmlNode *root, link_nodes views) {
    const char *module = "";
    WEFT_EACH(view, views) {
        const char *purpose = purpose_of_view(linker, *view),
                   *name = link_xml_child_text(linker, *view, "modelName");
        if (*name && strcasestr(purpose, "synthesis") && (!*module || strcasestr(purpose, "verilog")))
            module = name;
    }
    link_strings names = texts_of(linker, root, "modelName");
    return !views.count && names.count ? names.items[0] : module;
}

static enum link_input_kind kind_of(struct linker *linker, const xmlNode *file, const char *name) {
    if (!strcmp(link_xml_child_text(linker, file, "isIncludeFile"), "true"))
        return link_has_extension(name, LINK_DATA_EXTENSIONS) ? LINK_DATA_FILE : LINK_INCLUDE;
    bool is_verilog = strcasestr(link_xml_child_text(linker, file, "fileType"), "verilogSource");
    return is_verilog && !link_has_extension(name, LINK_SOURCE_EXTENSIONS) ? LINK_SOURCE
                                                                           : link_kind_by_extension(name);
}

static void read_set(struct linker *linker, struct link_component *component, const xmlNode *set,
                     const char *purpose) {
    bool is_for_synthesis = strcasestr(purpose, "synthesis");
    bool is_for_simulation = strcasestr(purpose, "simulation") || strcasestr(purpose, "testbench") ||
                             strcasestr(purpose, "example");
    link_nodes files = link_xml_find(linker, set, "file"), defines = link_xml_find(linker, set, "define");
    WEFT_EACH(file, files) {
        const char *listed = link_with_slashes(linker, link_xml_child_text(linker, *file, "name"));
        const char *folder = *listed == '/' && component->is_loose ? "" : component->folder;
        const char *name = link_normalize(linker, link_format(linker, "%s%s", folder, listed));
        if (is_for_synthesis && !strcasestr(purpose, "example"))
            *LINK_APPEND(linker, component->files) =
                (struct link_component_file){name, kind_of(linker, *file, name)};
        else if (is_for_simulation)
            *LINK_APPEND(linker, component->simulation_files) = name;
    }
    WEFT_EACH(define, defines)
        if (is_for_synthesis)
            *LINK_APPEND(linker, component->defines) =
                link_format(linker, "%s=%s", link_xml_child_text(linker, *define, "name"),
                            link_xml_child_text(linker, *define, "value"));
}

struct link_component link_read_component(struct linker *linker, const char *path, const char *name,
                                          const char *shown) {
    const xmlNode *root = link_xml_read_user_file(linker, path, shown);
    link_nodes views = link_xml_find(linker, root, "view"), sets = link_xml_find(linker, root, "fileSet");
    struct link_component component = {.root = root,
                                       .shown = shown,
                                       .is_loose = name == path,
                                       .folder = link_folder_of(linker, name),
                                       .name = link_xml_child_text(linker, root, "name"),
                                       .module = top_module(linker, root, views)};
    WEFT_EACH(set, sets)
        read_set(linker, &component, *set, purpose_of_set(linker, views, *set));
    return component;
}

const char *link_component_path(struct linker *linker, const char *path) {
    const char *inside =
        link_format(linker, "%s%scomponent.xml", path, link_ends_with(path, link_name_of("/")) ? "" : "/");
    return access(inside, F_OK) ? path : inside;
}

struct link_component link_read_loose_component(struct linker *linker, const char *path) {
    struct link_component component = link_read_component(linker, path, path, link_shown_path(linker, path));
    if (!link_xml_is(component.root, "component"))
        link_fail(linker, "%s describes no component", component.shown);
    return component;
}

const char *link_kernel_name_of(struct linker *linker, const struct link_component *component) {
    if (link_is_kernel_name(component->name))
        return component->name;
    link_strings sources = {0};
    WEFT_EACH(file, component->files)
        if (file->kind == LINK_SOURCE)
            *LINK_APPEND(linker, sources) = link_decode(linker, link_read(linker, file->name), file->name);
    const char *name = *component->module ? component->module : link_root_module(linker, sources);
    if (!name)
        link_fail(linker, "%s has no Verilog module with ports", component->shown);
    return name;
}

static bool consists_of(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

/* 0x1F, 0b101, or binary digits in quotes. */
static const char *bit_string(struct linker *linker, const char *text, const char *length) {
    bool is_hex = !strncasecmp(text, "0x", 2);
    const char *digits = is_hex || !strncasecmp(text, "0b", 2) ? text + 2 : text + (*text == '"');
    digits = link_format(linker, "%.*s", (int)strcspn(digits, "\""), digits);
    if (!consists_of(digits, is_hex ? "0123456789abcdefABCDEF_" : "01_"))
        return NULL;
    if (!length || !consists_of(length, "0123456789"))
        length = link_format(linker, "%zu", strlen(digits) * (is_hex ? 4 : 1));
    return link_format(linker, "%s'%c%s", length, is_hex ? 'h' : 'b', digits);
}

static const char *whole_number(struct linker *linker, const char *text) {
    const char *digits = text + (*text == '-' || *text == '+');
    if (!strncasecmp(text, "0x", 2))
        return bit_string(linker, text, strlen(text) <= strlen("0x12345678") ? "32" : NULL);
    if (!consists_of(digits, "0123456789"))
        return NULL;
    /* Without a size, a number has 32 bits and a sign. */
    bool fits = strlen(digits) < strlen("2147483647") ||
                (strlen(digits) == strlen("2147483647") && strcmp(digits, "2147483647") <= 0);
    return fits ? text : link_format(linker, "%.*s64'sd%s", (int)(digits - text), text, digits);
}

/* Returns NULL if the text is not of its format. */
static const char *in_verilog(struct linker *linker, const xmlNode *value, const char *type) {
    const char *text = link_xml_content(linker, value), *format = link_xml_attribute(value, "format");
    format = format ? format : type ? type : "string";
    if (link_starts_with(format, "bool"))
        return !strcasecmp(text, "true") || !strcmp(text, "1")    ? "1'b1"
               : !strcasecmp(text, "false") || !strcmp(text, "0") ? "1'b0"
                                                                  : NULL;
    if (!strcmp(format, "verilog"))
        return consists_of(text, "0123456789'_sSbodhBODHabcdefABCDEF") ? text : NULL;
    if (!strcmp(format, "bitString"))
        return bit_string(linker, text, link_xml_attribute(value, "bitStringLength"));
    if (!strcmp(format, "long") || !strcmp(format, "integer") || (type && !strcmp(type, "integer")))
        return whole_number(linker, text);
    if (!strcmp(format, "float") || !strcmp(format, "real"))
        return consists_of(text, "0123456789+-.eE")
                   ? link_format(linker, "%s%s", text, strpbrk(text, ".eE") ? "" : ".0")
                   : NULL;
    size_t length = strlen(text);
    bool has_quotes = length > 1 && *text == '"' && text[length - 1] == '"';
    return link_verilog_string(linker,
                               has_quotes ? link_format(linker, "%.*s", (int)length - 2, text + 1) : text);
}

/* Vivado generates a module's parameter from the user's parameter of the same name, if there is one. */
static const xmlNode *setting_for(struct linker *linker, link_nodes values, const xmlNode *own,
                                  const char *name) {
    const char *resolve = link_xml_attribute(own, "resolve"),
               *wanted = link_format(linker, "PARAM_VALUE.%s", name);
    WEFT_EACH(value, values) {
        const char *id = link_xml_attribute(*value, "id");
        if (id && resolve && !strcmp(resolve, "generated") && !strcmp(id, wanted))
            return *value;
    }
    return own;
}

static void take_parameters(struct linker *linker, struct link_kernel *kernel,
                            const struct link_component *component) {
    link_nodes parameters = link_xml_find(linker, component->root, "modelParameter");
    link_nodes all_values = link_xml_find(linker, component->root, "value");
    WEFT_EACH(parameter, parameters) {
        const char *name = link_xml_child_text(linker, *parameter, "name"),
                   *type = link_xml_attribute(*parameter, "dataType");
        link_nodes own = link_xml_find(linker, *parameter, "value");
        if (!own.count)
            continue;
        const xmlNode *setting = setting_for(linker, all_values, own.items[0], name);
        /* Where the two agree, the module's own says best what kind of value it is. */
        bool agree = !strcmp(link_xml_content(linker, setting), link_xml_content(linker, own.items[0]));
        const char *value = agree ? NULL : in_verilog(linker, setting, type);
        if (!value && !(value = in_verilog(linker, own.items[0], type)))
            link_fail(linker, "%s: parameter %.100s has the value \"%.60s\", which is not of its format",
                      component->shown, name, link_xml_content(linker, own.items[0]));
        *LINK_APPEND(linker, kernel->parameters) = (struct link_parameter){.name = name, .value = value};
    }
}

bool link_is_sub_core(struct linker *linker, link_components components, const struct link_component *core) {
    WEFT_EACH(component, components) {
        link_nodes references = link_xml_find(linker, component->root, "componentRef");
        WEFT_EACH(reference, references) {
            const char *name = link_xml_attribute(*reference, "name");
            if (name && !strcmp(name, core->name))
                return true;
        }
    }
    return false;
}

/* How surely the component is the kernel's; 0 for not at all. */
static int match_score(struct linker *linker, const struct link_kernel *kernel,
                       const struct link_component *component, const char *folder) {
    link_strings vlnv = link_split(linker, kernel->vlnv ? kernel->vlnv : "", ":");
    if (folder && !strcmp(link_normalize(linker, component->folder), folder))
        return 4;
    if (vlnv.count > 2 && *component->name && !strcmp(vlnv.items[2], component->name))
        return 3;
    return !strcmp(component->name, kernel->name) || !strcmp(component->module, kernel->module) ? 2 : 0;
}

const struct link_component *link_apply_component(struct linker *linker, struct link_kernel *kernel,
                                                  link_components components, const char *folder,
                                                  bool is_only_kernel) {
    const struct link_component *best = NULL, *tied = NULL;
    int best_score = 0;
    WEFT_EACH(component, components) {
        int own = match_score(linker, kernel, component, folder);
        own += !own && is_only_kernel && !link_is_sub_core(linker, components, component);
        tied = own > best_score ? NULL : own && own == best_score ? component : tied;
        best = own > best_score ? component : best;
        best_score = own > best_score ? own : best_score;
    }
    if (tied && strcmp(tied->module, best->module) != 0)
        link_fail(linker, "kernel %.100s may be %s or %s; name its component in the vlnv of its kernel.xml",
                  kernel->name, best->shown, tied->shown);
    if (!best)
        return NULL;
    if (*best->module)
        kernel->module = best->module;
    kernel->is_packaged = true;
    kernel->defines = best->defines;
    take_parameters(linker, kernel, best);
    link_nodes buses = link_xml_find(linker, best->root, "busInterface");
    WEFT_EACH(bus, buses)
        if (*link_parameter_of(linker, *bus, "ASSOCIATED_BUSIF"))
            *LINK_APPEND(linker, kernel->features.bus_clocks) = link_xml_child_text(linker, *bus, "name");
    return best;
}
