/* The Verilog for each of GHDL's gates. */
#include "linker/vhdl/writer.h"

#include <ctype.h>

/* After a backslash, a digit stands for that input, S and a digit for it with a sign, N and a digit for its
   name, and E and a digit for its clock edge. O is the output, W its width, and P the first parameter. */
static const struct {
    const char *kinds, *form;
} forms[] = {
    {"$signal $isignal $output $ioutput $port $nop $enable $utrunc $strunc $uextend", "assign \\O = \\0;"},
    {"$sextend", "assign \\O = \\S0;"},
    {"$extract", "assign \\O = \\N0[\\P +: \\W];"},
    {"$mux2", "assign \\O = \\0 ? \\2 : \\1;"},
    {"$mux4", "assign \\O = \\N0[1] ? (\\N0[0] ? \\4 : \\3) : (\\N0[0] ? \\2 : \\1);"},
    {"$tri", "assign \\O = \\0 ? \\1 : {\\W{1'bz}};"},
    {"$not", "assign \\O = ~\\0;"},
    {"$and", "assign \\O = \\0 & \\1;"},
    {"$or", "assign \\O = \\0 | \\1;"},
    {"$xor", "assign \\O = \\0 ^ \\1;"},
    {"$nand", "assign \\O = ~(\\0 & \\1);"},
    {"$nor", "assign \\O = ~(\\0 | \\1);"},
    {"$xnor", "assign \\O = ~(\\0 ^ \\1);"},
    {"$red_or", "assign \\O = |\\0;"},
    {"$red_and", "assign \\O = &\\0;"},
    {"$red_xor", "assign \\O = ^\\0;"},
    {"$add $addidx", "assign \\O = \\0 + \\1;"},
    {"$sub", "assign \\O = \\0 - \\1;"},
    {"$neg", "assign \\O = -\\0;"},
    {"$abs", "assign \\O = \\S0 < 0 ? -\\0 : \\0;"},
    {"$umul", "assign \\O = \\0 * \\1;"},
    {"$smul", "assign \\O = \\S0 * \\S1;"},
    {"$udiv", "assign \\O = \\0 / \\1;"},
    {"$sdiv", "assign \\O = \\S0 / \\S1;"},
    {"$umod", "assign \\O = \\0 % \\1;"},
    {"$srem", "assign \\O = \\S0 % \\S1;"},
    {"$smod",
     "assign \\O = \\S0 % \\S1 != 0 && (\\S0 < 0) != (\\S1 < 0) ? \\S0 % \\S1 + \\S1 : \\S0 % \\S1;"},
    {"$umin", "assign \\O = \\0 < \\1 ? \\0 : \\1;"},
    {"$smin", "assign \\O = \\S0 < \\S1 ? \\S0 : \\S1;"},
    {"$umax", "assign \\O = \\0 > \\1 ? \\0 : \\1;"},
    {"$smax", "assign \\O = \\S0 > \\S1 ? \\S0 : \\S1;"},
    {"$lsl", "assign \\O = \\0 << \\1;"},
    {"$lsr", "assign \\O = \\0 >> \\1;"},
    {"$asr", "assign \\O = \\S0 >>> \\1;"},
    {"$rol", "assign \\O = \\0 << \\1 % \\W | \\0 >> \\W - \\1 % \\W;"},
    {"$ror", "assign \\O = \\0 >> \\1 % \\W | \\0 << \\W - \\1 % \\W;"},
    {"$eq", "assign \\O = \\0 == \\1;"},
    {"$ne", "assign \\O = \\0 != \\1;"},
    {"$ult", "assign \\O = \\0 < \\1;"},
    {"$ule", "assign \\O = \\0 <= \\1;"},
    {"$ugt", "assign \\O = \\0 > \\1;"},
    {"$uge", "assign \\O = \\0 >= \\1;"},
    {"$slt", "assign \\O = \\S0 < \\S1;"},
    {"$sle", "assign \\O = \\S0 <= \\S1;"},
    {"$sgt", "assign \\O = \\S0 > \\S1;"},
    {"$sge", "assign \\O = \\S0 >= \\S1;"},
    {"$memidx", "assign \\O = \\0 * \\P;"},
    {"$dyn_extract", "assign \\O = \\N0[\\1 + \\P +: \\W];"},
    {"$dyn_insert", "always @* begin \\O = \\0; \\O[\\2 + \\P +: $bits(\\1)] = \\1; end"},
    {"$dyn_insert_en", "always @* begin \\O = \\0; if (\\3) \\O[\\2 + \\P +: $bits(\\1)] = \\1; end"},
    {"$dff $idff", "always @(\\E0) \\O <= \\1;"},
    {"$adff $iadff", "always @(\\E0 or posedge \\N2) if (\\N2) \\O <= \\3; else \\O <= \\1;"},
    {"$dlatch", "always @* if (\\1) \\O = \\0;"},
};

