/* Computes each address in the order that leaves least work at the access. An address is taken apart into a
   sum of products. The terms that vary least are added first, so that they can leave the loop or go to the
   prologue, and the last is left for the access itself, which adds either an index or a constant.

   This takes the place of LLVM's strength reduction, which does not know of indexed accesses, or that a
   multiplication costs a warp no more than an addition. */
#include "compiler/ir/loops.h"
#include "compiler/simt/instructions.h"
#include "compiler/simt/passes.h"

#include <string.h>
#include <sys/param.h>

enum {
    MOST_FACTORS = 3,
    MOST_TERMS = 12,
    MOST_STEPS = 128,
    MOST_SCALE = 3,
    /* More neighbours than this share a pointer, where fewer each have a base of their own. */
    MOST_SEPARATE = 2,
    /* How often a value changes: never in a launch, or with each work-item, plus 1 for each loop. */
    LEVEL_UNIFORM = 0,
    LEVEL_ITEM = 1,
};

struct term {
    LLVMValueRef factors[MOST_FACTORS]; /* the one that varies most is first */
    uint32_t coefficient;
    unsigned level;
};

struct sum {
    struct term terms[MOST_TERMS];
    unsigned count;
    uint32_t constant;
};

struct analysis {
    struct flow flow;
    struct map uniform;
    struct list enclosing; /* the loops around the present block */
    unsigned steps;
};

struct address {
    LLVMValueRef access, root;
    struct sum offset;
    unsigned root_level, top_level;
    /* Hashes: of the part that varies most, and of all but the constant. They decide only the speed. */
    uintptr_t family, row;
};

static bool is_uniform(const struct analysis *analysis, LLVMValueRef value) {
    return LLVMIsAConstant(value) || map_get(&analysis->uniform, value);
}

static void find_uniform(struct analysis *analysis) {
    EACH (struct LLVMOpaqueBasicBlock, block, analysis->flow.order)
        EACH_IN_BLOCK (instruction, block) {
            bool uniform = LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
                           LLVMIsAGetElementPtrInst(instruction) || LLVMIsACmpInst(instruction) ||
                           LLVMIsASelectInst(instruction) || LLVMIsAIntrinsicInst(instruction) ||
                           LLVMIsAAllocaInst(instruction);
            for (int i = 0; uniform && i < LLVMGetNumOperands(instruction); i++)
                uniform = is_uniform(analysis, LLVMGetOperand(instruction, i));
            if (uniform || reads_parameter(instruction))
                map_set(&analysis->uniform, instruction, 1);
        }
}

/* Invariant code has left its loops already, so the block of a value tells its level. */
static unsigned level_of(const struct analysis *analysis, LLVMValueRef value) {
    if (is_uniform(analysis, value))
        return LEVEL_UNIFORM;
    unsigned level = LEVEL_ITEM;
    EACH (struct loop, loop, analysis->enclosing)
        level += LLVMIsAInstruction(value) &&
                 loop_contains(&analysis->flow, loop, LLVMGetInstructionParent(value));
    return level;
}

static struct term *find_like(struct sum *sum, const struct term *term) {
    for (unsigned i = 0; i < sum->count; i++)
        if (!memcmp(sum->terms[i].factors, term->factors, sizeof term->factors))
            return &sum->terms[i];
    return NULL;
}

/* Returns whether there was room. */
static bool add_term(struct sum *sum, struct term term) {
    struct term *like = find_like(sum, &term);
    if (!like && sum->count == MOST_TERMS)
        return false;
    if (like)
        like->coefficient += term.coefficient;
    else
        *(like = &sum->terms[sum->count++]) = term;
    if (!like->coefficient)
        *like = sum->terms[--sum->count];
    return true;
}

static bool add_multiple(struct sum *sum, const struct sum *part, uint32_t coefficient) {
    sum->constant += part->constant * coefficient;
    for (unsigned i = 0; i < part->count; i++) {
        struct term term = part->terms[i];
        term.coefficient *= coefficient;
        if (!add_term(sum, term))
            return false;
    }
    return true;
}

