/* Reads a model's logic, as in formats/region_logic.h, off the C++ that Verilator wrote for it. That is the
   code that runs, so it has the variables that the optimiser has left, and the order that they change in. */
#include "linker/support/workspace.h"
#include "linker/tools/tools.h"
#include "linker/write/logic_reader.h"
#include "linker/write/model_parts.h"

#include <ctype.h>
#include <stdlib.h>

#define NODE(kind, ...) link_node(reader, (struct weft_logic_node){WEFT_LOGIC_##kind, __VA_ARGS__})

/* Verilator jumps only forwards. A jump becomes a bit in a variable, which holds off all statements until its
   label clears it. */
struct statement_reader {
    struct link_logic_reader reader;
    struct link_operand *jumps;
    struct link_name labels[64]; /* for each bit that a jump may have set */
    unsigned pending, jump_count;
};

static struct statement_reader *statements_of(struct link_logic_reader *reader) {
    return (struct statement_reader *)reader;
}

static size_t find_label(const struct statement_reader *statements, struct link_name label) {
    size_t bit = 0;
    while (bit < WEFT_COUNT(statements->labels) && !link_same_names(statements->labels[bit], label))
        bit++;
    return bit;
}

static uint32_t change_jumps(struct link_logic_reader *reader, enum weft_logic_operation operation,
                             uint64_t mask) {
    struct link_operand jumps = *statements_of(reader)->jumps;
    return link_assignment(
        reader, jumps, link_binary(reader, operation, jumps.node, link_constant(reader, mask, sizeof mask)));
}

static uint32_t read_jump(struct link_logic_reader *reader) {
    struct statement_reader *statements = statements_of(reader);
    struct link_name label = link_advance(&reader->frame->cursor);
    size_t bit = find_label(statements, label);
    if (bit == WEFT_COUNT(statements->labels)) {
        if (statements->pending++ == WEFT_COUNT(statements->labels))
            link_give_up(reader);
        bit = find_label(statements, (struct link_name){0});
        statements->labels[bit] = label;
    }
    statements->jump_count++;
    link_expect(reader, ";");
    return change_jumps(reader, WEFT_LOGIC_OR, 1ULL << bit);
}

static bool is_at_label(const struct link_logic_reader *reader) {
    return link_starts_with(reader->frame->cursor.token.start, "__Vlabel");
}

static uint32_t read_label(struct link_logic_reader *reader) {
    struct statement_reader *statements = statements_of(reader);
    size_t bit = find_label(statements, link_advance(&reader->frame->cursor));
    link_expect(reader, ":");
    if (bit == WEFT_COUNT(statements->labels))
        return 0;
    statements->labels[bit] = (struct link_name){0};
    statements->pending--;
    return change_jumps(reader, WEFT_LOGIC_AND, ~(1ULL << bit));
}

static uint32_t read_statement(struct link_logic_reader *reader);

/* Up to the end of the block, or to a label. */
static uint32_t read_statements(struct link_logic_reader *reader) {
    struct statement_reader *statements = statements_of(reader);
    struct link_node_list list = {0};
    link_descend(reader);
    while (!link_is_at(&reader->frame->cursor, "}") && !is_at_label(reader)) {
        unsigned earlier_jumps = statements->jump_count;
        link_add_node(reader, &list, read_statement(reader));
        if (statements->pending && statements->jump_count != earlier_jumps) {
            uint32_t rest = read_statements(reader);
            link_add_node(reader, &list, NODE(IF, .a = statements->jumps->node, .c = rest));
        }
    }
    reader->depth--;
    return list.first;
}

static uint32_t read_block(struct link_logic_reader *reader) {
    struct link_node_list list = {0};
    link_expect(reader, "{");
    while (!link_accept(&reader->frame->cursor, "}")) {
        if (is_at_label(reader)) {
            link_add_node(reader, &list, read_label(reader));
            continue;
        }
        bool may_be_jumping = list.first && statements_of(reader)->pending;
        uint32_t part = read_statements(reader);
        link_add_node(reader, &list,
                      may_be_jumping ? NODE(IF, .a = statements_of(reader)->jumps->node, .c = part) : part);
    }
    return list.first;
}

