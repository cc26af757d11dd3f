/* Turns registers into values, finds where each is live, and gives them registers again. */
#include "compiler/simt/machine/code.h"

#include <stdlib.h>
#include <sys/param.h>

static void make_live(struct list *live, struct value *value) {
    if (!value || value->live_at)
        return;
    list_add(live, value);
    value->live_at = live->count;
}

static void make_dead(struct list *live, struct value *value) {
    if (!value || !value->live_at)
        return;
    assert(live->items && value->live_at <= live->count);
    struct value *last = live->items[--live->count];
    live->items[value->live_at - 1] = last;
    last->live_at = value->live_at;
    value->live_at = 0;
}

/* Leaves the block's live_in up to date. */
void walk_backwards(const struct code *code, struct block *block,
                    void (*visit)(struct instruction *, const struct list *live, void *context),
                    void *context) {
    struct list live = {0};
    EACH (struct block, next, block->successors)
        EACH (struct value, value, next->live_in)
            make_live(&live, value);
    if (last_instruction(block) && last_instruction(block)->operation == OP_EXIT_AND_RESUME)
        EACH (struct value, value, code->kept)
            make_live(&live, value);
    for (size_t i = block->instructions.count; i--;) {
        struct instruction *instruction = block->instructions.items[i];
        if (visit)
            visit(instruction, &live, context);
        make_dead(&live, instruction->result);
        for (int j = 0; j < MOST_SOURCES; j++)
            make_live(&live, instruction->sources[j]);
    }
    EACH (struct value, value, live)
        value->live_at = 0;
    free(block->live_in.items);
    block->live_in = live;
}

void find_liveness(struct code *code) {
    EACH (struct block, block, code->blocks)
        block->live_in.count = 0;
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t i = code->blocks.count; i--;) {
            struct block *block = code->blocks.items[i];
            size_t count = block->live_in.count;
            walk_backwards(code, block, NULL, NULL);
            grown |= block->live_in.count > count;
        }
    }
}

/* Parts that must share a register are joined by `link`, as a disjoint-set forest. */
static struct value *whole_of(struct value *part) {
    while (part && part->link) {
        if (part->link->link)
            part->link = part->link->link;
        part = part->link;
    }
    return part;
}

static void join(struct value *a, struct value *b) {
    if (whole_of(a) != whole_of(b))
        whole_of(a)->link = whole_of(b);
}

static struct value *new_part(const struct value *in_register) {
    struct value *part = allocate(1, sizeof *part);
    *part = (struct value){.is_float = in_register->is_float, .home = in_register->home};
    return part;
}

typedef struct value *register_contents[REGISTERS];

static void split_block(struct block *block, register_contents *entering) {
    struct value *held[REGISTERS];
    for (int i = 0; i < REGISTERS; i++)
        held[i] = entering[block->index][i];
    EACH (struct instruction, instruction, block->instructions) {
        for (int i = 0; i < MOST_SOURCES; i++)
            if (instruction->sources[i])
                instruction->sources[i] = held[instruction->sources[i]->home];
        if (instruction->result && instruction->operation == OP_COMPARE_EXCHANGE)
            instruction->result = instruction->sources[2];
        else if (instruction->result)
            instruction->result = new_part(instruction->result);
        if (instruction->result)
            held[instruction->result->home] = instruction->result;
    }
    EACH (struct block, next, block->successors)
        EACH (struct value, value, next->live_in)
            join(held[value->home], entering[next->index][value->home]);
}

static void drop_unread_result(struct instruction *instruction, const struct list *live, void *context) {
    (void)live, (void)context;
    if (!instruction->result || instruction->result->live_at)
        return;
    if (instruction->operation == OP_RECEIVE ||
        (instruction->kind <= KIND_ITEM && instruction->result->home != STACK_POINTER))
        instruction->operation = OP_DELETED;
    /* The warp need not wait for such an atomic. */
    if (instruction->kind == KIND_ATOMIC)
        instruction->result = NULL;
}

/* A jump through ra or t0 would count as a return, so that register stays LLVM's choice too. */
static void count_operands(struct code *code, struct instruction *instruction) {
    bool pins = instruction->kind == KIND_PINNED || instruction->operation == OP_JUMP_BY_TABLE;
    for (int i = 0; i < MOST_SOURCES; i++) {
        struct value *source = instruction->sources[i] = whole_of(instruction->sources[i]);
        if (source) {
            source->reads++;
            source->fixed |= pins;
        }
    }
    struct value *result = instruction->result = whole_of(instruction->result);
    if (!result)
        return;
    result->definition = result->writes++ ? NULL : instruction;
    result->fixed |= pins || result->home == STACK_POINTER;
    if (result->writes == 1)
        list_add(&code->values, result);
}

