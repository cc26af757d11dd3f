/* Expands the templates at random. The two languages come from two expansions with the same seed. */
#include "tests/kernels/generator/generator.h"

#include "base/random.h"
#include "tests/kernels/generator/templates.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    VARIABLES = 5,
    VECTORS = 2,
    MOST_EXPRESSION_DEPTH = 3,
    MOST_BLOCK_DEPTH = 3
};

/* Each signed type is followed by its unsigned one, and comes two places after that of half its size. */
enum element {
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    FLOAT,
    DOUBLE
};
static const char *const element_names[] = {"char", "uchar", "short", "ushort", "int",
                                            "uint", "long",  "ulong", "float",  "double"};

struct shape {
    enum element element;
    unsigned lanes;
};

struct generator {
    struct random random;
    FILE *stream;
    uint64_t seed;
    bool for_host, large;
    unsigned helpers; /* written so far; only these may be called, so nothing recurses */
    unsigned labels;
    int statements_left;
    enum element second_real;
    struct shape vectors[VECTORS];
};

struct scope {
    unsigned facts, block_depth, expression_depth, counter, label;
    struct shape shape;
};

#define PUT(generator, ...) fprintf((generator)->stream, __VA_ARGS__)

static void expand(struct generator *generator, const struct template *template, struct scope scope);

static unsigned below(struct generator *generator, unsigned bound) {
    return random_below(&generator->random, bound);
}

static int bits_of(enum element element) {
    return element < FLOAT ? 8 << element / 2 : 32 << (element - FLOAT);
}

static enum element any_integer(struct generator *generator) {
    return below(generator, FLOAT);
}

static enum element any_real(struct generator *generator) {
    return generator->large && !below(generator, 4) ? DOUBLE : FLOAT;
}

static unsigned any_lanes(struct generator *generator) {
    static const unsigned lanes[] = {2, 2, 2, 3, 3, 3, 4, 4, 4, 2, 3, 4, 4, 8, 8, 16};
    return lanes[below(generator, generator->large ? 16 : 7)];
}

static void put_choice(struct generator *generator, const struct template *list, struct scope scope) {
    int bits = bits_of(scope.shape.element);
    bool may_nest = scope.block_depth < MOST_BLOCK_DEPTH && generator->statements_left > 0;
    unsigned count = 0, facts = scope.facts | (scope.shape.element < FLOAT ? INTEGER : REAL) |
                                (scope.shape.lanes > 1 ? VECTOR : SCALAR) | (bits == 32 ? WORD : 0) |
                                (bits > 8 ? NOT_BYTES : 0) | (generator->large ? LARGE : 0) |
                                (generator->helpers ? HAS_HELPERS : 0) | (may_nest ? MAY_NEST : 0);
    while (list[count].text)
        count++;
    const struct template *template;
    do
        template = &list[below(generator, count)];
    while (template->needs & ~facts);
    expand(generator, template, scope);
}

static void put_type(struct generator *generator, struct shape shape) {
    PUT(generator, "%s%.0u", element_names[shape.element],
        generator->for_host || shape.lanes == 1 ? 0 : shape.lanes);
}

static void put_conversion(struct generator *generator, struct shape shape) {
    bool is_cast = generator->for_host || shape.lanes == 1;
    PUT(generator, is_cast ? "(" : "convert_");
    put_type(generator, shape);
    PUT(generator, "%s", is_cast ? ")" : "");
}

/* The cast undoes C's promotions, which vectors do not have. */
static void put_expression(struct generator *generator, struct scope scope, enum element element,
                           unsigned lanes) {
    unsigned most_depth = MOST_EXPRESSION_DEPTH - !generator->large;
    bool leaf =
        scope.expression_depth >= most_depth || below(generator, 100) < 15 + 25 * scope.expression_depth;
    scope.shape = (struct shape){element, lanes};
    scope.expression_depth += 1 + (lanes > 4);
    PUT(generator, "(");
    if (generator->for_host || lanes == 1)
        put_conversion(generator, scope.shape);
    PUT(generator, "(");
    put_choice(generator, leaf ? leaves : operations, scope);
    PUT(generator, "))");
}

