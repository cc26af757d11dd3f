/* Runs the passes over each function's machine code, with less ambition each time that the registers do not
   suffice. So nothing is spilled that LLVM had not. */
#include "compiler/simt/machine/optimize.h"

#include "compiler/simt/machine/code.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_FAILURES = 8,
    NEAR = 8,
    MOST_RESUMABLE_LINES = 100000, /* a jump reaches 1 MB */
};

static struct counts least_spare(struct code *code) {
    struct counts least = {{FILE_REGISTERS, FILE_REGISTERS}};
    find_liveness(code);
    EACH (struct block, block, code->blocks) {
        struct counts spare = spare_registers(code, block);
        for (int i = 0; i < 2; i++)
            least.of[i] = MIN(least.of[i], spare.of[i]);
    }
    return least;
}

static bool is_same_step(const struct instruction *a, const struct instruction *b) {
    return a && !strcmp(a->form, b->form) && a->number == b->number && a->sources[0] == b->sources[0];
}

/* A variable gets its first value before each of the branches that may skip its loop. Along a run of blocks
   that nothing else leads into, once is enough. */
static void drop_repeated_writes(struct code *code) {
    /* The index of each block's only predecessor, plus 1. */
    size_t *entrances = allocate(code->blocks.count, sizeof *entrances);
    EACH (struct block, block, code->blocks)
        EACH (struct block, next, block->successors)
            entrances[next->index] = entrances[next->index] ? SIZE_MAX : block->index + 1;
    struct map latest = {0};
    size_t latest_block = 0; /* the last that changed `latest`, which holds at the end of any from there on */
    EACH (struct block, block, code->blocks) {
        if (entrances[block->index] <= latest_block || entrances[block->index] > block->index) {
            free(latest.entries);
            latest = (struct map){0};
            latest_block = block->index;
        }
        EACH (struct instruction, step, block->instructions) {
            if (!step->result || step->result->definition || step->result->fixed)
                continue;
            bool is_steady = step->kind == KIND_SIMPLE && !step->sources[1] && !step->sources[2] &&
                             (!step->sources[0] || step->sources[0]->leader);
            if (is_steady && is_same_step((struct instruction *)map_get(&latest, step->result), step)) {
                step->operation = OP_DELETED;
                set_source(step, 0, NULL);
            } else {
                map_set(&latest, step->result, is_steady ? (size_t)step : 0);
                latest_block = block->index;
            }
        }
    }
    sweep_deleted(code);
}

struct plan {
    struct counts kept; /* the most values that the prologue may keep */
    size_t reach;       /* for combine_instructions */
    int reserve;        /* the registers that scheduling must leave free */
    int failures;
    bool has_room;
};

static void scale_back(struct plan *plan, struct counts lacking) {
    plan->failures++;
    if (lacking.of[0] > 0) {
        plan->has_room = false;
        if (!plan->kept.of[0])
            plan->reach = plan->reach > NEAR ? NEAR : plan->reach / 2;
    }
    for (int i = 0; i < 2; i++)
        if (lacking.of[i] > 0)
            plan->kept.of[i] = MAX(plan->kept.of[i] - lacking.of[i] * plan->failures, 0);
}

/* On failure, makes the plan more modest. */
static bool attempt(struct code *code, struct plan *plan) {
    if (code->is_kernel)
        find_uniform_values(code);
    drop_repeated_writes(code);
    combine_instructions(code, code->is_kernel && plan->has_room, plan->reach);
    if (code->is_kernel) {
        find_uniform_values(code);
        plan->kept = build_prologue(code, plan->kept);
    }
    struct counts spare = least_spare(code);
    int margin = 0;
    if (spare.of[0] >= 0 && spare.of[1] >= 0) {
        EACH (struct block, block, code->blocks)
            schedule_block(code, block, plan->reserve);
        if (allocate_registers(code))
            return true;
        margin = plan->reserve = 2 * plan->reserve + 1;
    }
    scale_back(plan, (struct counts){{margin - spare.of[0], margin - spare.of[1]}});
    return false;
}

/* The first block from `index` on that has code. */
static struct block *next_with_code(const struct code *code, size_t index) {
    for (; index < code->blocks.count; index++)
        if (last_instruction(code->blocks.items[index]))
            return code->blocks.items[index];
    return NULL;
}

static bool falls_into(const struct code *code, const struct block *from, const struct block *target) {
    return next_with_code(code, from->index + 1) == next_with_code(code, target->index);
}

/* LLVM does this only in passes that also move blocks, which must not run. It goes backwards, since a jump
   may lead over one that is itself needless. */
static void remove_needless_jumps(const struct code *code) {
    for (size_t i = code->blocks.count; i-- > 1;) {
        struct block *block = code->blocks.items[i];
        struct instruction *jump = last_instruction(block),
                           *before = last_instruction(code->blocks.items[i - 1]);
        if (!jump || jump->operation != OP_JUMP)
            continue;
        if (falls_into(code, block, jump->target)) {
            block->instructions.count--;
        } else if (block->instructions.count == 1 && !block->label && before && before->kind == KIND_BRANCH &&
                   falls_into(code, block, before->target)) {
            invert_branch(before);
            before->target = jump->target;
            block->instructions.count--;
        }
    }
}

/* Returns NULL for a function that cannot be read. */
static struct code *optimize_function(LLVMModuleRef module, const struct list *lines, size_t first,
                                      size_t end) {
    int most_kept = end - first <= MOST_RESUMABLE_LINES ? FILE_REGISTERS : 0;
    struct plan plan = {
        .kept = {{most_kept, most_kept}}, .reach = SIZE_MAX, .reserve = 1, .has_room = most_kept};
    for (struct code *code; (code = read_code(module, lines, first));) {
        separate_values(code);
        if (plan.failures == MOST_FAILURES || attempt(code, &plan)) {
            remove_needless_jumps(code);
            return code;
        }
    }
    return NULL;
}

struct list optimize_assembly(LLVMModuleRef module, struct list lines) {
    struct list result = {0};
    bool expects_function = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        list_add(&result, line);
        expects_function |= starts_function(line);
        /* A kernel has room for more instructions before its label. */
        if (!expects_function || !*line || *line == '\t' || starts_with(line, ".L"))
            continue;
        expects_function = false;
        size_t end = i;
        while (!ends_function(lines.items[end]))
            end++;
        struct code *code = optimize_function(module, &lines, i, end);
        if (code) {
            write_code(code, &result);
            i = end - 1;
        }
    }
    return result;
}