static bool small_constant(LLVMValueRef value, uint32_t *number) {
    bool is_small = LLVMIsAConstantInt(value) && bits_of(value) <= 64;
    *number = is_small ? LLVMConstIntGetSExtValue(value) : 0;
    return is_small;
}

/* The low bits that are known to be zero. A counter that is being asked about is taken to have them all. */
static unsigned low_zeros(LLVMValueRef value, LLVMValueRef counter, int depth) {
    uint32_t number = 0;
    if (small_constant(value, &number) || value == counter)
        return number ? __builtin_ctz(number) : 32;
    LLVMOpcode opcode = LLVMIsAInstruction(value) && depth ? LLVMGetInstructionOpcode(value) : LLVMRet;
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
        return low_zeros(LLVMGetOperand(value, 0), counter, depth - 1);
    if (opcode == LLVMShl)
        return low_zeros(LLVMGetOperand(value, 0), counter, depth - 1) +
               (small_constant(LLVMGetOperand(value, 1), &number) ? number % 64 : 0);
    if (opcode == LLVMPHI && LLVMCountIncoming(value) == 2)
        counter = value;
    else if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMOr && opcode != LLVMMul &&
             opcode != LLVMAnd)
        return 0;
    unsigned a = low_zeros(LLVMGetOperand(value, 0), counter, depth - 1),
             b = low_zeros(LLVMGetOperand(value, 1), counter, depth - 1);
    return MIN(opcode == LLVMMul ? a + b : opcode == LLVMAnd ? MAX(a, b) : MIN(a, b), 32);
}

static struct sum take_apart(struct analysis *analysis, LLVMValueRef value);

/* Multiplies out by a factor that varies less. */
static bool expand_product(struct analysis *analysis, LLVMValueRef x, LLVMValueRef factor, struct sum *sum) {
    unsigned level = level_of(analysis, factor);
    if (level >= level_of(analysis, x))
        return level > level_of(analysis, x) && expand_product(analysis, factor, x, sum);
    struct sum part = take_apart(analysis, x);
    for (unsigned i = 0; i < part.count; i++) {
        struct term term = part.terms[i];
        if (term.factors[MOST_FACTORS - 1])
            return false;
        term.factors[term.factors[1] ? 2 : 1] = factor;
        term.level = MAX(term.level, level);
        add_term(sum, term);
    }
    return add_term(sum, (struct term){{factor}, part.constant, level});
}

static bool expand_sum(struct analysis *analysis, LLVMValueRef x, LLVMValueRef y, uint32_t sign,
                       struct sum *sum) {
    *sum = take_apart(analysis, x);
    struct sum second = take_apart(analysis, y);
    unsigned count = sum->count + second.count;
    if (!add_multiple(sum, &second, sign))
        return false;
    /* If no part could go elsewhere, the value is best left whole, as others may use it too. */
    bool gains = sum->constant || sum->count < MAX(count, 2);
    for (unsigned i = 1; i < sum->count; i++)
        gains |= sum->terms[i].level != sum->terms[0].level;
    return gains;
}

static bool expand(struct analysis *analysis, LLVMValueRef value, struct sum *sum) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt) {
        *sum = take_apart(analysis, LLVMGetOperand(value, 0));
        return bits_of(LLVMGetOperand(value, 0)) >= 32;
    }
    if (!LLVMIsABinaryOperator(value))
        return false;
    LLVMValueRef x = LLVMGetOperand(value, 0), y = LLVMGetOperand(value, 1);
    uint32_t number = 0;
    bool has_number = small_constant(y, &number);
    if (opcode == LLVMAdd || opcode == LLVMSub ||
        (opcode == LLVMOr && has_number && (uint64_t)number >> MIN(low_zeros(x, NULL, 6), 32) == 0))
        return expand_sum(analysis, x, y, opcode == LLVMSub ? -1 : 1, sum);
    if (opcode == LLVMMul && !has_number)
        return expand_product(analysis, x, y, sum);
    if (opcode == LLVMXor && number == UINT32_MAX)
        sum->constant = number;
    else if (opcode == LLVMShl && has_number && number < 32)
        number = 1u << number;
    else if (opcode != LLVMMul)
        return false;
    struct sum part = take_apart(analysis, x);
    return add_multiple(sum, &part, number);
}

