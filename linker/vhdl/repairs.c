/* Mends two faults in GHDL 2.0's netlists themselves. */
#include "linker/vhdl/units.h"

#include <stdlib.h>
#include <strings.h>

/* The inputs of $mux2 and of $dyn_insert_en. */
enum {
    SELECT,
    IF_CLEAR,
    IF_SET,
    INSERTED_INTO = 0,
    INSERT_ENABLE = 3,
};

static struct vhdl_net *constant_net(struct linker *linker, const char *digits) {
    struct vhdl_gate *driver = link_allocate(linker, sizeof *driver);
    driver->kind = "$const_log";
    struct vhdl_net *net = link_allocate(linker, sizeof *net);
    *net = (struct vhdl_net){
        .driver = driver, .bits = (uint32_t)strlen(digits), .constant = digits, .is_evaluated = true};
    return net;
}

/* Returns the clock edge that enables those writes, and enables them at all times instead. */
static struct vhdl_net *take_edge(struct linker *linker, const struct vhdl_net *written) {
    struct vhdl_net *edge = NULL;
    for (; written && vhdl_gate_is(written->driver, "$dyn_insert_en");
         written = written->driver->inputs.items[INSERTED_INTO]) {
        struct vhdl_net **enable = &written->driver->inputs.items[INSERT_ENABLE];
        if (vhdl_gate_is((*enable)->driver, "$posedge $negedge")) {
            edge = *enable;
            *enable = constant_net(linker, "1");
        }
    }
    return edge;
}

/* An array with an asynchronous reset gets no register if it is written at an index in every cycle. What is
   left is the reset's multiplexer, which becomes that register. */
static void restore_register(struct linker *linker, const struct vhdl_gate *signal) {
    struct vhdl_gate *choice = signal->inputs.items[0] ? signal->inputs.items[0]->driver : NULL;
    struct vhdl_net *edge =
        choice && vhdl_gate_is(choice, "$mux2") ? take_edge(linker, choice->inputs.items[IF_CLEAR]) : NULL;
    if (!edge)
        return;
    bool has_first_value = vhdl_gate_is(signal, "$isignal");
    struct vhdl_net **old = choice->inputs.items;
    struct vhdl_net *inputs[] = {edge, old[IF_CLEAR], old[SELECT], old[IF_SET],
                                 signal->inputs.items[has_first_value]};
    choice->kind = has_first_value ? "$iadff" : "$adff";
    choice->inputs = (vhdl_nets){0};
    for (size_t i = 0; i < WEFT_COUNT(inputs) - !has_first_value; i++)
        *LINK_APPEND(linker, choice->inputs) = inputs[i];
}

/* NULL unless the value is a literal, or (others => LITERAL). */
static const char *digits_of(struct linker *linker, const struct vhdl_file *file, struct vhdl_span value,
                             uint32_t bits) {
    size_t count = value.end - value.first, last = value.end - 1 - vhdl_is(file, value.first + 1, "others");
    const char *text = link_erase((char *)vhdl_text_of(linker, file, last), "_");
    char *digits = memset(link_allocate(linker, (size_t)bits + 1), '0', bits), *end = NULL;
    if (count == 1 || last == value.first + 4) {
        if (vhdl_is(file, last, "'1' 'h' true"))
            return memset(digits, '1', bits);
        if (*text == '\'' || vhdl_is(file, last, "false"))
            return digits;
    }
    bool is_hexadecimal = count == 2 && vhdl_is(file, value.first, "x"), is_quoted = *text == '"';
    unsigned long long number = strtoull(text + is_quoted, &end, is_hexadecimal ? 16 : is_quoted ? 2 : 10);
    if (count > 1U + is_hexadecimal || end[is_quoted] || end == text || bits > 64)
        return NULL;
    for (uint32_t bit = 0; bit < bits; bit++)
        digits[bits - 1 - bit] = "01"[number >> bit & 1];
    return digits;
}

/* An output that nothing assigns keeps its default. */
static void restore_defaults(struct linker *linker, const struct vhdl_module *module,
                             const struct vhdl_unit *entity) {
    vhdl_members members = vhdl_members_of(linker, entity, "port");
    struct vhdl_net **next = module->gates.items[0]->inputs.items;
    WEFT_EACH(port, module->ports) {
        struct vhdl_net **net = port->is_output ? next++ : NULL;
        if (!net || !*net || !port->bits || !vhdl_gate_is((*net)->driver, "$const_X $const_Z"))
            continue;
        WEFT_EACH(member, members) {
            if (strcasecmp(member->name, port->name) != 0 || member->initial.first == member->initial.end)
                continue;
            const char *digits = digits_of(linker, entity->file, member->initial, port->bits);
            if (digits)
                *net = constant_net(linker, digits);
            else
                link_warn(linker, "%s:%u: nothing assigns %s, and GHDL drops its default; it reads as 0",
                          entity->file->shown, entity->file->tokens.items[member->type.first].line,
                          member->name);
        }
    }
}

static const struct vhdl_unit *entity_at(vhdl_files files, const struct vhdl_gate *self) {
    WEFT_EACH(file, files)
        WEFT_EACH(unit, (*file)->units)
            if ((*unit)->is_entity && self->file && (*file)->tokens.items[(*unit)->name].line == self->line &&
                !strcmp((*file)->shown, self->file))
                return *unit;
    return NULL;
}

void vhdl_repair(struct linker *linker, vhdl_modules modules, vhdl_files files, const struct vhdl_unit *top) {
    WEFT_EACH(module, modules) {
        WEFT_EACH(gate, (*module)->gates)
            if (vhdl_gate_is(*gate, "$signal $isignal $output"))
                restore_register(linker, *gate);
        const struct vhdl_unit *entity = !(*module)->number ? top
                                         : (*module)->gates.count
                                             ? entity_at(files, (*module)->gates.items[0])
                                             : NULL;
        if (entity)
            restore_defaults(linker, *module, entity);
    }
}