static uint32_t read_condition(struct link_logic_reader *reader) {
    link_expect(reader, "(");
    uint32_t condition = link_read_expression(reader).node;
    link_expect(reader, ")");
    return condition;
}

static uint32_t loop(struct link_logic_reader *reader, uint32_t condition, uint32_t body) {
    if (statements_of(reader)->pending)
        condition = NODE(CHOOSE, .bytes = sizeof(uint64_t), .a = statements_of(reader)->jumps->node,
                         .b = reader->zero, .c = condition);
    return NODE(WHILE, .a = condition, .b = body);
}

static uint32_t read_if(struct link_logic_reader *reader) {
    link_descend(reader);
    uint32_t condition = read_condition(reader), first = read_statement(reader);
    uint32_t second = link_accept(&reader->frame->cursor, "else") ? read_statement(reader) : 0;
    reader->depth--;
    return first || second ? NODE(IF, .a = condition, .b = first, .c = second) : 0;
}

static uint32_t read_do(struct link_logic_reader *reader) {
    uint32_t body = read_statement(reader);
    link_expect(reader, "while");
    uint32_t rest = loop(reader, read_condition(reader), body);
    return NODE(LIST, .a = body, .b = NODE(LIST, .a = rest));
}

/* These change no variable, or declare one that is only a pointer, or is of a type that lies on the heap. */
static bool is_ignored(struct link_cursor cursor) {
    static const char *const starts[] = {"VL_DEBUG_IF",
                                         "VL_WRITEF",
                                         "VL_FWRITEF",
                                         "VL_STOP",
                                         "VL_FINISH",
                                         "VL_FATAL",
                                         "auto",
                                         "Vweft_region__Syms*",
                                         "std::",
                                         "Vl",
                                         "(void)",
                                         "++(vlSymsp->__Vcoverage",
                                         "vlSymsp->__Vcoverage",
                                         "VL_COV_"};
    for (size_t i = 0; i < WEFT_COUNT(starts); i++)
        if (link_starts_with(cursor.token.start, starts[i]))
            return true;
    return false;
}

static void skip_statement(struct link_logic_reader *reader) {
    struct link_cursor *cursor = &reader->frame->cursor;
    for (int depth = 0; depth || !link_accept(cursor, ";");) {
        char first = *link_advance(cursor).start;
        if (!first)
            link_give_up(reader);
        depth += (first == '(') - (first == ')');
    }
}

static uint32_t read_simple_statement(struct link_logic_reader *reader) {
    struct link_frame *frame = reader->frame;
    struct link_cursor ahead = frame->cursor;
    link_accept(&ahead, "static");
    link_accept(&ahead, "const");
    const struct link_type *type = link_read_type(reader->linker, &ahead);
    if (type) {
        /* The name stays, to be read as the target of any initial value. */
        link_insert(reader->linker, &frame->locals, ahead.token, link_new_local(reader, type));
        frame->cursor = ahead;
    } else if (is_ignored(frame->cursor)) {
        skip_statement(reader);
        return 0;
    }
    struct link_operand first = link_read_expression(reader);
    uint32_t node = link_accept(&frame->cursor, "=")
                        ? link_assignment(reader, first, link_read_expression(reader).node)
                    : type ? 0
                           : first.node;
    link_expect(reader, ";");
    return node;
}