/* The sum equals the value modulo 2^32. */
static struct sum take_apart(struct analysis *analysis, LLVMValueRef value) {
    struct sum sum = {0};
    if (small_constant(value, &sum.constant))
        return sum;
    if (LLVMIsAInstruction(value) && bits_of(value) >= 32 && analysis->steps++ < MOST_STEPS &&
        expand(analysis, value, &sum))
        return sum;
    return (struct sum){.terms = {{{value}, 1, level_of(analysis, value)}}, .count = 1};
}

/* Adds the offset of a getelementptr, or returns false. */
static bool add_indices(struct analysis *analysis, LLVMValueRef element, struct sum *sum) {
    LLVMTargetDataRef layout = ir_layout(ir_function_of(element));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
    for (int i = 1; i < LLVMGetNumOperands(element); i++) {
        struct sum index = take_apart(analysis, LLVMGetOperand(element, i));
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            sum->constant += LLVMOffsetOfElement(layout, type, index.constant);
            type = LLVMStructGetTypeAtIndex(type, index.constant);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (!add_multiple(sum, &index, LLVMABISizeOfType(layout, type)))
            return false;
    }
    return true;
}

static uintptr_t mix(uintptr_t hash, uintptr_t part) {
    hash = (hash ^ part) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

static int pointer_operand(LLVMValueRef access) {
    return LLVMIsAStoreInst(access) ? 1 : 0;
}

static struct address *analyze_address(struct analysis *analysis, LLVMValueRef access) {
    struct address *address = allocate(1, sizeof *address);
    address->access = access;
    address->root = LLVMGetOperand(access, pointer_operand(access));
    analysis->steps = 0;
    for (struct sum longer = {0}; LLVMIsAGetElementPtrInst(address->root) && analysis->steps++ < MOST_STEPS &&
                                  add_indices(analysis, address->root, &longer);) {
        address->offset = longer;
        address->root = LLVMGetOperand(address->root, 0);
    }
    address->top_level = address->root_level = level_of(analysis, address->root);
    const struct term *first = address->offset.terms, *end = first + address->offset.count;
    for (const struct term *term = first; term < end; term++)
        address->top_level = MAX(address->top_level, term->level);
    address->row = address->family = mix((uintptr_t)address->root, address->top_level);
    for (const struct term *term = first; term < end; term++) {
        uintptr_t hash = mix(term->coefficient, 1);
        for (int i = 0; i < MOST_FACTORS; i++)
            hash = mix(hash, (uintptr_t)term->factors[i]);
        address->row += hash;
        address->family += term->level == address->top_level ? hash : 0;
    }
    return address;
}

static LLVMValueRef build_sum(LLVMBuilderRef builder, const struct sum *sum, unsigned scale) {
    LLVMValueRef total = NULL;
    for (unsigned i = 0; i < sum->count; i++) {
        LLVMValueRef product = ir_word((int32_t)sum->terms[i].coefficient >> scale);
        for (int j = MOST_FACTORS; j--;) {
            LLVMValueRef factor =
                sum->terms[i].factors[j] ? to_word(builder, sum->terms[i].factors[j], true) : NULL;
            if (factor)
                product = product == ir_word(1) ? factor : LLVMBuildMul(builder, factor, product, "");
        }
        total = total ? LLVMBuildAdd(builder, total, product, "") : product;
    }
    LLVMValueRef constant = ir_word((int32_t)sum->constant >> scale);
    return !total ? constant : sum->constant ? LLVMBuildAdd(builder, total, constant, "") : total;
}

static unsigned common_zeros(const struct sum *sum) {
    uint32_t bits = sum->constant | 1u << 31;
    for (unsigned i = 0; i < sum->count; i++)
        bits |= sum->terms[i].coefficient;
    return __builtin_ctz(bits);
}

static LLVMValueRef advance(LLVMBuilderRef builder, LLVMValueRef pointer, const struct sum *sum,
                            unsigned scale) {
    if (!sum->count && !sum->constant)
        return pointer;
    scale = MIN(scale, MOST_SCALE);
    LLVMValueRef index = build_sum(builder, sum, scale);
    return LLVMBuildGEP2(builder, LLVMArrayType(LLVMInt8Type(), 1u << scale), pointer, &index, 1, "");
}

/* Adds the terms level by level. Those of the last are an access's index, if `as_index`. Otherwise products
   have no scale, which makes each a multiply-add. */
static LLVMValueRef advance_by_levels(LLVMBuilderRef builder, const struct address *address,
                                      const struct sum *sum, bool as_index) {
    LLVMValueRef pointer = address->root;
    pointer = advance(builder, pointer, &(struct sum){.constant = sum->constant}, 0);
    for (unsigned level = 0; level <= address->top_level; level++) {
        struct sum part = {0};
        bool all_products = true;
        for (unsigned i = 0; i < sum->count; i++) {
            if (MIN(sum->terms[i].level, address->top_level) != level)
                continue;
            add_term(&part, sum->terms[i]);
            all_products &= sum->terms[i].factors[1] != NULL;
        }
        bool is_scaled = !all_products || (as_index && level == address->top_level);
        pointer = advance(builder, pointer, &part, is_scaled ? common_zeros(&part) : 0);
    }
    return pointer;
}

/* The addresses that differ only in terms which vary less than the others. */
struct family {
    struct sum origin; /* the part of the first member's offset that all can start from */
    unsigned members;
    LLVMBasicBlockRef block; /* NULL if they are in several */
};

/* The earliest place for a pointer that several blocks may share: the end of the block that has its last
   ingredient. If that is in a loop that the access is not in, it is the access itself. */
static LLVMValueRef shared_place(const struct flow *flow, const struct address *address,
                                 const struct sum *sum) {
    size_t latest = 1;
    for (unsigned i = 0; i <= sum->count * MOST_FACTORS; i++) {
        LLVMValueRef part =
            i ? sum->terms[(i - 1) / MOST_FACTORS].factors[(i - 1) % MOST_FACTORS] : address->root;
        if (part && LLVMIsAInstruction(part))
            latest = MAX(latest, map_get(&flow->positions, LLVMGetInstructionParent(part)));
    }
    LLVMBasicBlockRef block = flow->order.items[latest - 1], own = LLVMGetInstructionParent(address->access);
    bool stays = block == own;
    EACH (struct loop, loop, flow->loops)
        stays |= loop_contains(flow, loop, block) && !loop_contains(flow, loop, own);
    return stays ? address->access : LLVMGetBasicBlockTerminator(block);
}

/* Each member of a large family starts from one pointer. It adds a constant, or an index for the rest of its
   offset; or a new pointer for that, if its row has enough members to pay for that. */
static LLVMValueRef build_address(const struct flow *flow, const struct address *address,
                                  struct family *family, size_t row_members) {
    bool root_varies_most = address->root_level == address->top_level;
    struct sum shared = {.constant = root_varies_most ? 0 : family->origin.constant}, own = address->offset;
    for (unsigned i = 0; i < family->origin.count; i++)
        if (!root_varies_most || family->origin.terms[i].level == address->top_level)
            add_term(&shared, family->origin.terms[i]);
    if ((family->members <= MOST_SEPARATE && !root_varies_most) || !add_multiple(&own, &shared, -1))
        return advance_by_levels(ir_before(address->access), address, &address->offset, true);

    uint32_t constant = own.constant;
    own.constant = own.count && row_members <= MOST_SEPARATE ? constant : (constant + 2048) & ~4095u;
    LLVMValueRef place = family->block ? address->access : shared_place(flow, address, &shared);
    LLVMValueRef pointer = advance_by_levels(ir_before(place), address, &shared, false);
    LLVMBuilderRef builder = ir_before(address->access);
    /* The multiples of a stride then need a register only for each odd one. */
    pointer = advance(builder, pointer, &own, MAX(common_zeros(&own), 2) - 2);
    return advance(builder, pointer, &(struct sum){.constant = constant - own.constant}, 0);
}

static bool has_factor(const struct sum *sum, LLVMValueRef factor) {
    for (unsigned i = 0; i < sum->count * MOST_FACTORS; i++)
        if (sum->terms[i / MOST_FACTORS].factors[i % MOST_FACTORS] == factor)
            return true;
    return !factor;
}

/* A term stays in the origin if each member has its factors, which are then known to be at hand. */
static void join_family(struct family *family, const struct address *address) {
    const struct sum *before = family->members ? &family->origin : &address->offset;
    struct sum origin = {.constant = before->constant == address->offset.constant ? before->constant : 0};
    for (unsigned i = 0; i < before->count; i++) {
        bool stays = true;
        for (int j = 0; j < MOST_FACTORS; j++)
            stays &= has_factor(&address->offset, before->terms[i].factors[j]);
        if (stays)
            add_term(&origin, before->terms[i]);
    }
    LLVMBasicBlockRef block = LLVMGetInstructionParent(address->access);
    family->block = !family->members || family->block == block ? block : NULL;
    family->origin = origin;
    family->members++;
}

/* An unrolled loop adds a counter's step once for each copy. */
static void gather_steps(struct analysis *analysis, LLVMValueRef update) {
    analysis->steps = 0;
    struct sum sum = take_apart(analysis, update), step = {.constant = sum.constant};
    LLVMValueRef counter = NULL;
    for (const struct term *term = sum.terms; term < sum.terms + sum.count; term++) {
        if (term->level < level_of(analysis, update))
            add_term(&step, *term);
        else if (counter || term->coefficient != 1 || term->factors[1] || !LLVMIsAPHINode(term->factors[0]))
            return;
        else
            counter = term->factors[0];
    }
    LLVMBuilderRef builder = ir_before(update);
    if (counter && ir_is_integer(counter, 32))
        LLVMReplaceAllUsesWith(update, LLVMBuildAdd(builder, counter, build_sum(builder, &step, 0), ""));
}

static void enter_block(struct analysis *analysis, LLVMBasicBlockRef block) {
    analysis->enclosing.count = 0;
    EACH (struct loop, loop, analysis->flow.loops)
        if (loop_contains(&analysis->flow, loop, block))
            list_add(&analysis->enclosing, loop);
}

static bool feeds_phi(LLVMValueRef value) {
    EACH_USE (use, value)
        if (LLVMIsAPHINode(LLVMGetUser(use)))
            return true;
    return false;
}

void arrange_addresses(LLVMValueRef function) {
    struct analysis analysis = {.flow = analyze_flow(function)};
    find_uniform(&analysis);
    struct list addresses = {0};
    struct map families = {0}, row_members = {0}, seen = {0};
    EACH (struct LLVMOpaqueBasicBlock, block, analysis.flow.order) {
        enter_block(&analysis, block);
        EACH_IN_BLOCK (instruction, block) {
            if (ir_accessed_type(instruction) || LLVMIsAAtomicRMWInst(instruction))
                list_add(&addresses, analyze_address(&analysis, instruction));
            else if (LLVMGetInstructionOpcode(instruction) == LLVMAdd && ir_is_integer(instruction, 32) &&
                     analysis.enclosing.count && feeds_phi(instruction))
                gather_steps(&analysis, instruction);
        }
    }
    EACH (struct address, address, addresses) {
        const void *family = (void *)(address->family | 1), *row = (void *)(address->row | 1),
                   *whole = (void *)(mix(address->row, address->offset.constant) | 1);
        if (!map_get(&families, family))
            map_set(&families, family, (size_t)allocate(1, sizeof(struct family)));
        if (map_get(&seen, whole))
            continue;
        map_set(&seen, whole, 1);
        join_family((struct family *)map_get(&families, family), address);
        map_set(&row_members, row, map_get(&row_members, row) + 1);
    }
    EACH (struct address, address, addresses)
        LLVMSetOperand(address->access, pointer_operand(address->access),
                       build_address(&analysis.flow, address,
                                     (struct family *)map_get(&families, (void *)(address->family | 1)),
                                     map_get(&row_members, (void *)(address->row | 1))));
}
