/* Describes a component as a kernel: its registers are the arguments, and its streams follow them. */
#include "base/xml_writer.h"
#include "linker/read/ip_xact.h"

#include <stdlib.h>
#include <strings.h>

#define CONTROL_REGISTERS "CTRL GIER IP_IER IP_ISR"

struct description {
    struct linker *linker;
    const struct link_component *component;
    link_arguments arguments;
    bool is_from_hls;
    uint32_t first_offset; /* the registers below it belong to the control protocol */
};

static uint32_t number_in(const struct description *description, const xmlNode *node, const char *element) {
    struct linker *linker = description->linker;
    const char *text = link_xml_child_text(linker, node, element);
    return *text ? link_number(linker, text,
                               link_format(linker, "%s: the %s of %.100s", description->component->shown,
                                           element, link_xml_child_text(linker, node, "name")))
                 : 0;
}

static bool has_bus(struct linker *linker, const xmlNode *bus, const char *type, const char *mode) {
    link_nodes types = link_xml_find(linker, bus, "busType");
    const char *name = types.count ? link_xml_attribute(types.items[0], "name") : NULL;
    return name && !strcmp(name, type) && (!mode || link_xml_find(linker, bus, mode).count);
}

static bool has_master(struct linker *linker, const struct link_component *component) {
    link_nodes buses = link_xml_find(linker, component->root, "busInterface");
    WEFT_EACH(bus, buses)
        if (has_bus(linker, *bus, "aximm", "master"))
            return true;
    return false;
}

/* Vitis HLS lists a wide argument as the registers NAME_1, NAME_2 and so on. */
static bool continues_last(struct description *description, const char *name, uint32_t offset) {
    link_arguments arguments = description->arguments;
    struct link_argument *last = arguments.count ? &arguments.items[arguments.count - 1] : NULL;
    if (!description->is_from_hls || !last || last->space != LINK_SCALAR ||
        offset != last->offset + last->bytes)
        return false;
    uint32_t words = last->bytes / WEFT_WORD_BYTES;
    int stem = (int)strlen(last->name) - (words == 1 ? 2 : 0);
    if (words == 1 && !link_ends_with(last->name, link_name_of("_1")))
        return false;
    if (strcmp(name, link_format(description->linker, "%.*s_%u", stem, last->name, words + 1)) != 0)
        return false;
    last->name = link_format(description->linker, "%.*s", stem, last->name);
    last->bytes += WEFT_WORD_BYTES;
    last->type = NULL;
    return true;
}

static void add_register(struct description *description, const xmlNode *node) {
    struct linker *linker = description->linker;
    const char *name = link_xml_child_text(linker, node, "name"),
               *port = link_parameter_of(linker, node, "ASSOCIATED_BUSIF");
    uint32_t offset = number_in(description, node, "addressOffset"),
             bytes = (number_in(description, node, "size") + 7) / 8;
    if (link_is_among(link_name_of(name), CONTROL_REGISTERS, strncasecmp) ||
        offset < description->first_offset || continues_last(description, name, offset))
        return;
    *LINK_APPEND(linker, description->arguments) =
        (struct link_argument){.name = name,
                               .port = *port ? port : NULL,
                               .space = *port ? LINK_GLOBAL : LINK_SCALAR,
                               .offset = offset,
                               .bytes = bytes,
                               .type = *port ? "void*" : ""};
}

/* Such a component does not say which of its wide arguments are addresses. */
static void guess_buffers(struct description *description) {
    if (!has_master(description->linker, description->component))
        return;
    WEFT_EACH(argument, description->arguments) {
        if (argument->type || argument->bytes != LINK_POINTER_BYTES)
            continue;
        link_warn(description->linker,
                  "%s does not say whether the argument %s is a number or a buffer, so it is taken as a "
                  "buffer; a kernel.xml can say otherwise",
                  description->component->shown, argument->name);
        argument->space = LINK_GLOBAL;
        argument->type = "void*";
    }
}

