/* Reads an entity's generics and ports, and writes Verilog's values as the generics' defaults. GHDL's own -g
   takes too few types. */
#include "linker/vhdl/entities.h"

#include <ctype.h>
#include <inttypes.h>

#define VECTOR_TYPES "std_logic_vector std_ulogic_vector unsigned signed u_unsigned u_signed bit_vector"

enum {
    MOST_SUBTYPES = 16,   /* that are declared one by another */
    EXTENDED_BITS = 1024, /* to which a negative number is extended, before it is cut to size */
};

static void read_declaration(struct linker *linker, const struct vhdl_file *file, struct vhdl_span whole,
                             vhdl_members *members) {
    size_t colon = vhdl_find(file, whole.first, ": ;");
    if (colon >= whole.end)
        return;
    size_t type = colon + 1 + vhdl_is(file, colon + 1, "in out inout buffer"),
           equals = vhdl_find(file, type, ":= ;");
    for (size_t name = whole.first + vhdl_is(file, whole.first, "constant signal"); name < colon; name += 2)
        if (vhdl_is_name(file, name))
            *LINK_APPEND(linker, *members) =
                (struct vhdl_member){.name = vhdl_text_of(linker, file, name),
                                     .whole = whole,
                                     .type = {type, equals},
                                     .initial = {equals + (equals < whole.end), whole.end},
                                     .is_output = vhdl_is(file, colon + 1, "out inout buffer")};
}

vhdl_members vhdl_members_of(struct linker *linker, const struct vhdl_unit *entity, const char *keyword) {
    const struct vhdl_file *file = entity->file;
    vhdl_members members = {0};
    size_t next = entity->name + 2;
    if (!vhdl_is(file, next, keyword) && vhdl_is(file, next, "generic"))
        next = vhdl_find(file, next, ";") + 1;
    if (!vhdl_is(file, next, keyword))
        return members;
    for (size_t end = ++next; vhdl_is(file, end, "( ;"); next = end) {
        end = vhdl_find(file, next + 1, ";");
        read_declaration(linker, file, (struct vhdl_span){next + 1, end}, &members);
    }
    return members;
}

/* The last name of the type's mark. */
static size_t mark_of(const struct vhdl_file *file, size_t first) {
    while (vhdl_is(file, first + 1, ".") && first + 2 < file->tokens.count)
        first += 2;
    return first;
}

/* Moves to what follows the `is` of the type's declaration. */
static bool find_type(vhdl_files files, const struct vhdl_file **file, size_t *mark) {
    struct link_name name = (*file)->tokens.items[*mark].folded;
    WEFT_EACH(other, files) {
        for (size_t i = 1; i + 2 < (*other)->tokens.count; i++) {
            if (link_same_names((*other)->tokens.items[i].folded, name) &&
                vhdl_is(*other, i - 1, "type subtype")) {
                *file = *other;
                *mark = mark_of(*other, i + 2);
                return true;
            }
        }
    }
    return false;
}

enum vhdl_type_kind vhdl_kind_of(vhdl_files files, const struct vhdl_file *file, struct vhdl_span type) {
    static const char *const marks[] = {[VHDL_INTEGER] = "integer natural positive range",
                                        [VHDL_ENUMERATION] = "boolean bit character (",
                                        [VHDL_LOGIC] = "std_logic std_ulogic",
                                        [VHDL_VECTOR] = VECTOR_TYPES,
                                        [VHDL_REAL] = "real",
                                        [VHDL_STRING] = "string"};
    size_t mark = mark_of(file, type.first);
    for (unsigned depth = 0; depth < MOST_SUBTYPES && mark < file->tokens.count; depth++) {
        for (enum vhdl_type_kind kind = 0; kind < VHDL_OTHER; kind++)
            if (vhdl_is(file, mark, marks[kind]))
                return kind;
        if (!find_type(files, &file, &mark))
            break;
    }
    return VHDL_OTHER;
}

/* On one line. */
static const char *text_of(struct linker *linker, struct vhdl_copy copy, struct vhdl_span span) {
    struct weft_writer *out = link_buffer(linker);
    for (size_t i = span.first; i < span.end; i++) {
        const struct vhdl_token *token = &copy.file->tokens.items[i];
        bool is_apart = i > span.first && token[-1].text.start + token[-1].text.length != token->text.start;
        weft_print(out, "%s%s", is_apart ? " " : "",
                   copy.replacements[i] ? copy.replacements[i] : vhdl_text_of(linker, copy.file, i));
    }
    return link_text(linker, out);
}

/* The text in a Verilog string of two characters or more; NULL if the digits are no such thing. */
static const char *as_text(struct linker *linker, const char *digits) {
    size_t bits = strlen(digits);
    unsigned char *text = link_allocate(linker, bits / CHAR_BIT + 2);
    for (size_t i = 0; i < bits; i++)
        text[i / CHAR_BIT] = (unsigned char)(text[i / CHAR_BIT] << 1 | (digits[i] == '1'));
    for (size_t i = 0; i < bits / CHAR_BIT; i++)
        if (!isprint(text[i]))
            return NULL;
    return bits > CHAR_BIT && bits % CHAR_BIT == 0 ? (char *)text : NULL;
}