void separate_values(struct code *code) {
    find_liveness(code);
    EACH (struct block, block, code->blocks)
        walk_backwards(code, block, drop_unread_result, NULL);
    sweep_deleted(code);
    find_liveness(code);
    register_contents *entering = allocate(code->blocks.count, sizeof *entering);
    EACH (struct block, block, code->blocks)
        EACH (struct value, value, block->live_in)
            entering[block->index][value->home] = new_part(value);
    EACH (struct block, block, code->blocks)
        split_block(block, entering);
    free(entering);
    EACH_STEP (instruction, code)
        count_operands(code, instruction);
}

static uint64_t file_of(bool is_float) {
    return (uint64_t)UINT32_MAX << FILE_REGISTERS * is_float;
}

static void count_spare(struct instruction *instruction, const struct list *live, void *context) {
    struct counts *least = context;
    uint64_t usable = instruction->operation == OP_CALL ? CALLEE_SAVED : ALLOCATABLE;
    int spare[] = {__builtin_popcountll(usable & file_of(false)),
                   __builtin_popcountll(usable & file_of(true))};
    EACH (struct value, value, *live)
        spare[value->is_float] -= value->home != STACK_POINTER;
    if (instruction->result && !instruction->result->live_at)
        spare[instruction->result->is_float]--;
    for (int i = 0; i < 2; i++)
        least->of[i] = MIN(least->of[i], spare[i]);
}

struct counts spare_registers(const struct code *code, struct block *block) {
    struct counts least = {{FILE_REGISTERS, FILE_REGISTERS}};
    walk_backwards(code, block, count_spare, &least);
    return least;
}

static bool is_move(const struct instruction *instruction) {
    return (instruction->operation == OP_MOVE || instruction->operation == OP_MOVE_FLOAT) &&
           instruction->result && instruction->sources[0];
}

/* `link` becomes a value that this one is copied to or from. */
static void note_conflicts(struct instruction *instruction, const struct list *live, void *context) {
    (void)context;
    struct value *result = instruction->result,
                 *copied = is_move(instruction) ? instruction->sources[0] : NULL;
    EACH (struct value, value, *live) {
        if (instruction->operation == OP_CALL)
            value->forbidden = ~CALLEE_SAVED;
        if (result && value != result && value != copied && value->is_float == result->is_float) {
            list_add(&value->neighbours, result);
            list_add(&result->neighbours, value);
        }
    }
    if (copied) {
        copied->link = result;
        result->link = copied;
    }
}

/* A value becomes fixed as it gets its register. LLVM's choices fit together, so they are kept where
 * possible. */
static bool place(struct value *value) {
    uint64_t free_set = ALLOCATABLE & file_of(value->is_float) & ~value->forbidden, wanted_by_others = 0;
    EACH (struct value, other, value->neighbours) {
        free_set &= ~((uint64_t)other->fixed << other->home);
        wanted_by_others |= 1ull << other->home;
    }
    const uint64_t preferences[] = {value->link && value->link->fixed ? 1ull << value->link->home : 0,
                                    1ull << value->home, ~wanted_by_others, ~0ull};
    for (size_t i = 0; i < WEFT_COUNT(preferences); i++) {
        if (free_set & preferences[i]) {
            value->home = __builtin_ctzll(free_set & preferences[i]);
            return value->fixed = true;
        }
    }
    return false;
}

/* Greedy colouring, the most constrained first. In the order of definitions it seldom wastes a register. */
bool allocate_registers(struct code *code) {
    EACH (struct value, value, code->values)
        value->link = NULL;
    EACH (struct block, block, code->blocks)
        walk_backwards(code, block, note_conflicts, NULL);
    struct list order = {0};
    EACH (struct value, value, code->kept)
        list_add(&order, value);
    EACH_STEP (instruction, code)
        if (instruction->result && instruction->result->forbidden)
            list_add(&order, instruction->result);
    EACH_STEP (instruction, code)
        if (instruction->result)
            list_add(&order, instruction->result);
    bool fits = true;
    EACH (struct value, value, order)
        fits = fits && (value->fixed || place(value));
    EACH (struct value, value, code->values)
        free(value->neighbours.items);
    EACH_STEP (instruction, code)
        if (is_move(instruction) && instruction->result->home == instruction->sources[0]->home)
            instruction->operation = OP_DELETED;
    sweep_deleted(code);
    return fits;
}
