/* What a region's model does to its variables in a cycle, as a tree of operations. The linker reads it off
   Verilator's C++, and the simulator reasons with it about a call that stands still. It is part of an image's
   model, and has the same version.

   The nodes lie in an array, and name each other by index. Index 0 stands for nothing. That node's `a` is the
   root, and its `b` the bytes that all local variables take. */
#ifndef WEFT_REGION_LOGIC_H
#define WEFT_REGION_LOGIC_H

#include <stdint.h>

enum weft_logic_operation {
    WEFT_LOGIC_NOTHING,
    /* Places, of `c` bytes. */
    WEFT_LOGIC_VARIABLE, /* at offset number `a` of the model's table */
    WEFT_LOGIC_LOCAL,    /* at `a` among the local variables */
    WEFT_LOGIC_ELEMENT,  /* of the place `a`, at the index `b` */
    /* Values. */
    WEFT_LOGIC_CONSTANT, /* `a` is the lower half, and `b` the upper */
    WEFT_LOGIC_OUTSIDE,  /* depends on what is not among the variables: the time, a file, a string */
    WEFT_LOGIC_OPAQUE,   /* some function of the list `a`, which may also go into the list of places `b` */
    WEFT_LOGIC_CHOOSE,   /* a ? b : c */
    WEFT_LOGIC_AND,
    WEFT_LOGIC_OR,
    WEFT_LOGIC_XOR,
    WEFT_LOGIC_ADD,
    WEFT_LOGIC_SUBTRACT,
    WEFT_LOGIC_MULTIPLY,
    WEFT_LOGIC_SHIFT_LEFT,
    WEFT_LOGIC_SHIFT_RIGHT,
    WEFT_LOGIC_EQUAL,
    WEFT_LOGIC_LESS,
    /* Statements. As values they are opaque. */
    WEFT_LOGIC_LIST,     /* `a`, and then the list `b` */
    WEFT_LOGIC_ASSIGN,   /* a = b */
    WEFT_LOGIC_IF,       /* if (a) b else c */
    WEFT_LOGIC_WHILE,    /* while (a) b */
    WEFT_LOGIC_PROGRESS, /* a port has a transfer, or the list `a` tells where a call stands */
    /* The place `a` is a slot's own. It changes only with the kernels, or with the random stalls. */
    WEFT_LOGIC_FOLLOWER,
    /* The place `a` keeps its value until a call ends or has a fault, and what comes then is of no concern.
     */
    WEFT_LOGIC_FIXED,
};

struct weft_logic_node {
    uint16_t operation;
    uint16_t bytes; /* of its value; 0 for a place that is no plain number */
    uint32_t a, b, c;
};

#endif
