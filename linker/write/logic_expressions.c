/* Turns the expressions in a model's C++ into nodes of its logic. Whatever has no operation there is opaque,
   which costs the simulator knowledge, but never misleads it. */
#include "linker/write/logic_reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_NODES = 1 << 21,
    WORD_BYTES = 4,
};

#define NODE(kind, ...) link_node(reader, (struct weft_logic_node){WEFT_LOGIC_##kind, __VA_ARGS__})
#define BINARY(kind, a, b) link_binary(reader, WEFT_LOGIC_##kind, a, b)

typedef WEFT_VECTOR(struct link_operand) operands;

uint32_t link_node(struct link_logic_reader *reader, struct weft_logic_node node) {
    if (reader->nodes.count == MOST_NODES)
        link_give_up(reader);
    *LINK_APPEND(reader->linker, reader->nodes) = node;
    return reader->nodes.count - 1;
}

void link_add_node(struct link_logic_reader *reader, struct link_node_list *list, uint32_t node) {
    if (!node)
        return;
    uint32_t item = NODE(LIST, .a = node);
    *(list->last ? &reader->nodes.items[list->last].b : &list->first) = item;
    list->last = item;
}

uint32_t link_constant(struct link_logic_reader *reader, uint64_t value, unsigned bytes) {
    return NODE(CONSTANT, .bytes = bytes, .a = (uint32_t)value, .b = value >> 32);
}

/* As C promotes it. */
static unsigned width_of(const struct link_logic_reader *reader, uint32_t node) {
    return MAX(reader->nodes.items[node].bytes, WORD_BYTES);
}

static uint64_t ones(unsigned bytes) {
    return UINT64_MAX >> (64 - 8 * bytes);
}

uint32_t link_binary(struct link_logic_reader *reader, enum weft_logic_operation operation, uint32_t a,
                     uint32_t b) {
    bool shifts = operation == WEFT_LOGIC_SHIFT_LEFT || operation == WEFT_LOGIC_SHIFT_RIGHT;
    unsigned bytes = operation == WEFT_LOGIC_EQUAL || operation == WEFT_LOGIC_LESS
                         ? WORD_BYTES
                         : MAX(width_of(reader, a), shifts ? 0 : width_of(reader, b));
    return link_node(reader, (struct weft_logic_node){operation, bytes, a, b, 0});
}

static uint32_t negation(struct link_logic_reader *reader, uint32_t node) {
    return BINARY(EQUAL, node, reader->zero);
}

static uint32_t cast(struct link_logic_reader *reader, uint32_t node, unsigned bytes) {
    unsigned width = MAX(bytes, WORD_BYTES), own = reader->nodes.items[node].bytes;
    if (own && own <= bytes && width_of(reader, node) == width)
        return node;
    return NODE(AND, .bytes = width, .a = node, .b = link_constant(reader, ones(bytes), width));
}

static struct link_operand value(uint32_t node) {
    return (struct link_operand){.node = node};
}

static struct link_operand place(struct link_logic_reader *reader, struct weft_logic_node node,
                                 const struct link_type *type) {
    node.bytes = type->is_number ? type->bytes : 0;
    node.c = type->bytes;
    uint32_t index = link_node(reader, node);
    return (struct link_operand){.node = index, .type = type, .whole = index};
}

/* Its width is not known, and a wider one loses nothing. */
static uint32_t opaque(struct link_logic_reader *reader, uint32_t sources, uint32_t targets) {
    return NODE(OPAQUE, .bytes = sizeof(uint64_t), .a = sources, .b = targets);
}

static uint32_t pair(struct link_logic_reader *reader, uint32_t a, uint32_t b) {
    return NODE(LIST, .a = a, .b = NODE(LIST, .a = b));
}

uint32_t link_assignment(struct link_logic_reader *reader, struct link_operand target, uint32_t value) {
    if (target.type)
        return NODE(ASSIGN, .a = target.node, .b = value);
    return opaque(reader, pair(reader, target.node, value), target.whole ? NODE(LIST, .a = target.whole) : 0);
}

static struct link_operand *keep(struct link_logic_reader *reader, struct link_operand operand) {
    return memcpy(link_allocate(reader->linker, sizeof operand), &operand, sizeof operand);
}

