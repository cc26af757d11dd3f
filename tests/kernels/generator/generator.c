/* Expands templates at random. In a template, `$` and a letter stand for a part that is drawn in turn:
     $e expression   $c condition   $v variable   $k constant   $u a value that the whole group shares
     $i this loop's counter   $h a helper's name
     $B block   $L loop body   $U block that the whole group enters together */
#include "tests/kernels/generator/generator.h"

#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    VARIABLES = 4,
    HELPERS = 3,
    MOST_EXPRESSION_DEPTH = 2,
    MOST_BLOCK_DEPTH = 3
};

struct generator {
    struct random random;
    FILE *stream;
    unsigned helpers; /* written so far; only these may be called, so nothing recurses */
};

/* What a statement may rely on where it stands. */
enum {
    IN_LOOP = 1,
    IN_HELPER = 2,
    CONVERGED = 4,
    HAS_HELPERS = 8
};

struct scope {
    unsigned facts, block_depth, expression_depth;
};

static const char *const leaves[] = {
    "$v", "$v", "$v", "$k", "(uint)get_global_id(0)", "(uint)get_local_id(0)"};

static const char *const operations[] = {
    "($e + $e)",
    "($e - $e)",
    "($e * $e)",
    "($e ^ $e)",
    "($e & $e)",
    "($e | $e)",
    "($e << $e)",
    "($e >> $e)",
    "(uint)((int)$e >> $e)",
    "($e / ($e | 1))",
    "($e % ($e | 1))",
    "(uint)((int)$e / (int)($e % 99 + 1))",
    "($c ? $e : $e)",
    "min($e, $e)",
    "rotate($e, $e)",
    "mul_hi($e, $e)",
    "clz($e)",
    "popcount($e)",
    "(uint)(char)$e",
    "(uint)(ushort)$e",
    "(uint)(((ulong)$e * $e + $e) >> 19)",
    "(uint)((float)($e % 1000) * (float)($e % 1000) + 0.5f)",
    "input[$e % 64]",
    "words[$e % 8]",
    "(uint)bytes[$e % 8]",
};

static const char *const conditions[] = {
    "$e < $e",       "(int)$e >= (int)$e",  "$e % 3 == 0",
    "($e & 4) != 0", "($v % 4 != 0 && $c)", "($v % 4 == 0 || $c)",
};

static const struct statement {
    const char *template;
    unsigned needs;
    bool nests;
} statements[] = {
    {"$v += $e;", 0, false},
    {"$v ^= $e;", 0, false},
    {"$v = $v * 31 + $e;", 0, false},
    {"words[$e % 8] += $e;", 0, false},
    {"bytes[$e % 8] = $e;", 0, false},
    {"own[$e % 4] += $e;", 0, false},
    {"$v += $h($e, $e, words, bytes, own, input);", HAS_HELPERS, false},
    {"if ($c) break;", IN_LOOP, false},
    {"if ($c) continue;", IN_LOOP, false},
    {"if ($c) return $e;", IN_HELPER, false},
    {"$v += exchange(shared, $e, $e);", CONVERGED, false},
    {"$v += tally(shared, $e, $e);", CONVERGED, false},
    {"if ($c) $B", 0, true},
    {"if ($c) $B else $B", 0, true},
    {"switch ($e % 5) { case 0: $B break; case 1: $B case 3: $B }", 0, true},
    {"for (uint $i = $e % 5; $i > 0; $i--, $v += $i) $L", 0, true},
    {"{ uint $i = 0; do $L while (++$i < 4 && $c); }", 0, true},
    {"for (uint $i = 0; $i <= $u % 3; $i++) $U", CONVERGED, true},
    {"if ($u % 2) $U else $U", CONVERGED, true},
};

static const char prelude[] = "uint exchange(local uint *shared, uint value, uint from) {\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "    shared[get_local_id(0)] = value;\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "    return shared[from % get_local_size(0)];\n"
                              "}\n"
                              "uint tally(local uint *shared, uint value, uint bin) {\n"
                              "    exchange(shared, 0, 0);\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "    atomic_add(&shared[bin % get_local_size(0)], value);\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "    return shared[get_local_id(0)];\n"
                              "}\n";

static const char helper_template[] =
    "(uint v0, uint v1, uint *words, uchar *bytes, global uint *own, global const uint *input) {\n"
    "    uint v2 = $k, v3 = v0 ^ v1;\n"
    "    $B\n"
    "    return v0 + v1 + v2 + v3;\n"
    "}\n";

