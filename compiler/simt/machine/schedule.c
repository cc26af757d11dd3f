/* Orders a block's instructions for a warp that runs alone, and so has to wait for each result that it needs.
 */
#include "compiler/simt/machine/code.h"

#include <string.h>
#include <sys/param.h>

enum {
    WINDOW = 40 /* how far ahead an instruction may be taken from */
};

/* The cycles from an instruction to the first that can use its result. */
static size_t latency_of(const struct instruction *instruction) {
    return instruction->kind == KIND_SIMPLE || instruction->kind == KIND_ITEM ? 2
           : instruction->kind == KIND_SLOW                                   ? 4
                                                                              : 7;
}

/* Two fixed values may share a register, so what touches one keeps its order too. So do the users of the
   shared operators. */
static bool keeps_order(const struct instruction *instruction) {
    bool is_fixed = instruction->result && instruction->result->fixed;
    for (int i = 0; i < MOST_SOURCES; i++)
        is_fixed |= instruction->sources[i] && instruction->sources[i]->fixed;
    return is_fixed || instruction->kind > KIND_ITEM || instruction->kind == KIND_DIVIDE;
}

static void clear_numbers(const struct block *block) {
    EACH (struct instruction, instruction, block->instructions) {
        for (int i = 0; i < MOST_SOURCES; i++)
            if (instruction->sources[i])
                instruction->sources[i]->number = 0;
        if (instruction->result)
            instruction->result->number = 0;
    }
}

/* Sets each `position` to the length of the longest chain of latencies from there to the block's end. */
static void measure_chains(const struct block *block) {
    size_t ordered = 0;
    clear_numbers(block);
    for (size_t i = block->instructions.count; i--;) {
        struct instruction *instruction = block->instructions.items[i];
        size_t length = instruction->result ? instruction->result->number + latency_of(instruction) : 0;
        if (keeps_order(instruction))
            ordered = length = MAX(length, ordered + 1);
        instruction->position = length;
        if (instruction->result)
            instruction->result->number = 0;
        for (int j = 0; j < MOST_SOURCES; j++)
            if (instruction->sources[j])
                instruction->sources[j]->number = MAX(instruction->sources[j]->number, length);
    }
    clear_numbers(block);
}

struct scheduler {
    struct instruction **waiting; /* in LLVM's order; one that has been taken is marked in `taken` */
    bool *taken;
    size_t first, count, cycle;
    /* Each result that is computed ahead of `first` may need one more register. */
    struct counts spare;
};

/* While choosing, a value's `stamp` says that an instruction which was passed over reads it (the round) or
   writes it (the round plus 1). Its `number` is the cycle in which it is ready. */
static bool must_wait(const struct instruction *instruction, size_t round) {
    bool waits = instruction->result && instruction->result->stamp >= round;
    for (int i = 0; i < MOST_SOURCES; i++)
        waits |= instruction->sources[i] && instruction->sources[i]->stamp > round;
    return waits;
}

static void pass_over(const struct instruction *instruction, size_t round) {
    for (int i = 0; i < MOST_SOURCES; i++)
        if (instruction->sources[i])
            instruction->sources[i]->stamp = MAX(instruction->sources[i]->stamp, round);
    if (instruction->result)
        instruction->result->stamp = round + 1;
}

static size_t start_of(const struct scheduler *scheduler, const struct instruction *instruction) {
    size_t cycle = scheduler->cycle;
    for (int i = 0; i < MOST_SOURCES; i++)
        if (instruction->sources[i])
            cycle = MAX(cycle, instruction->sources[i]->number);
    return cycle;
}

/* The instruction that can start soonest, and of those the one with the longest chain behind it. */
static size_t choose(const struct scheduler *scheduler) {
    static size_t round = SIZE_MAX / 2; /* above the stamps of other passes */
    round += 2;
    size_t best = scheduler->first;
    bool passed_ordered = false;
    for (size_t i = best; i < MIN(scheduler->count, scheduler->first + WINDOW); i++) {
        const struct instruction *next = scheduler->waiting[i], *leading = scheduler->waiting[best];
        if (next->kind >= KIND_PINNED)
            break;
        if (scheduler->taken[i])
            continue;
        size_t start = start_of(scheduler, next), best_start = start_of(scheduler, leading);
        if ((start < best_start || (start == best_start && next->position > leading->position)) &&
            !must_wait(next, round) && !(passed_ordered && keeps_order(next)) &&
            (!next->result || scheduler->spare.of[next->result->is_float] > 0))
            best = i;
        pass_over(next, round);
        passed_ordered |= keeps_order(next);
    }
    return best;
}

void schedule_block(const struct code *code, struct block *block, int reserve) {
    size_t count = block->instructions.count;
    if (count < 2)
        return;
    struct scheduler scheduler = {.waiting = allocate(count, sizeof(struct instruction *)),
                                  .taken = allocate(count, sizeof(bool)),
                                  .count = count,
                                  .spare = spare_registers(code, block)};
    memcpy(scheduler.waiting, block->instructions.items, count * sizeof(struct instruction *));
    for (int i = 0; i < 2; i++)
        scheduler.spare.of[i] -= reserve;
    measure_chains(block);
    for (size_t placed = 0; placed < count; placed++) {
        size_t index = choose(&scheduler);
        struct instruction *instruction = block->instructions.items[placed] = scheduler.waiting[index];
        size_t start = start_of(&scheduler, instruction);
        scheduler.cycle = start + 1;
        scheduler.taken[index] = true;
        if (instruction->result) {
            instruction->result->number = start + latency_of(instruction);
            scheduler.spare.of[instruction->result->is_float]--;
        }
        for (; scheduler.first < count && scheduler.taken[scheduler.first]; scheduler.first++)
            if (scheduler.waiting[scheduler.first]->result)
                scheduler.spare.of[scheduler.waiting[scheduler.first]->result->is_float]++;
    }
}