struct link_operand *link_new_local(struct link_logic_reader *reader, const struct link_type *type) {
    uint32_t offset = reader->local_bytes;
    if (__builtin_add_overflow(offset, type->bytes, &reader->local_bytes))
        link_give_up(reader);
    return keep(reader, place(reader, (struct weft_logic_node){WEFT_LOGIC_LOCAL, .a = offset}, type));
}

static bool has_any(struct link_name name, const char *const *parts) {
    for (; *parts; parts++)
        if (memmem(name.start, name.length, *parts, strlen(*parts)))
            return true;
    return false;
}

#define HAS_ANY(name, ...) has_any(name, (const char *const[]){__VA_ARGS__, NULL})

/* Knows a slot's variables by the names that region.c gives its blocks and wires. One that is missed only
   makes a hang harder to prove. */
static enum weft_logic_operation role_in_slot(const struct link_instance *instance, struct link_name name) {
    /* A register's next value may have a variable too. */
    const char *own = name.start + (link_starts_with(name.start, "__Vdly__") ? strlen("__Vdly__") : 0);
#define IN_REGION(text) link_starts_with(own, "weft_region__DOT__" text)
    if (IN_REGION("enable") || IN_REGION("reset") || IN_REGION("causes"))
        return WEFT_LOGIC_FIXED;
    if (IN_REGION("gen_slot") || IN_REGION("__Vcellinp__gen_slot") || IN_REGION("__Vcellout__gen_slot") ||
        IN_REGION("stalls") || link_starts_with(instance->class.start, "Vweft_region_weft_slot"))
        return HAS_ANY(name, "cause", "open_q", "calls_q") ? WEFT_LOGIC_FIXED : WEFT_LOGIC_FOLLOWER;
    return WEFT_LOGIC_NOTHING;
#undef IN_REGION
}

struct link_operand link_member(struct link_logic_reader *reader, struct link_instance *instance,
                                struct link_name name) {
    struct link_operand *known = link_lookup(&instance->variables, name);
    if (known)
        return *known;
    const struct link_type *type = link_lookup(instance->types, name);
    if (!type)
        return (struct link_operand){.node = reader->outside,
                                     .instance = link_lookup(&instance->instances, name)};
    weft_print(reader->offsets, "offsetof(Vweft_region__Syms, %s.%.*s),\n", instance->name, LINK_SHOW(name));
    known = keep(
        reader,
        place(reader, (struct weft_logic_node){WEFT_LOGIC_VARIABLE, .a = reader->variable_count++}, type));
    enum weft_logic_operation role = role_in_slot(instance, name);
    if (role)
        link_add_node(reader, &reader->setup,
                      link_node(reader, (struct weft_logic_node){role, .a = known->node}));
    link_insert(reader->linker, &instance->variables, name, known);
    return *known;
}

uint32_t link_read_call(struct link_logic_reader *reader, const char *function, struct link_instance *self) {
    struct link_frame *caller = reader->frame, frame = {link_cursor_at(function), self, {0}};
    reader->frame = &frame;
    link_expect(reader, "(");
    link_advance(&frame.cursor);
    link_expect(reader, "*");
    link_expect(reader, "vlSelf");
    /* Only the functions that order the work have more parameters, which may have any value. */
    while (link_accept(&frame.cursor, ",")) {
        if (!link_read_type(reader->linker, &frame.cursor))
            link_give_up(reader);
        link_insert(reader->linker, &frame.locals, link_advance(&frame.cursor),
                    keep(reader, value(reader->opaque)));
    }
    link_expect(reader, ")");
    uint32_t body = reader->read_block(reader);
    reader->frame = caller;
    return body;
}

/* Starts after the opening bracket. */
static operands read_arguments(struct link_logic_reader *reader, const char *end) {
    operands arguments = {0};
    while (!link_accept(&reader->frame->cursor, end)) {
        if (arguments.count)
            link_expect(reader, ",");
        struct link_operand argument = link_read_expression(reader);
        *LINK_APPEND(reader->linker, arguments) = argument;
    }
    return arguments;
}