static const char kernel_template[] =
    "kernel void generated(global uint *output, global const uint *input) {\n"
    "    local uint shared[64];\n"
    "    global uint *own = output + 4 * get_global_id(0);\n"
    "    uint v0 = own[0], v1 = own[1], v2 = input[get_global_id(0) % 64], v3 = $k;\n"
    "    uint words[8] = {v0, $k, v1, $k};\n"
    "    uchar bytes[8] = {v2, 1, 2, v0};\n"
    "    $U\n    $U\n    $U\n"
    "    for (int i = 0; i < 8; i++)\n"
    "        v3 = v3 * 33 + words[i] + bytes[i];\n"
    "    vstore4(vload4(0, own) * 3 + (uint4)(v0, v1, v2, v3), 0, own);\n"
    "}\n";

static void expand(struct generator *generator, const char *template, struct scope scope);

static void put_statement(struct generator *generator, struct scope scope) {
    const struct statement *statement;
    do
        statement = &RANDOM_PICK(&generator->random, statements);
    while ((statement->needs & ~scope.facts) || (statement->nests && scope.block_depth >= MOST_BLOCK_DEPTH));
    expand(generator, statement->template, scope);
}

static void put_block(struct generator *generator, struct scope scope, unsigned facts) {
    struct scope inner = {facts, scope.block_depth + 1, 0};
    int indent = 4 * (int)inner.block_depth;
    fputc('{', generator->stream);
    for (unsigned left = random_between(&generator->random, 1, 4); left; left--) {
        fprintf(generator->stream, "\n%*s", indent + 4, "");
        put_statement(generator, inner);
    }
    fprintf(generator->stream, "\n%*s}", indent, "");
}

static void put_part(struct generator *generator, char letter, struct scope scope) {
    struct random *random = &generator->random;
    FILE *stream = generator->stream;
    struct scope deeper = {scope.facts, scope.block_depth, scope.expression_depth + 1};
    bool leaf = scope.expression_depth >= MOST_EXPRESSION_DEPTH || random_chance(random, 30);
    switch (letter) {
    case 'e':
        expand(generator, leaf ? RANDOM_PICK(random, leaves) : RANDOM_PICK(random, operations), deeper);
        break;
    case 'c':
        expand(generator, RANDOM_PICK(random, conditions), deeper);
        break;
    case 'v':
        fprintf(stream, "v%u", random_below(random, VARIABLES));
        break;
    case 'k': {
        uint32_t bits = random_u32(random);
        fprintf(stream, "%uu", bits >> random_below(random, 32));
        break;
    }
    case 'u':
        fprintf(stream, "input[(get_group_id(0) + %u) %% 64]", random_below(random, GENERATED_INPUT_WORDS));
        break;
    case 'i':
        fprintf(stream, "i%u", scope.block_depth);
        break;
    case 'h':
        fprintf(stream, "helper%u", random_below(random, generator->helpers));
        break;
    case 'B':
        put_block(generator, scope, scope.facts & ~CONVERGED);
        break;
    case 'L':
        put_block(generator, scope, (scope.facts & ~CONVERGED) | IN_LOOP);
        break;
    default:
        put_block(generator, scope, scope.facts);
    }
}

static void expand(struct generator *generator, const char *template, struct scope scope) {
    for (const char *next = template; *next; next++) {
        if (*next == '$')
            put_part(generator, *++next, scope);
        else
            fputc(*next, generator->stream);
    }
}

char *generate_kernel(uint64_t seed) {
    char *source = NULL;
    size_t length;
    struct generator generator = {{seed}, open_memstream(&source, &length), 0};
    if (!generator.stream)
        return NULL;
    fputs(prelude, generator.stream);
    for (; generator.helpers < HELPERS; generator.helpers++) {
        const char *attribute = random_chance(&generator.random, 50) ? "__attribute__((noinline)) " : "";
        fprintf(generator.stream, "%suint helper%u", attribute, generator.helpers);
        expand(&generator, helper_template,
               (struct scope){IN_HELPER | (generator.helpers ? HAS_HELPERS : 0), 0, 0});
    }
    expand(&generator, kernel_template, (struct scope){CONVERGED | HAS_HELPERS, 0, 0});
    if (fclose(generator.stream) != 0) {
        free(source);
        return NULL;
    }
    return source;
}