/* Verilator writes only `for (int i = FIRST; CONDITION; ++i)`. */
static uint32_t read_for(struct link_logic_reader *reader) {
    struct link_node_list whole = {0}, turn = {0};
    link_expect(reader, "(");
    link_add_node(reader, &whole, read_simple_statement(reader));
    uint32_t condition = link_read_expression(reader).node;
    link_expect(reader, ";"), link_expect(reader, "+"), link_expect(reader, "+");
    struct link_operand index = link_read_expression(reader);
    link_expect(reader, ")");
    link_add_node(reader, &turn, read_statement(reader));
    uint32_t next =
        link_binary(reader, WEFT_LOGIC_ADD, index.node, link_constant(reader, 1, sizeof(uint32_t)));
    link_add_node(reader, &turn, link_assignment(reader, index, next));
    link_add_node(reader, &whole, loop(reader, condition, turn.first));
    return whole.first;
}

static uint32_t read_statement(struct link_logic_reader *reader) {
    struct link_cursor *cursor = &reader->frame->cursor;
    if (link_is_at(cursor, "{"))
        return read_block(reader);
    if (link_accept(cursor, ";"))
        return 0;
    if (link_accept(cursor, "if"))
        return read_if(reader);
    if (link_accept(cursor, "goto"))
        return read_jump(reader);
    if (link_accept(cursor, "for"))
        return read_for(reader);
    if (link_accept(cursor, "do"))
        return read_do(reader);
    if (link_accept(cursor, "while")) {
        uint32_t condition = read_condition(reader);
        return loop(reader, condition, read_statement(reader));
    }
    if (link_is_among(cursor->token, "break continue switch", strncmp))
        link_give_up(reader);
    /* Only the functions that order the work return anything, and they do so last. */
    bool returns = link_accept(cursor, "return");
    uint32_t node = read_simple_statement(reader);
    if (returns && !link_is_at(cursor, "}"))
        link_give_up(reader);
    return node;
}

/* Takes `extern const TYPE NAME = {...};`, which Verilator makes of wide constants and of small logic. */
static void read_table(struct link_logic_reader *reader, struct link_cursor cursor) {
    const struct link_type *type = link_read_type(reader->linker, &cursor), *number = type;
    struct link_name name = link_advance(&cursor);
    while (number && number->element)
        number = number->element;
    if (!number || !number->is_number || !link_accept(&cursor, "="))
        return;
    uint32_t offset = reader->local_bytes;
    link_insert(reader->linker, &reader->tables, name, link_new_local(reader, type));
    for (; offset < reader->local_bytes && cursor.token.length; link_advance(&cursor)) {
        if (!isdigit((unsigned char)*cursor.token.start))
            continue;
        uint32_t value = link_constant(reader, strtoull(cursor.token.start, NULL, 0), sizeof(uint64_t));
        uint32_t place = NODE(LOCAL, .bytes = number->bytes, .a = offset, .c = number->bytes);
        link_add_node(reader, &reader->setup, NODE(ASSIGN, .a = place, .b = value));
        offset += number->bytes;
    }
}

/* A definition begins at the start of a line, and a function's head takes only that line. */
static void find_definitions(struct link_logic_reader *reader, const char *text) {
    for (struct link_name line; link_next_line(&text, &line);) {
        if (!isalpha((unsigned char)*line.start))
            continue;
        struct link_cursor cursor = link_cursor_at(line.start);
        const char *bracket = memchr(line.start, '(', line.length);
        if (link_accept(&cursor, "extern") && link_accept(&cursor, "const")) {
            read_table(reader, cursor);
        } else if (bracket && line.start[line.length - 1] == '{') {
            const char *space = memrchr(line.start, ' ', bracket - line.start);
            if (space)
                link_insert(reader->linker, &reader->functions,
                            (struct link_name){space + 1, bracket - space - 1}, bracket);
        }
    }
}

/* Takes the ends of the names of the root's functions, with commas between them. */
static uint32_t read_phases(struct link_logic_reader *reader, struct link_instance *top,
                            const char *suffixes) {
    struct link_node_list list = {0};
    link_strings names = link_split(reader->linker, suffixes, ",");
    WEFT_EACH(suffix, names) {
        const char *name = link_format(reader->linker, "Vweft_region___024root___%s", *suffix);
        const char *function = link_lookup(&reader->functions, link_name_of(name));
        if (!function)
            link_give_up(reader);
        link_add_node(reader, &list, link_read_call(reader, function, top));
    }
    return list.first;
}