/* Of Verilator's library, those that often decide a kernel's course. Returns 0 for the others. */
static uint32_t known_function(struct link_logic_reader *reader, struct link_name name, operands arguments) {
    if (arguments.count < 3 ||
        reader->nodes.items[arguments.items[arguments.count - 3].node].operation != WEFT_LOGIC_CONSTANT)
        return 0;
    const struct link_operand *last = arguments.items + arguments.count - 1;
    uint32_t a = last[-1].node, b = last->node, bits = reader->nodes.items[last[-2].node].a;
    if (link_is_among(name, "VL_SHIFTL_III VL_SHIFTL_QQI", strncmp))
        return BINARY(SHIFT_LEFT, cast(reader, a, name.start[name.length - 2] == 'Q' ? 8 : 4), b);
    if (link_is_among(name, "VL_SHIFTR_III VL_SHIFTR_QQI", strncmp))
        return BINARY(SHIFT_RIGHT, a, b);
    if (!bits || bits > 64 ||
        !link_is_among(
            name,
            "VL_LTS_III VL_GTS_III VL_LTES_III VL_GTES_III VL_LTS_IQQ VL_GTS_IQQ VL_LTES_IQQ VL_GTES_IQQ",
            strncmp))
        return 0;
    uint32_t sign = link_constant(reader, 1ULL << (bits - 1), sizeof(uint64_t));
    a = BINARY(XOR, a, sign), b = BINARY(XOR, b, sign);
    uint32_t less = HAS_ANY(name, "LTS", "GTES") ? BINARY(LESS, a, b) : BINARY(LESS, b, a);
    return HAS_ANY(name, "TES") ? negation(reader, less) : less;
}

/* With `writes_all`, each argument that is a place may change. Else only the first wide one does, which is
   where Verilator's library puts a result. */
static uint32_t opaque_call(struct link_logic_reader *reader, uint32_t source, operands arguments,
                            bool writes_all) {
    struct link_node_list sources = {0}, targets = {0};
    link_add_node(reader, &sources, source);
    WEFT_EACH(argument, arguments) {
        link_add_node(reader, &sources, argument->node);
        if (writes_all || (!targets.first && argument->type && !argument->type->is_number))
            link_add_node(reader, &targets, argument->whole);
    }
    return opaque(reader, sources.first, targets.first);
}

static struct link_operand read_function_call(struct link_logic_reader *reader, struct link_name name) {
    operands arguments = read_arguments(reader, ")");
    if (arguments.count && arguments.items->instance) {
        const char *function = link_lookup(&reader->functions, name);
        if (!function || arguments.count > 1)
            link_give_up(reader);
        return value(link_read_call(reader, function, arguments.items->instance));
    }
    if (arguments.count == 1 && link_is_among(name, "VL_LIKELY VL_UNLIKELY", strncmp))
        return *arguments.items;
    if (link_is_among(name, "weft_note_transfer weft_note_call", strncmp))
        return value(NODE(PROGRESS, .a = opaque_call(reader, 0, arguments, false)));
    if (link_starts_with(name.start, "weft_note_"))
        return value(0);
    /* As region_loops.h defines them. */
    if (HAS_ANY(name, "RAND_RESET_I", "RAND_RESET_Q", "VL_MURMUR"))
        return value(reader->zero);
    uint32_t known = known_function(reader, name, arguments);
    if (known)
        return value(known);
    bool is_for_triggers = HAS_ANY(name, "___trigger_");
    bool is_pure = is_for_triggers || (link_starts_with(name.start, "VL_") &&
                                       !HAS_ANY(name, "RANDOM", "VL_TIME", "VL_F", "VL_DIST", "SCANF",
                                                "SYSTEM", "MEM_N", "PLUSARGS"));
    bool writes_all =
        !is_pure || is_for_triggers || HAS_ANY(name, "ASSIGNBIT", "ASSIGNSEL", "SFORMAT", "UNPACK", "CAST");
    return value(opaque_call(reader, is_pure ? 0 : reader->outside, arguments, writes_all));
}

