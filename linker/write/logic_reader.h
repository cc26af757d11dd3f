/* What logic.c, which reads the model's statements, shares with logic_expressions.c. */
#ifndef WEFT_LINKER_LOGIC_READER_H
#define WEFT_LINKER_LOGIC_READER_H

#include "formats/region_logic.h"
#include "linker/write/model_text.h"

/* An expression that has been read. */
struct link_operand {
    uint32_t node;
    const struct link_type *type;   /* if it is a place */
    uint32_t whole;                 /* the place that it is, or is some part of; else 0 */
    struct link_instance *instance; /* if it names one */
    bool is_model;                  /* it is vlSymsp, which holds the instances */
};

struct link_node_list {
    uint32_t first, last;
};

/* One call of one of the model's functions. */
struct link_frame {
    struct link_cursor cursor;
    struct link_instance *self;
    struct link_table locals;
};

struct link_logic_reader {
    struct linker *linker;
    WEFT_VECTOR(struct weft_logic_node) nodes;
    struct link_table instances, tables;
    struct link_table functions; /* the text after each one's name */
    struct link_node_list setup; /* what runs once, before all else */
    struct weft_writer *offsets; /* as C++ */
    uint32_t variable_count, local_bytes, depth;
    uint32_t zero, outside, opaque; /* nodes that are needed often */
    struct link_frame *frame;
    /* Reads a block, or a function's body. */
    uint32_t (*read_block)(struct link_logic_reader *reader);
    jmp_buf escape;
};

/* For code that is not understood, or is too much. The model then has no logic. */
static inline _Noreturn void link_give_up(struct link_logic_reader *reader) {
    longjmp(reader->escape, 1);
}

static inline void link_expect(struct link_logic_reader *reader, const char *token) {
    if (!link_accept(&reader->frame->cursor, token))
        link_give_up(reader);
}

/* Bounds the recursion of the reader, and so that of the simulator. */
static inline void link_descend(struct link_logic_reader *reader) {
    if (++reader->depth > 2000)
        link_give_up(reader);
}

uint32_t link_node(struct link_logic_reader *reader, struct weft_logic_node node);
void link_add_node(struct link_logic_reader *reader, struct link_node_list *list, uint32_t node);
uint32_t link_constant(struct link_logic_reader *reader, uint64_t value, unsigned bytes);
uint32_t link_binary(struct link_logic_reader *reader, enum weft_logic_operation operation, uint32_t a,
                     uint32_t b);
uint32_t link_assignment(struct link_logic_reader *reader, struct link_operand target, uint32_t value);
struct link_operand *link_new_local(struct link_logic_reader *reader, const struct link_type *type);
struct link_operand link_member(struct link_logic_reader *reader, struct link_instance *instance,
                                struct link_name name);
/* The body of one of the model's functions, as it runs on that instance. */
uint32_t link_read_call(struct link_logic_reader *reader, const char *function, struct link_instance *self);
struct link_operand link_read_expression(struct link_logic_reader *reader);

#endif
