/* Moves what is the same for all work-items of a launch to a prologue. A warp runs that for its first
   work-items only: they exit to the instruction after it, and leave its results in the registers. */
#include "compiler/simt/machine/code.h"
#include "protocol/protocol.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LOOP_WEIGHT_BITS = 3, /* a loop is guessed to run eight times */
    DEEPEST_WEIGHED = 8,
    DEEPEST_COSTED = 4,
};

static const struct value *leader_of(const struct value *value) {
    return value ? value->leader : NULL;
}

static int compare_computations(const void *left, const void *right) {
    const struct instruction *a = left, *b = right;
    for (int i = 0; i < MOST_SOURCES; i++)
        if (leader_of(a->sources[i]) != leader_of(b->sources[i]))
            return (uintptr_t)leader_of(a->sources[i]) < (uintptr_t)leader_of(b->sources[i]) ? -1 : 1;
    return a->number != b->number ? (a->number < b->number ? -1 : 1) : strcmp(a->form, b->form);
}

/* No other load may move, as it could fault or its memory could change. */
static bool loads_literal(const struct code *code, const struct instruction *load) {
    uint32_t base = 0;
    if (load->operation == OP_FLW && holds_constant(load->sources[0], &base))
        return base + load->number - WEFT_ADDRESS_PROGRAM < code->constant_bytes;
    return load->kind == KIND_LOAD && strstr(load->form, "%lo(.LCPI");
}

static void forget(void *key) {
    (void)key;
}

void find_uniform_values(struct code *code) {
    void *computations = NULL;
    EACH (struct value, value, code->values)
        value->leader = value->home == STACK_POINTER && value->definition && !value->definition->block->index
                            ? value
                            : NULL;
    EACH_STEP (instruction, code) {
        if (loads_literal(code, instruction))
            instruction->kind = KIND_FUSED;
        struct value *result = instruction->result;
        bool is_uniform = result && result->definition && !result->fixed && instruction->kind <= KIND_DIVIDE;
        for (int i = 0; i < MOST_SOURCES; i++)
            is_uniform &= !instruction->sources[i] || instruction->sources[i]->leader;
        if (!is_uniform)
            continue;
        struct instruction **first = need_memory(tsearch(instruction, &computations, compare_computations));
        result->leader = (*first)->result;
    }
    tdestroy(computations, forget);
}

/* The instructions that would go if the value were no longer computed here. */
static size_t cost_of(const struct value *value, int depth) {
    size_t cost = 1;
    for (int i = 0; i < MOST_SOURCES && depth < DEEPEST_COSTED; i++) {
        const struct value *source = value->definition->sources[i];
        if (source && source->reads == 1)
            cost += cost_of(source, depth + 1);
    }
    return cost;
}

/* A leader's `number` is what it would save, and its `position` keeps the sort stable. */
static int compare_savings(const void *left, const void *right) {
    const struct value *a = *(struct value *const *)left, *b = *(struct value *const *)right;
    if (a->number != b->number)
        return a->number > b->number ? -1 : 1;
    return a->definition->position < b->definition->position ? -1 : 1;
}

static size_t weight_of(const struct block *block) {
    return (size_t)1 << LOOP_WEIGHT_BITS * MIN(block->loop_depth, DEEPEST_WEIGHED);
}

static bool is_uniform_step(const struct instruction *instruction) {
    return instruction->result && instruction->result->leader;
}

/* The leaders of the uniform values that a work-item's own work reads, best first. */
static struct list find_candidates(const struct code *code) {
    struct list candidates = {0};
    EACH (struct value, value, code->values) {
        value->number = value->stamp = 0;
        value->link = NULL;
    }
    EACH_STEP (instruction, code)
        for (int i = 0; i < MOST_SOURCES && !is_uniform_step(instruction); i++) {
            struct value *source = instruction->sources[i];
            if (!source || !source->leader || source->fixed || source->definition->block->seldom_runs)
                continue;
            if (!source->leader->number) {
                source->leader->definition->position = candidates.count;
                list_add(&candidates, source->leader);
            }
            /* One that a loop reads takes a register there in any case. */
            source->leader->number += weight_of(instruction->block) / 2;
            if (!source->stamp++)
                source->leader->number += cost_of(source, 0) * weight_of(source->definition->block);
        }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof *candidates.items, compare_savings);
    return candidates;
}

/* A leader's `link` is its copy in the prologue. */
static struct value *copy_to_prologue(struct code *code, struct value *value) {
    if (!value || value->fixed)
        return value;
    struct value *leader = value->leader;
    if (leader->link)
        return leader->link;
    struct instruction *copy = allocate(1, sizeof *copy);
    *copy = *leader->definition;
    copy->block = code->blocks.items[0];
    for (int i = 0; i < MOST_SOURCES; i++) {
        copy->sources[i] = NULL;
        set_source(copy, i, copy_to_prologue(code, leader->definition->sources[i]));
    }
    list_add(&copy->block->instructions, copy);
    return leader->link = define_value(code, copy, leader->is_float);
}

struct counts build_prologue(struct code *code, struct counts limits) {
    struct counts moved = {0};
    struct map chosen = {0};
    struct list candidates = find_candidates(code);
    EACH (struct value, leader, candidates) {
        if (moved.of[leader->is_float] >= limits.of[leader->is_float])
            continue;
        moved.of[leader->is_float]++;
        map_set(&chosen, leader, 1);
        list_add(&code->kept, copy_to_prologue(code, leader));
        leader->link->reads++; /* by the next work-items */
    }
    EACH_STEP (instruction, code) {
        for (int i = 0; i < MOST_SOURCES; i++) {
            const struct value *leader = leader_of(instruction->sources[i]);
            if (leader && map_get(&chosen, leader))
                set_source(instruction, i, leader->link);
        }
        if (instruction->operation == OP_EXIT && code->kept.count) {
            set_operation(instruction, OP_EXIT_AND_RESUME);
            instruction->target = code->blocks.items[1];
        }
    }
    sweep_deleted(code);
    return moved;
}