static struct link_operand read_name(struct link_logic_reader *reader) {
    struct link_frame *frame = reader->frame;
    struct link_name name = link_advance(&frame->cursor);
    if (link_is_among(name, "vlSelf vlSelfRef", strncmp))
        return (struct link_operand){.instance = frame->self};
    if (link_is_among(name, "vlSymsp", strncmp))
        return (struct link_operand){.is_model = true};
    if (link_is_among(name, "false true", strncmp))
        return value(link_constant(reader, *name.start == 't', WORD_BYTES));
    if (link_accept(&frame->cursor, "("))
        return read_function_call(reader, name);
    if (link_accept(&frame->cursor, "{"))
        return value(opaque_call(reader, 0, read_arguments(reader, "}"), false));
    struct link_operand *known = link_lookup(&frame->locals, name);
    if (known || (known = link_lookup(&reader->tables, name)))
        return *known;
    /* Only constants have their class's name before them. */
    return value(link_starts_with(name.start, "Vweft_region") ? reader->opaque : reader->outside);
}

static struct link_operand read_number(struct link_logic_reader *reader) {
    struct link_name text = link_advance(&reader->frame->cursor);
    if (memchr(text.start, '.', text.length))
        return value(reader->opaque);
    return value(link_constant(reader, strtoull(text.start, NULL, 0),
                               text.start[text.length - 1] == 'L' ? sizeof(uint64_t) : WORD_BYTES));
}

static struct link_operand read_primary(struct link_logic_reader *reader) {
    struct link_cursor *cursor = &reader->frame->cursor;
    unsigned char first = *cursor->token.start;
    if (link_accept(cursor, "(")) {
        struct link_operand inner = link_read_expression(reader);
        while (link_accept(cursor, ",")) {
            uint32_t before = inner.node, last = link_read_expression(reader).node;
            inner = value(NODE(CHOOSE, .bytes = width_of(reader, last), .a = before, .b = last, .c = last));
        }
        link_expect(reader, ")");
        return inner;
    }
    /* A lambda that is called at once holds the statements of an inlined function. */
    if (link_accept(cursor, "[")) {
        link_expect(reader, "&"), link_expect(reader, "]"), link_expect(reader, "("),
            link_expect(reader, ")");
        uint32_t body = reader->read_block(reader);
        link_expect(reader, "("), link_expect(reader, ")");
        return value(body);
    }
    if (first == '"' || first == '\'') {
        link_advance(cursor);
        link_accept(cursor, "s");
        return value(reader->opaque);
    }
    if (!isalnum(first) && first != '_')
        link_give_up(reader);
    return isdigit(first) ? read_number(reader) : read_name(reader);
}

static struct link_operand read_selection(struct link_logic_reader *reader, struct link_operand object) {
    struct link_name name = link_advance(&reader->frame->cursor);
    if (link_accept(&reader->frame->cursor, "(")) {
        operands arguments = read_arguments(reader, ")");
        if (object.type && link_is_among(name, "data", strncmp))
            return object;
        uint32_t result = opaque_call(reader, object.node, arguments, object.node == reader->outside);
        return (struct link_operand){
            .node = link_assignment(reader, (struct link_operand){.whole = object.whole}, result),
            .whole = object.whole};
    }
    if (object.is_model)
        return (struct link_operand){.node = reader->opaque,
                                     .instance = link_lookup(&reader->instances, name)};
    return object.instance ? link_member(reader, object.instance, name) : value(object.node);
}

static struct link_operand read_postfix(struct link_logic_reader *reader) {
    struct link_cursor *cursor = &reader->frame->cursor;
    struct link_operand result = read_primary(reader);
    for (;;) {
        if (link_accept(cursor, ".") || link_accept(cursor, "->")) {
            result = read_selection(reader, result);
        } else if (link_accept(cursor, "[")) {
            uint32_t index = link_read_expression(reader).node;
            link_expect(reader, "]");
            if (result.type && result.type->element)
                result =
                    place(reader, (struct weft_logic_node){WEFT_LOGIC_ELEMENT, .a = result.node, .b = index},
                          result.type->element);
            else
                result = (struct link_operand){.node = opaque(reader, pair(reader, result.node, index), 0),
                                               .whole = result.whole};
        } else {
            return result;
        }
    }
}