/* NULL if it has more than 32 bits. */
static const char *as_number(struct linker *linker, struct vhdl_value value) {
    int64_t number = value.is_negative ? -1 : 0;
    for (const char *digit = value.text; *digit; digit++)
        if ((number = 2 * number + (*digit == '1')) > INT32_MAX || number < INT32_MIN)
            return NULL;
    return link_format(linker, "%" PRId64, number);
}

/* An expression for the number of bits; NULL if the value decides that. */
static const char *length_of(struct linker *linker, struct vhdl_copy copy, struct vhdl_span type) {
    const struct vhdl_file *file = copy.file;
    size_t open = mark_of(file, type.first) + 1, direction = vhdl_find(file, open + 1, "to downto");
    if (open == type.end)
        return vhdl_is(file, open - 1, VECTOR_TYPES)
                   ? NULL
                   : link_format(linker, "%s'length", text_of(linker, copy, type));
    if (vhdl_is(file, direction, ")"))
        return vhdl_is(file, direction - 1, "range reverse_range")
                   ? link_format(linker, "%slength",
                                 text_of(linker, copy, (struct vhdl_span){open + 1, direction - 1}))
                   : NULL;
    return link_format(linker, "abs((%s) - (%s)) + 1",
                       text_of(linker, copy, (struct vhdl_span){open + 1, direction}),
                       text_of(linker, copy, (struct vhdl_span){direction + 1, type.end - 1}));
}

static const char *as_vector(struct linker *linker, struct vhdl_copy copy, struct vhdl_span type,
                             struct vhdl_value value) {
    size_t mark = mark_of(copy.file, type.first);
    const char *length = length_of(linker, copy, type);
    const char *package = vhdl_is(copy.file, mark, "bit_vector") ? "ieee.numeric_bit" : "ieee.numeric_std";
    if (!length)
        return link_format(linker, "\"%s\"", value.text);
    char *ones = memset(link_allocate(linker, EXTENDED_BITS + 1), '1', value.is_negative ? EXTENDED_BITS : 0);
    return link_format(linker, "%s(%s.resize(%s.unsigned'(\"%s%s\"), %s))",
                       text_of(linker, copy, (struct vhdl_span){type.first, mark + 1}), package, package,
                       ones, value.text, length);
}

static const char *as_string(struct vhdl_scope scope, const struct vhdl_file *file, const char *text) {
    const char *path = vhdl_find_data(scope, file, text);
    struct weft_writer *out = link_buffer(scope.linker);
    weft_print(out, "\"");
    for (text = path ? path : text; *text; text++)
        weft_print(out, "%c%s", *text, *text == '"' ? "\"" : "");
    weft_print(out, "\"");
    return link_text(scope.linker, out);
}

/* For a type that Verilog has no values of, a string holds VHDL. */
static const char *in_vhdl(struct vhdl_scope scope, vhdl_files files, struct vhdl_copy copy,
                           const struct vhdl_member *generic, struct vhdl_value value) {
    struct linker *linker = scope.linker;
    enum vhdl_type_kind kind = vhdl_kind_of(files, copy.file, generic->type);
    if (kind == VHDL_STRING)
        return as_string(scope, copy.file, value.text);
    if (kind == VHDL_REAL)
        return value.text;
    if (kind == VHDL_VECTOR)
        return as_vector(linker, copy, generic->type, value);
    const char *text = as_text(linker, value.text), *number = as_number(linker, value);
    if (text && !(kind == VHDL_INTEGER && number))
        return text;
    if (!number || kind == VHDL_OTHER ||
        (kind == VHDL_LOGIC && !link_is_among(link_name_of(number), "0 1", strncmp)))
        link_fail(linker, "%s:%u: the generic %s cannot take %s", copy.file->shown,
                  copy.file->tokens.items[generic->type.first].line, generic->name,
                  !number              ? "a number that large"
                  : kind == VHDL_LOGIC ? number
                                       : "a number; give it a string that holds its value in VHDL");
    struct vhdl_span mark = {generic->type.first, mark_of(copy.file, generic->type.first) + 1};
    return kind == VHDL_INTEGER ? number
           : kind == VHDL_LOGIC ? link_format(linker, "'%s'", number)
                                : link_format(linker, "%s'val(%s)", text_of(linker, copy, mark), number);
}

void vhdl_set_generics(struct vhdl_scope scope, vhdl_files files, struct vhdl_copy copy,
                       vhdl_members generics, const struct vhdl_value *values) {
    struct linker *linker = scope.linker;
    for (size_t first = 0, end = 0; first < generics.count; first = end) {
        struct vhdl_span whole = generics.items[first].whole;
        struct weft_writer *out = link_buffer(linker);
        bool is_set = false;
        for (; end < generics.count && generics.items[end].whole.first == whole.first; end++) {
            const struct vhdl_member *generic = &generics.items[end];
            const char *value = values[end].text ? in_vhdl(scope, files, copy, generic, values[end])
                                                 : text_of(linker, copy, generic->initial);
            weft_print(out, "%s%s : %s%s%s", end > first ? "; " : "", generic->name,
                       text_of(linker, copy, generic->type), *value ? " := " : "", value);
            is_set |= values[end].text != NULL;
        }
        for (size_t i = whole.first; is_set && i < whole.end; i++)
            copy.replacements[i] = i == whole.first ? link_text(linker, out) : "";
    }
}