/* From version 5.052 on, the loop over the phases is in Verilator's library. */
static uint32_t read_evaluation(struct link_logic_reader *reader, struct link_instance *top) {
    if (link_lookup(&reader->functions, link_name_of("Vweft_region___024root___eval")))
        return read_phases(reader, top, "eval");
    struct link_node_list list = {0};
    link_add_node(reader, &list, read_phases(reader, top, "eval_sample"));
    link_add_node(reader, &list, loop(reader, reader->opaque, read_phases(reader, top, "eval_ico")));
    link_add_node(reader, &list,
                  loop(reader, reader->opaque,
                       read_phases(reader, top, "eval_act,eval_inact,eval_nba,eval_obs,eval_react")));
    return list.first;
}

/* The model is evaluated again and again, with its clocks at any level. */
static uint32_t read_model(struct link_logic_reader *reader, link_strings sources, link_strings clocks) {
    static const struct link_type jump_bits = {sizeof(uint64_t), true, NULL};
    struct link_node_list turn = {0};
    reader->zero = link_constant(reader, 0, sizeof(uint32_t));
    reader->outside = NODE(OUTSIDE, .bytes = sizeof(uint64_t));
    reader->opaque = NODE(OPAQUE, .bytes = sizeof(uint64_t));
    statements_of(reader)->jumps = link_new_local(reader, &jump_bits);
    WEFT_EACH(path, sources)
        if (!link_runs_once(*path) || strstr(basename(*path), "ConstPool"))
            find_definitions(reader, link_text(reader->linker, link_read(reader->linker, *path)));
    struct link_instance *top = link_lookup(&reader->instances, link_name_of("TOP"));
    if (!top)
        link_give_up(reader);
    uint32_t level =
        link_binary(reader, WEFT_LOGIC_AND, reader->opaque, link_constant(reader, 1, sizeof(uint32_t)));
    WEFT_EACH(clock, clocks)
        link_add_node(reader, &turn,
                      link_assignment(reader, link_member(reader, top, link_name_of(*clock)), level));
    link_add_node(reader, &turn, read_evaluation(reader, top));
    link_add_node(reader, &reader->setup, NODE(WHILE, .a = reader->opaque, .b = turn.first));
    return reader->setup.first;
}

static uint32_t try_to_read(struct link_logic_reader *reader, link_strings sources, link_strings clocks) {
    if (setjmp(reader->escape))
        return 0;
    return read_model(reader, sources, clocks);
}

void link_describe_logic(struct linker *linker, link_strings sources, link_strings clocks) {
    struct statement_reader *statements = link_allocate(linker, sizeof *statements);
    struct link_logic_reader *reader = &statements->reader;
    reader->linker = linker;
    reader->read_block = read_block;
    reader->instances = link_read_instances(linker, sources);
    reader->offsets = link_buffer(linker);
    LINK_APPEND(linker, reader->nodes);
    uint32_t root = try_to_read(reader, sources, clocks);
    const char *header = "constexpr auto weft_logic = nullptr, weft_offsets = nullptr;\n";
    if (root) {
        *reader->nodes.items = (struct weft_logic_node){.a = root, .b = reader->local_bytes};
        link_write(linker, link_path(linker, "model/logic"), reader->nodes.items,
                   reader->nodes.count * sizeof *reader->nodes.items);
        /* The assembler takes a file as it is, in no time. */
        header = link_format(linker,
                             "asm(R\"(.pushsection .rodata\n.balign 16\nweft_logic: .incbin "
                             "\"model/logic\"\n.popsection)\");\n"
                             "extern \"C\" __attribute__((visibility(\"hidden\"))) const char weft_logic[];\n"
                             "static const uint32_t weft_offsets[] = {\n%s};\n",
                             link_text(linker, reader->offsets));
    }
    link_write_text(linker, "model/region_variables.h", header);
}
