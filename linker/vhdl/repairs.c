/* Mends faults in GHDL 2.0's netlists themselves. */
#include "linker/vhdl/entities.h"

#include <stdlib.h>
#include <strings.h>

enum {
    INTEGER_BITS = 32
};

/* The start of a slice such as (i + 13 downto i + 10) is worked out in no more bits than i has. Where i was
   cut down for that, there are enough, and the sum may have to wrap. */
static void widen_offset(struct linker *linker, const struct vhdl_gate *index) {
    struct vhdl_net *sum = index->inputs.items[0];
    if (!vhdl_gate_is(sum->driver, "$add $sub"))
        return;
    struct vhdl_net **terms = sum->driver->inputs.items;
    for (size_t i = 0; i < 2; i++) {
        if (!vhdl_gate_is(terms[i]->driver, "$const_SB32") || vhdl_gate_is(terms[!i]->driver, "$utrunc"))
            continue;
        struct vhdl_net *whole = link_allocate(linker, sizeof *whole);
        *whole = (struct vhdl_net){.driver = terms[i]->driver, .bits = INTEGER_BITS};
        terms[i] = whole;
        sum->bits = INTEGER_BITS;
    }
}

/* 1 or -1 if the net is a number above or below all that its bits hold, and else 0. */
static int excess_of(const struct vhdl_net *net, bool may_be_unsigned) {
    if (net->bits >= INTEGER_BITS || !net->bits || !vhdl_gate_is(net->driver, "$const_UB32 $const_SB32"))
        return 0;
    bool is_signed = vhdl_gate_is(net->driver, "$const_SB32");
    int64_t value = (int32_t)net->driver->parameters.items[0], half = (int64_t)1 << (net->bits - 1);
    return (value >= (is_signed && !may_be_unsigned ? half : 2 * half)) - (is_signed && value < -half);
}

/* In a comparison such as count < 32, the number is cut to the size of the vector. */
static void settle_comparison(struct vhdl_gate *gate) {
    bool is_equality = vhdl_gate_is(gate, "$eq $ne");
    int order = excess_of(gate->inputs.items[1], is_equality) - excess_of(gate->inputs.items[0], is_equality);
    if (!order)
        return;
    bool holds =
        is_equality ? vhdl_gate_is(gate, "$ne") : vhdl_gate_is(gate, "$ult $ule $slt $sle") == (order > 0);
    gate->kind = "$const_log";
    gate->outputs.items[0]->constant = holds ? "1" : "0";
    gate->outputs.items[0]->is_evaluated = true;
}

/* NULL unless the value is a literal, or (others => LITERAL). */
static const char *digits_of(struct linker *linker, const struct vhdl_file *file, struct vhdl_span value,
                             uint32_t bits) {
    size_t count = value.end - value.first, last = value.end - 1 - vhdl_is(file, value.first + 1, "others");
    const char *text = link_erase((char *)vhdl_text_of(linker, file, last), "_");
    char *digits = link_format(linker, "%0*d", (int)bits, 0), *end = NULL;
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
                *net = vhdl_constant_net(linker, digits);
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
        vhdl_restore_registers(linker, *module);
        WEFT_EACH(gate, (*module)->gates)
            if (vhdl_gate_is(*gate, "$memidx"))
                widen_offset(linker, *gate);
            else if (vhdl_gate_is(*gate, "$eq $ne $ult $ule $ugt $uge $slt $sle $sgt $sge"))
                settle_comparison(*gate);
        const struct vhdl_unit *entity = !(*module)->number ? top
                                         : (*module)->gates.count
                                             ? entity_at(files, (*module)->gates.items[0])
                                             : NULL;
        if (entity)
            restore_defaults(linker, *module, entity);
    }
}