static struct link_operand read_unary(struct link_logic_reader *reader) {
    struct link_cursor *cursor = &reader->frame->cursor, ahead = *cursor;
    const struct link_type *type = link_accept(&ahead, "(") ? link_read_type(reader->linker, &ahead) : NULL;
    if (type && link_accept(&ahead, ")")) {
        *cursor = ahead;
        uint32_t node = read_unary(reader).node;
        return value(type->is_number ? cast(reader, node, type->bytes)
                                     : opaque(reader, NODE(LIST, .a = node), 0));
    }
    if (cursor->token.length != 1 || !strchr("~!-&", *cursor->token.start))
        return read_postfix(reader);
    char sign = *link_advance(cursor).start;
    struct link_operand operand = read_unary(reader);
    if (sign == '&')
        return operand;
    unsigned width = width_of(reader, operand.node);
    return value(sign == '!'   ? negation(reader, operand.node)
                 : sign == '-' ? BINARY(SUBTRACT, reader->zero, operand.node)
                               : BINARY(XOR, operand.node, link_constant(reader, ones(width), width)));
}

static const struct infix {
    const char *token;
    int precedence;
    enum weft_logic_operation operation;
    bool swaps, negates;
} infixes[] = {
    {"&", 5, WEFT_LOGIC_AND, false, false},          {"|", 3, WEFT_LOGIC_OR, false, false},
    {"^", 4, WEFT_LOGIC_XOR, false, false},          {"<<", 8, WEFT_LOGIC_SHIFT_LEFT, false, false},
    {">>", 8, WEFT_LOGIC_SHIFT_RIGHT, false, false}, {"+", 9, WEFT_LOGIC_ADD, false, false},
    {"-", 9, WEFT_LOGIC_SUBTRACT, false, false},     {"*", 10, WEFT_LOGIC_MULTIPLY, false, false},
    {"/", 10, WEFT_LOGIC_OPAQUE, false, false},      {"%", 10, WEFT_LOGIC_OPAQUE, false, false},
    {"==", 6, WEFT_LOGIC_EQUAL, false, false},       {"!=", 6, WEFT_LOGIC_EQUAL, false, true},
    {"<", 7, WEFT_LOGIC_LESS, false, false},         {">", 7, WEFT_LOGIC_LESS, true, false},
    {"<=", 7, WEFT_LOGIC_LESS, true, true},          {">=", 7, WEFT_LOGIC_LESS, false, true},
    {"&&", 2, WEFT_LOGIC_CHOOSE, false, false},      {"||", 1, WEFT_LOGIC_CHOOSE, true, false},
};

static uint32_t apply(struct link_logic_reader *reader, const struct infix *infix, uint32_t a, uint32_t b) {
    if (infix->operation == WEFT_LOGIC_OPAQUE)
        return opaque(reader, pair(reader, a, b), 0);
    if (infix->operation == WEFT_LOGIC_CHOOSE) {
        uint32_t truth = BINARY(LESS, reader->zero, b),
                 settled = link_constant(reader, infix->swaps, WORD_BYTES);
        return NODE(CHOOSE, .bytes = WORD_BYTES, .a = a, .b = infix->swaps ? settled : truth,
                    .c = infix->swaps ? truth : settled);
    }
    uint32_t node = link_binary(reader, infix->operation, infix->swaps ? b : a, infix->swaps ? a : b);
    return infix->negates ? negation(reader, node) : node;
}

static struct link_operand read_infixes(struct link_logic_reader *reader, int least_precedence) {
    struct link_cursor *cursor = &reader->frame->cursor;
    struct link_operand left = read_unary(reader);
    for (const struct infix *infix = infixes; infix < infixes + WEFT_COUNT(infixes);) {
        if (infix->precedence < least_precedence || !link_accept(cursor, infix->token)) {
            infix++;
            continue;
        }
        left = value(apply(reader, infix, left.node, read_infixes(reader, infix->precedence + 1).node));
        infix = infixes;
    }
    return left;
}

struct link_operand link_read_expression(struct link_logic_reader *reader) {
    link_descend(reader);
    struct link_operand result = read_infixes(reader, 1);
    if (link_accept(&reader->frame->cursor, "?")) {
        uint32_t first = link_read_expression(reader).node;
        link_expect(reader, ":");
        uint32_t second = link_read_expression(reader).node;
        result = value(NODE(CHOOSE, .bytes = MAX(width_of(reader, first), width_of(reader, second)),
                            .a = result.node, .b = first, .c = second));
    }
    reader->depth--;
    return result;
}