/* A script names a bus without giving its type, which the RTL then shows. */
static bool is_stream(const struct description *description, const xmlNode *bus, const char *name) {
    struct linker *linker = description->linker;
    if (link_xml_find(linker, bus, "busType").count)
        return has_bus(linker, bus, "axis", NULL);
    const char *valid = link_format(linker, "%s_tvalid", name);
    WEFT_EACH(file, description->component->files)
        if (file->kind == LINK_SOURCE &&
            strcasestr(link_decode(linker, link_read(linker, file->name), file->name), valid))
            return true;
    return false;
}

static void add_streams(struct description *description) {
    struct linker *linker = description->linker;
    link_nodes buses = link_xml_find(linker, description->component->root, "busInterface");
    WEFT_EACH(bus, buses) {
        const char *name = link_xml_child_text(linker, *bus, "name");
        if (is_stream(description, *bus, name))
            *LINK_APPEND(linker, description->arguments) =
                (struct link_argument){.name = name, .port = name, .space = LINK_STREAM, .type = "stream"};
    }
}

static const char *type_of(const struct link_argument *argument) {
    return argument->type && *argument->type ? argument->type
           : argument->bytes == 1            ? "uchar"
           : argument->bytes == 2            ? "ushort"
           : argument->bytes == 4            ? "uint"
           : argument->bytes == 8            ? "ulong"
                                             : "";
}

static void write_argument(struct weft_xml *xml, const struct link_argument *argument, size_t id) {
    weft_xml_open(xml, "arg");
    weft_xml_attribute(xml, "name", "%s", argument->name);
    weft_xml_attribute(xml, "addressQualifier", "%d", argument->space);
    weft_xml_attribute(xml, "id", "%zu", id);
    if (argument->port)
        weft_xml_attribute(xml, "port", "%s", argument->port);
    weft_xml_attribute(xml, "size", "0x%x", argument->bytes);
    weft_xml_attribute(xml, "offset", "0x%x", argument->offset);
    weft_xml_attribute(xml, "type", "%s", type_of(argument));
    weft_xml_close(xml);
}

static const char *protocol_of(struct linker *linker, const struct link_component *component) {
    link_nodes tags = link_xml_find(linker, component->root, "tag");
    WEFT_EACH(tag, tags) {
        const char *name = link_xml_attribute(*tag, "name");
        if (name && link_ends_with(name, link_name_of("ctrl_protocol")))
            return link_xml_content(linker, *tag);
    }
    return NULL;
}

const char *link_describe_component(struct linker *linker, const struct link_component *component,
                                    const char *name, const char *protocol) {
    protocol = protocol ? protocol : protocol_of(linker, component);
    bool is_user_managed = protocol && !strcasecmp(protocol, "user_managed");
    struct description description = {.linker = linker,
                                      .component = component,
                                      .first_offset = is_user_managed ? 0 : WEFT_FIRST_ARGUMENT_OFFSET};
    link_nodes origins = link_xml_find(linker, component->root, "definitionSource");
    description.is_from_hls =
        !strcmp(link_xml_child_text(linker, component->root, "library"), "hls") ||
        (origins.count && !strcasecmp(link_xml_content(linker, origins.items[0]), "HLS"));
    link_nodes maps = link_xml_find(linker, component->root, "memoryMap");
    WEFT_EACH(map, maps) {
        link_nodes registers = link_xml_find(linker, *map, "register");
        WEFT_EACH(node, registers)
            add_register(&description, *node);
    }
    guess_buffers(&description);
    add_streams(&description);

    struct weft_writer *text = link_buffer(linker);
    struct weft_xml xml = weft_xml_begin(text);
    weft_xml_open(&xml, "root");
    weft_xml_open(&xml, "kernel");
    weft_xml_attribute(&xml, "name", "%s", name);
    weft_xml_attribute(&xml, "language", "ip");
    weft_xml_attribute(&xml, "vlnv", "%s:%s:%s:%s", link_xml_child_text(linker, component->root, "vendor"),
                       link_xml_child_text(linker, component->root, "library"),
                       *component->name ? component->name : name,
                       link_xml_child_text(linker, component->root, "version"));
    if (protocol)
        weft_xml_attribute(&xml, "hwControlProtocol", "%s", protocol);
    weft_xml_open(&xml, "args");
    WEFT_EACH(argument, description.arguments)
        write_argument(&xml, argument, (size_t)(argument - description.arguments.items));
    weft_xml_end(&xml);
    return link_text(linker, text);
}