static const char *expand_mark(struct vhdl_writer *writer, const struct vhdl_gate *gate, const char **mark) {
    char letter = *(*mark)++;
    if (letter == 'O')
        return vhdl_name_of(writer, gate->outputs.items[0]);
    if (letter == 'W' || letter == 'P')
        return link_format(writer->linker, "%u",
                           letter == 'W' ? gate->outputs.items[0]->bits : gate->parameters.items[0]);
    size_t index = (size_t)((isdigit((unsigned char)letter) ? letter : *(*mark)++) - '0');
    assert(index < gate->inputs.count);
    struct vhdl_net *input = gate->inputs.items[index];
    return letter == 'E'            ? vhdl_edge(writer, gate, input)
           : letter == 'N' && input ? vhdl_name_of(writer, input)
           : letter == 'S'          ? link_format(writer->linker, "$signed(%s)", vhdl_operand(writer, input))
                                    : vhdl_operand(writer, input);
}

static void write_form(struct vhdl_writer *writer, const struct vhdl_gate *gate, const char *form) {
    vhdl_begin_line(writer, writer->body, gate);
    for (const char *mark; (mark = strchr(form, '\\'));) {
        weft_put_raw(writer->body, form, (size_t)(mark - form));
        form = mark + 1;
        weft_print(writer->body, "%s", expand_mark(writer, gate, &form));
    }
    weft_print(writer->body, "%s\n", form);
}

static void write_first_value(struct vhdl_writer *writer, const struct vhdl_gate *gate) {
    struct vhdl_net *value = gate->inputs.items[gate->inputs.count - 1];
    const char *digits = vhdl_constant(writer->linker, value);
    if (!digits)
        vhdl_refuse(writer, gate, "this register's first value is not a constant");
    if (strpbrk(digits, "01"))
        weft_print(writer->body, "  initial %s = %s;\n", vhdl_name_of(writer, gate->outputs.items[0]),
                   vhdl_operand(writer, value));
}

static void write_concatenation(struct vhdl_writer *writer, const struct vhdl_gate *gate) {
    vhdl_begin_line(writer, writer->body, gate);
    weft_print(writer->body, "assign %s = {", vhdl_name_of(writer, gate->outputs.items[0]));
    size_t count = 0;
    WEFT_EACH(input, gate->inputs)
        if ((*input)->bits)
            weft_print(writer->body, "%s%s",
                       !count++     ? ""
                       : count % 16 ? ", "
                                    : ",\n",
                       vhdl_operand(writer, *input));
    weft_print(writer->body, "};\n");
}

/* NOLINTBEGIN(misc-no-recursion): these follow the expressions that GHDL made of one case statement */
static void list_bits(struct linker *linker, struct vhdl_net *net, vhdl_nets *bits) {
    if (net->bits == 1 || !link_starts_with(net->driver->kind, "$concat"))
        *LINK_APPEND(linker, *bits) = net;
    else
        for (size_t i = net->driver->inputs.count; i--;)
            list_bits(linker, net->driver->inputs.items[i], bits);
}

/* The constants that `condition` compares the subject with; NULL if it is anything else. */
static const char *labels_of(struct vhdl_writer *writer, const struct vhdl_net *condition,
                             struct vhdl_net **subject) {
    struct vhdl_net **inputs = condition->driver->inputs.items;
    if (vhdl_gate_is(condition->driver, "$or")) {
        const char *first = labels_of(writer, inputs[0], subject);
        const char *second = first ? labels_of(writer, inputs[1], subject) : NULL;
        return second ? link_format(writer->linker, "%s, %s", first, second) : NULL;
    }
    if (!vhdl_gate_is(condition->driver, "$eq") || !vhdl_constant(writer->linker, inputs[1]) ||
        strpbrk(inputs[1]->constant, "xz") || (*subject && *subject != inputs[0]))
        return NULL;
    *subject = inputs[0];
    return vhdl_operand(writer, inputs[1]);
}
/* NOLINTEND(misc-no-recursion) */

