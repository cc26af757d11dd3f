/* Reads the netlist of a Verilator that writes it as XML. Types are in a table, and go by their ids. */
#include "linker/support/xml.h"
#include "linker/tools/netlist.h"

#include <stdlib.h>

void link_ask_for_netlist(struct linker *linker, link_strings *command, const char *path) {
    link_add_strings(linker, command, "--xml-only", "--xml-output", path, NULL);
}

static const xmlNode *find_type(const xmlNode *table, const char *id) {
    for (const xmlNode *type = table->children; id && type; type = type->next) {
        const char *own = type->type == XML_ELEMENT_NODE ? link_xml_attribute(type, "id") : NULL;
        if (own && !strcmp(own, id))
            return type;
    }
    return NULL;
}

/* A constant's name is like 32'sh1f. */
static long constant_value(const xmlNode *constant) {
    const char *name = link_xml_attribute(constant, "name"), *digits = name ? strchr(name, 'h') : NULL;
    return digits ? (int32_t)strtoul(digits + 1, NULL, 16) : 0;
}

/* Returns 0 for a type that is not packed. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is */
static uint32_t type_bits(struct linker *linker, const xmlNode *table, const xmlNode *type) {
    if (!type || link_xml_is(type, "unpackarraydtype"))
        return 0;
    if (link_xml_is(type, "basicdtype")) {
        const char *left = link_xml_attribute(type, "left"), *right = link_xml_attribute(type, "right");
        return left && right ? labs(strtol(left, NULL, 10) - strtol(right, NULL, 10)) + 1 : 1;
    }
    if (link_xml_is(type, "structdtype") || link_xml_is(type, "uniondtype")) {
        uint32_t bits = 0;
        link_nodes members = link_xml_find(linker, type, "memberdtype");
        WEFT_EACH(member, members)
            bits = type_bits(linker, table, *member) + (link_xml_is(type, "structdtype") ? bits : 0);
        return bits;
    }
    uint32_t bits = type_bits(linker, table, find_type(table, link_xml_attribute(type, "sub_dtype_id")));
    link_nodes bounds = link_xml_find(linker, type, "const");
    if (link_xml_is(type, "packarraydtype") && bounds.count == 2)
        bits *= labs(constant_value(bounds.items[0]) - constant_value(bounds.items[1])) + 1;
    return bits;
}

static uint32_t lowest_index(const xmlNode *type) {
    const char *right = type && link_xml_is(type, "basicdtype") ? link_xml_attribute(type, "right") : NULL;
    long index = right ? strtol(right, NULL, 10) : 0;
    return index > 0 && index <= strtol(link_xml_attribute(type, "left"), NULL, 10) ? (uint32_t)index : 0;
}

static link_memory_files read_memories(struct linker *linker, const xmlNode *root) {
    link_memory_files memories = {0};
    link_nodes calls = link_xml_find(linker, root, "readmem");
    WEFT_EACH(call, calls) {
        const xmlNode *name = xmlFirstElementChild((xmlNode *)*call), *owner = (*call)->parent;
        while (link_xml_is(owner, "begin"))
            owner = owner->parent;
        *LINK_APPEND(linker, memories) = (struct link_memory_file){
            name && link_xml_is(name, "const") ? link_constant_text(linker, link_xml_attribute(name, "name"))
                                               : NULL,
            link_xml_is(owner, "initial")};
    }
    return memories;
}

static link_pins read_pins(struct linker *linker, const xmlNode *root) {
    link_nodes modules = link_xml_find(linker, root, "module"),
               tables = link_xml_find(linker, root, "typetable");
    link_pins pins = {0};
    WEFT_EACH(module, modules) {
        if (!link_xml_attribute(*module, "topModule") || !tables.count)
            continue;
        for (const xmlNode *pin = (*module)->children; pin; pin = pin->next) {
            const char *direction = link_xml_is(pin, "var") ? link_xml_attribute(pin, "dir") : NULL;
            if (!direction)
                continue;
            const xmlNode *type = find_type(tables.items[0], link_xml_attribute(pin, "dtype_id"));
            *LINK_APPEND(linker, pins) = (struct link_pin){.name = link_xml_attribute(pin, "name"),
                                                           .is_output = strcmp(direction, "input") != 0,
                                                           .bits = type_bits(linker, tables.items[0], type),
                                                           .lowest = lowest_index(type)};
        }
    }
    return pins;
}

struct link_netlist link_read_netlist(struct linker *linker, const char *path) {
    const xmlNode *root = link_xml_read(linker, path, "Verilator's netlist");
    return (struct link_netlist){read_pins(linker, root), read_memories(linker, root)};
}