/* Half of them are within 1 of a power of two, or of its negative. */
static void put_constant(struct generator *generator, struct shape shape) {
    static const char *const reals[] = {"0.0f",    "-0.0f",    "1.0f", "-0.5f",    "2.5f", "0x1p-140f",
                                        "0x1p31f", "-0x1p63f", "0.1f", "INFINITY", "NAN"};
    uint64_t bits = random_u64(&generator->random);
    int width = bits_of(shape.element);
    if (below(generator, 2))
        bits = ((uint64_t)1 << (below(generator, 2) ? width - 1u : below(generator, width))) + bits % 3 - 1;
    else
        bits >>= below(generator, 64);
    PUT(generator, "(");
    put_type(generator, shape);
    PUT(generator, ")(%s)", element_names[shape.element]);
    if (shape.element >= FLOAT)
        PUT(generator, "%s", RANDOM_PICK(&generator->random, reals));
    else
        PUT(generator, "%#" PRIx64 "ul", below(generator, 4) ? bits : -bits);
}

/* A float converts to an integer only with saturation, so an integer never comes from a vector of floats. */
static void put_swizzle(struct generator *generator, struct shape shape) {
    unsigned vector =
        shape.element < FLOAT && generator->vectors[1].element >= FLOAT ? 0 : below(generator, VECTORS);
    unsigned lanes = generator->vectors[vector].lanes;
    bool in_order = below(generator, 2);
    PUT(generator, generator->for_host ? "w%u[(int[]){" : "w%u.s", vector);
    for (unsigned i = 0; i < shape.lanes; i++)
        PUT(generator, generator->for_host ? "%u," : "%x", in_order ? i % lanes : below(generator, lanes));
    if (generator->for_host)
        PUT(generator, shape.lanes > 1 ? "}[k]]" : "}[0]]");
}

static void put_block(struct generator *generator, struct scope scope, unsigned facts) {
    struct scope inner = {facts, scope.block_depth + 1, 0, scope.counter, 0, {UINT, 1}};
    int indent = 4 * (int)inner.block_depth;
    PUT(generator, "{");
    for (unsigned left = 1 + below(generator, 3) + (scope.block_depth || !generator->large ? 0 : 2); left;
         left--) {
        PUT(generator, "\n%*s", indent + 4, "");
        inner.label = generator->labels++;
        generator->statements_left--;
        put_choice(generator, statements, inner);
    }
    PUT(generator, "\n%*s}", indent, "");
}

/* Shifts give some variables small values and some large ones. */
static void put_first_value(struct generator *generator, enum element element) {
    uint32_t word = below(generator, GENERATED_OUTPUT_WORDS), shift = below(generator, 3) * 29;
    PUT(generator, "(%s)((long)(seed ^ (ulong)own[%u] << 32) >> %u)%s", element_names[element], word, shift,
        element < FLOAT ? "" : " / 4");
}

static void put_declarations(struct generator *generator, struct scope scope) {
    generator->second_real = any_real(generator);
    for (unsigned i = 0; i < VARIABLES + 2; i++) {
        enum element element = i < VARIABLES    ? any_integer(generator)
                               : i == VARIABLES ? FLOAT
                                                : generator->second_real;
        PUT(generator, "    %s %c%u = ", element_names[element], i < VARIABLES ? 'v' : 'f', i % VARIABLES);
        put_first_value(generator, element);
        PUT(generator, ";\n");
    }
    for (unsigned i = 0; i < VECTORS; i++) {
        enum element element = i && below(generator, 2) ? any_real(generator) : any_integer(generator);
        struct shape shape = generator->vectors[i] = (struct shape){element, any_lanes(generator)};
        PUT(generator, "    ");
        put_type(generator, shape);
        PUT(generator, " w%u%s = {", i, generator->for_host ? "[]" : "");
        for (unsigned lane = 0; lane < shape.lanes; lane++) {
            put_first_value(generator, element);
            PUT(generator, ", ");
        }
        PUT(generator, "};\n");
    }
    expand(generator, &variables, scope);
}