/* Bit N of the first input chooses input N + 2. As a case on what those bits test, it is far faster. */
static void write_selection(struct vhdl_writer *writer, const struct vhdl_gate *gate) {
    struct linker *linker = writer->linker;
    struct vhdl_net **inputs = gate->inputs.items, *subject = NULL;
    size_t count = gate->inputs.count - 2;
    vhdl_nets conditions = {0};
    link_strings labels = {0};
    list_bits(linker, inputs[0], &conditions);
    for (const char *label; conditions.count == count && labels.count < count &&
                            (label = labels_of(writer, conditions.items[labels.count], &subject));)
        *LINK_APPEND(linker, labels) = label;
    bool has_labels = subject && labels.count == count;
    const char *output = vhdl_name_of(writer, gate->outputs.items[0]);
    vhdl_begin_line(writer, writer->body, gate);
    weft_print(writer->body, "always @* case (%s)\n", has_labels ? vhdl_name_of(writer, subject) : "1'b1");
    for (size_t i = 0; i < count; i++)
        weft_print(writer->body, "    %s: %s = %s;\n",
                   has_labels ? labels.items[i]
                              : link_format(linker, "%s[%zu]", vhdl_name_of(writer, inputs[0]), i),
                   output, vhdl_operand(writer, inputs[2 + i]));
    weft_print(writer->body, "    default: %s = %s;\n  endcase\n", output, vhdl_operand(writer, inputs[1]));
}

/* Its second output is the port itself, which modules.c has named. */
static void write_inout(struct vhdl_writer *writer, const struct vhdl_gate *gate) {
    const char *port = vhdl_name_of(writer, gate->outputs.items[1]);
    const char *driven = vhdl_operand(writer, gate->inputs.items[0]);
    vhdl_begin_line(writer, writer->body, gate);
    if (strcmp(driven, port) != 0)
        weft_print(writer->body, "assign %s = %s; ", port, driven);
    weft_print(writer->body, "assign %s = %s;\n", vhdl_name_of(writer, gate->outputs.items[0]), port);
}

static void write_assertion(struct vhdl_writer *writer, const struct vhdl_gate *gate) {
    const struct vhdl_surroundings *surroundings = writer->surroundings;
    if (surroundings->for_synthesis || !gate->file)
        return;
    const char *condition = vhdl_name_of(writer, gate->inputs.items[0]);
    vhdl_begin_line(writer, writer->body, gate);
    weft_print(writer->body, "always @* if (!%s) %s\n", condition,
               surroundings->complaint(surroundings->context, gate->file, gate->line));
}

void vhdl_write_gate(struct vhdl_writer *writer, struct vhdl_gate *gate) {
    if (gate->is_timed || vhdl_gate_is(gate, "$posedge $negedge $assume $cover $assert_cover") ||
        (gate->outputs.count && vhdl_constant(writer->linker, gate->outputs.items[0])))
        return;
    for (size_t i = 0; i < WEFT_COUNT(forms); i++) {
        if (!vhdl_gate_is(gate, forms[i].kinds))
            continue;
        write_form(writer, gate, forms[i].form);
        if (vhdl_gate_is(gate, "$idff $iadff"))
            write_first_value(writer, gate);
        return;
    }
    if (link_starts_with(gate->kind, "$concat"))
        write_concatenation(writer, gate);
    else if (vhdl_gate_is(gate, "$pmux"))
        write_selection(writer, gate);
    else if (vhdl_gate_is(gate, "$inout $iinout"))
        write_inout(writer, gate);
    else if (vhdl_gate_is(gate, "$assert"))
        write_assertion(writer, gate);
    else
        vhdl_refuse(writer, gate,
                    vhdl_gate_is(gate, "$resolver")
                        ? "a signal has several drivers, which an FPGA cannot have inside"
                    : vhdl_gate_is(gate, "$mdff $midff")
                        ? "a register has several clock edges"
                        : link_format(writer->linker, "GHDL made a %s gate of this, which Weft does not know",
                                      gate->kind + 1));
}
