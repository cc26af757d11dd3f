/* A kernel as hardware. docs/hls.md has the scheme, and these are its terms.

   A hyperblock is code whose branches have become predicates. A kernel is a sequence of them, with a barrier
   or the edge of a loop between one and the next.
   A segment is a part of a hyperblock that is scheduled statically and never stalls. Accesses to memory lie
   between segments.
   A warp is the work-items, one in each lane, that move through the pipeline together.
   A token is the number that stands for a warp in flight, or for an iteration of a pipelined loop. */
#ifndef WEFT_COMPILER_HLS_GRAPH_PIPELINE_H
#define WEFT_COMPILER_HLS_GRAPH_PIPELINE_H

#include "compiler/middle/program.h"

enum op {
#define OP(name, ...) OP_##name,
#include "compiler/hls/graph/operations.def"
#undef OP
};

enum op_class {
    CLASS_FREE,     /* has its value in every stage */
    CLASS_LOGIC,    /* computed within a stage */
    CLASS_OPERATOR, /* a module with a fixed latency */
    CLASS_ACCESS,   /* served by a port, between two segments */
    CLASS_EFFECT,   /* writes something at the end of a stage */
};

struct op_info {
    enum op_class class;
    const char *name, *verilog;
    unsigned delay; /* in tenths of a cycle; an operator's latency in cycles */
    unsigned luts;  /* for 32 bits, roughly */
};

extern const struct op_info op_infos[];

enum {
    MOST_OPERANDS = 4,
    MOST_LANES = 16,
    MOST_GROUP_ITEMS = 256,
    LOCAL_LIMIT = 32768,
};

struct location {
    const char *file;
    unsigned line;
};

struct time {
    unsigned segment, stage, delay;
};

enum memory_kind {
    MEMORY_GLOBAL,
    MEMORY_LOCAL,
    MEMORY_PRIVATE,
    MEMORY_CONSTANT,
    MEMORY_NONE, /* for a division that goes through a port */
};

struct memory {
    enum memory_kind kind;
    const char *name;
    LLVMValueRef origin;  /* NULL for global memory, and for the memory that all `local` arguments share */
    uint32_t base, bytes; /* in whole words */
    uint32_t declared_bytes;
    unsigned window_bits; /* the bits above these tell its addresses from all other memories' */
    uint8_t *contents;    /* of a constant, once it is read */
    bool used;
};

enum {
    ARGUMENT_BITS = 64 /* the last stands for all later arguments too */
};

/* The operands of an access. */
enum {
    WANTED,
    ADDRESS,
    DATA,
    EXPECTED
};

struct access {
    struct memory *memory;
    uint64_t buffers; /* in global memory: a bit for each argument that it may go through */
    uint32_t offset;  /* added to the address operand */
    unsigned bytes;
    bool ordered;            /* atomic or volatile */
    unsigned epoch;          /* the fences before it */
    unsigned latest_segment; /* of this access and those before it in its hyperblock */
    struct port *port;
    unsigned index; /* within the port */
};

struct node {
    enum op op;
    unsigned id, width;
    struct node *operands[MOST_OPERANDS];
    uint64_t number;  /* a constant's value, or a slice's lowest bit */
    const char *text; /* takes the place of $t in the operation's Verilog */
    const char *variable;
    struct location location;
    struct hyperblock *hyperblock;
    struct pipeline_loop *scope; /* the innermost loop in which it changes */
    struct node *partner;        /* a PREVIOUS and its KEEP */
    struct node *live_out;       /* its value after its loop */
    struct node *same_hash;
    struct access access;

    bool live;
    struct time earliest, time; /* `time` is when its value is there */
    unsigned first_use;         /* the segment, plus 1 */
    bool in_register, in_table, leaves_hyperblock;
    unsigned longest_delay;
};

struct pipeline_loop {
    unsigned id;
    struct location location;
    struct pipeline_loop *parent;
    struct hyperblock *first, *last;
    struct node *active, *again;
    bool closed, has_barrier;
    /* Whether one work-item's iterations overlap; then also how far, and else why not. */
    bool pipelined, needs_distinct_buffers;
    unsigned interval;
    const char *limit;
};

enum entrance {
    FROM_DISPATCHER,
    FROM_BARRIER,
    INTO_LOOP,
    OUT_OF_LOOP,
};

struct segment {
    unsigned id, stages;
    struct list accesses; /* which start as a token leaves it */
};

struct hyperblock {
    enum entrance entrance;
    struct location location;
    struct pipeline_loop *loop; /* the innermost around it */
    struct list nodes;          /* operands first */
    struct segment *segments;   /* the last starts no access */
    unsigned segment_count;
    unsigned window_bits; /* if not 0, so many bits of a token tell it from all others in the hyperblock */
};

enum port_kind {
    PORT_READER,
    PORT_WRITER,
    PORT_ATOMICS,
    PORT_RAM,
    PORT_DIVISION,
    PORT_KINDS
};

struct port {
    enum port_kind kind;
    const char *name;
    unsigned index; /* among those of its kind */
    struct memory *memory;
    struct list accesses;
};

struct pipeline {
    const struct weft_kernel_info *kernel;
    LLVMValueRef function;
    bool is_task; /* asks for no id, and so runs one work-item at a time */
    bool has_barrier;
    unsigned lanes;
    struct list hyperblocks, loops, memories;
    struct map memories_by_origin;
    /* Chosen after scheduling. */
    unsigned token_bits, slot_bits;
    struct list ports;
    unsigned port_counts[PORT_KINDS];
};

/* Where an instruction or a function is in the source; `fallback` if the IR does not say. */
struct location location_of(LLVMValueRef value, struct location fallback);
struct location location_of_kernel(LLVMValueRef function);
/* The name of the variable behind a value; NULL if it has none. */
const char *variable_name(LLVMValueRef value);
_Noreturn PRINTF_LIKE(2) void refuse(struct location location, const char *format, ...);

static inline enum op_class class_of(const struct node *node) {
    return op_infos[node->op].class;
}

static inline bool is_pipelined(const struct hyperblock *hyperblock) {
    return hyperblock->loop && hyperblock->loop->pipelined;
}

/* The bits that count up to, but not including, `count`. */
static inline unsigned bits_for(uint64_t count) {
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

/* The bits that pick a word of a constant memory. */
static inline unsigned index_bits_of(const struct memory *memory) {
    return bits_for(memory->bytes > 8 ? memory->bytes : 8) - 2;
}

#endif