static void put_folds(struct generator *generator) {
    PUT(generator, "    ulong sum = 0;\n    FOLD_float(f0); FOLD_%s(f1);",
        element_names[generator->second_real]);
    for (unsigned i = 0; i < VARIABLES; i++)
        PUT(generator, " FOLD(v%u);", i);
    for (unsigned i = 0; i < VECTORS; i++)
        for (unsigned lane = 0; lane < generator->vectors[i].lanes; lane++) {
            enum element element = generator->vectors[i].element;
            PUT(generator, " FOLD%s", element < FLOAT ? "" : element == FLOAT ? "_float" : "_double");
            PUT(generator, generator->for_host ? "(w%u[%u]);" : "(w%u.s%x);", i, lane);
        }
    PUT(generator, "\n");
}

/* This and the next two return false for a letter that is not theirs. */
static bool put_value(struct generator *generator, char letter, struct scope scope) {
    enum element element = scope.shape.element;
    unsigned lanes = scope.shape.lanes;
    switch (letter) {
    case 'e':
        put_expression(generator, scope, element, lanes);
        break;
    case 'a':
        put_expression(generator, scope, any_integer(generator), lanes);
        break;
    case 'f':
        put_expression(generator, scope, any_real(generator), lanes);
        break;
    case 'h':
        put_expression(generator, scope, element - 2, lanes);
        break;
    case 'l':
        put_expression(generator, scope, (element - 2) | 1, lanes);
        break;
    case 's':
        put_expression(generator, scope, element, 1);
        break;
    case 'x':
        put_expression(generator, scope, UINT, 1);
        break;
    case 'y':
        put_expression(generator, scope, ULONG, 1);
        break;
    case 'z':
        put_expression(generator, scope, any_integer(generator), 1);
        break;
    case 'E':
        scope.expression_depth++;
        for (unsigned i = 0; i < lanes; i++) {
            PUT(generator, "%s", i ? ", " : "");
            put_expression(generator, scope, element, 1);
        }
        break;
    case 'c':
        scope.shape = (struct shape){UINT, 1};
        put_choice(generator, conditions, scope);
        break;
    case 'p':
        put_choice(generator, places, scope);
        break;
    case 'k':
        put_constant(generator, scope.shape);
        break;
    case 'w':
        put_swizzle(generator, scope.shape);
        break;
    case 'd':
        PUT(generator, "%u", 2 + below(generator, 99));
        break;
    case 'u':
        PUT(generator, "input[(get_group_id(0) + %u) %% 64]", below(generator, GENERATED_INPUT_WORDS));
        break;
    default:
        return false;
    }
    return true;
}

static bool put_name(struct generator *generator, char letter, struct scope scope) {
    static const char *const modes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
    struct shape shape = scope.shape;
    enum element promoted = shape.lanes == 1 && shape.element < INT ? INT : shape.element;
    switch (letter) {
    case 'v':
        PUT(generator, "v%u", below(generator, VARIABLES));
        break;
    case 'i':
        PUT(generator, "i%u", scope.counter);
        break;
    case 'T':
        put_type(generator, shape);
        break;
    case 'S':
        PUT(generator, "%s", element_names[shape.element]);
        break;
    case 'n':
        PUT(generator, "%u", shape.lanes);
        break;
    case 'm':
        PUT(generator, "%d", bits_of(promoted) - 1);
        break;
    case 'C':
        put_conversion(generator, shape);
        break;
    case 'U':
        put_conversion(generator, (struct shape){promoted | 1, shape.lanes});
        break;
    case 't':
        PUT(generator, "%s", element_names[any_integer(generator)]);
        break;
    case 'r':
        PUT(generator, "%s", RANDOM_PICK(&generator->random, modes));
        break;
    case 'j':
        PUT(generator, "%x", below(generator, shape.lanes));
        break;
    case 'g':
        PUT(generator, "label%u", scope.label);
        break;
    case 'H':
        PUT(generator, "helper%" PRIu64 "_%u", generator->seed, below(generator, generator->helpers));
        break;
    case 'N':
        PUT(generator, "%" PRIu64, generator->seed);
        break;
    default:
        return false;
    }
    return true;
}

/* These may change the scope for the rest of the template. */
static bool put_structure(struct generator *generator, char letter, struct scope *scope) {
    switch (letter) {
    case 'W': {
        unsigned vector = below(generator, VECTORS);
        scope->shape = generator->vectors[vector];
        PUT(generator, "w%u", vector);
        break;
    }
    case 'V':
        scope->shape.lanes = any_lanes(generator);
        break;
    case 'I':
        scope->counter++;
        scope->facts |= HAS_COUNTER;
        break;
    case 'B':
        put_block(generator, *scope, scope->facts & ~CONVERGED);
        break;
    case 'L':
        put_block(generator, *scope, (scope->facts & ~CONVERGED) | IN_LOOP);
        break;
    case 'G':
        put_block(generator, *scope, scope->facts);
        break;
    case 'D':
        put_declarations(generator, *scope);
        break;
    case 'F':
        put_folds(generator);
        break;
    default:
        return false;
    }
    return true;
}

/* The host's version takes the element's bits first, negated for a signed integer. */
static void expand(struct generator *generator, const struct template *template, struct scope scope) {
    const char *next = generator->for_host && template->host_text ? template->host_text : template->text;
    for (bool in_name = false; *next; next++) {
        enum element element = scope.shape.element;
        if (*next == '$') {
            next++;
            bool known = put_value(generator, *next, scope) || put_name(generator, *next, scope) ||
                         put_structure(generator, *next, &scope);
            assert(known);
            (void)known;
        } else if (*next == '@') {
            in_name = generator->for_host;
            PUT(generator, "%s", in_name ? "host_" : "");
        } else if (*next == '(' && in_name) {
            in_name = false;
            PUT(generator, "(%d, ",
                element < FLOAT && element % 2 == 0 ? -bits_of(element) : bits_of(element));
        } else {
            fputc(*next, generator->stream);
        }
    }
}

static void put_kernel(struct generator *generator) {
    struct scope scope = {.shape = {UINT, 1}};
    expand(generator, &types, scope);
    for (unsigned count = below(generator, generator->large ? 3 : 2); generator->helpers < count;
         generator->helpers++) {
        PUT(generator, "%srecord%" PRIu64 " helper%" PRIu64 "_%u",
            below(generator, 2) ? "__attribute__((noinline, cold)) " : "", generator->seed, generator->seed,
            generator->helpers);
        generator->statements_left = generator->large ? 5 : 0;
        scope.facts = IN_HELPER;
        expand(generator, &helper, scope);
    }
    generator->statements_left = generator->large ? 14 : 4;
    scope.facts = CONVERGED;
    expand(generator, &kernel, scope);
}

char *generate_program(struct seeds seeds, enum generated_size size, enum generated_language language) {
    char *source = NULL;
    size_t length;
    struct generator blank = {.stream = open_memstream(&source, &length),
                              .for_host = language == GENERATED_FOR_HOST,
                              .large = size == GENERATED_LARGE};
    if (!blank.stream)
        return NULL;
    expand(&blank, &prelude, (struct scope){.shape = {UINT, 1}});
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        struct generator generator = blank;
        generator.random.state = generator.seed = seed;
        put_kernel(&generator);
    }
    if (blank.for_host) {
        PUT(&blank, "host_kernel *const host_kernels[] = {");
        for (uint64_t i = 0; i < seeds.count; i++)
            PUT(&blank, "generated_%" PRIu64 ", ", seeds.first + i);
        PUT(&blank, "};\n");
    }
    if (fclose(blank.stream) != 0) {
        free(source);
        return NULL;
    }
    return source;
}
