/* Finds a kernel's memories. Each array becomes one, with its own addresses above global memory's. */
#include "compiler/hls/translate/memories.h"

#include "protocol/protocol.h"

#include <string.h>

enum {
    MOST_CONSTANT_BYTES = 1 << 20
};

struct memory_search {
    struct pipeline *pipeline;
    struct map seen;
    uint64_t next_base;
    struct location location;
};

struct memory *memory_of(const struct pipeline *pipeline, LLVMValueRef origin) {
    /* The memory of the `local` arguments follows global memory. */
    struct memory *memory = LLVMIsAArgument(origin)
                                ? pipeline->memories.items[1]
                                : (struct memory *)map_get(&pipeline->memories_by_origin, origin);
    assert(memory);
    return memory;
}

/* A gap after each keeps a pointer just past its end from belonging to the next. */
static void add_memory(struct memory_search *search, enum memory_kind kind, const char *name,
                       LLVMValueRef origin, uint64_t bytes) {
    static const uint32_t limits[] = {[MEMORY_LOCAL] = LOCAL_LIMIT,
                                      [MEMORY_PRIVATE] = WEFT_LIMIT_PRIVATE_BYTES,
                                      [MEMORY_CONSTANT] = MOST_CONSTANT_BYTES};
    if (bytes > limits[kind])
        refuse(search->location, "'%s' takes %llu bytes, and the limit is %u; pass it in a global buffer",
               name, (unsigned long long)bytes, limits[kind]);
    unsigned window_bits = bits_for(bytes > 128 ? bytes : 128) + 1;
    uint64_t window = UINT64_C(1) << window_bits, base = align_up(search->next_base, window);
    search->next_base = base + window;
    if (search->next_base > UINT32_MAX)
        refuse(search->location,
               "the kernel's arrays do not fit in 32-bit addresses; pass some in global buffers");
    struct memory *memory = allocate(1, sizeof *memory);
    *memory = (struct memory){.kind = kind,
                              .name = name,
                              .origin = origin,
                              .base = base,
                              .bytes = align_up(bytes + !bytes, 4),
                              .declared_bytes = bytes,
                              .window_bits = window_bits};
    list_add(&search->pipeline->memories, memory);
    if (origin)
        map_set(&search->pipeline->memories_by_origin, origin, (size_t)memory);
}

static uint64_t bytes_of(const struct memory_search *search, LLVMTypeRef type) {
    return LLVMABISizeOfType(ir_layout(search->pipeline->function), type);
}

static void find_variables(struct memory_search *search, LLVMValueRef value) {
    if (!LLVMIsAConstant(value) || LLVMIsAFunction(value) || map_get(&search->seen, value))
        return;
    map_set(&search->seen, value, 1);
    if (LLVMIsAGlobalVariable(value)) {
        const char *name = strrchr(ir_name(value), '.');
        add_memory(search, LLVMIsDeclaration(value) ? MEMORY_LOCAL : MEMORY_CONSTANT,
                   name ? name + 1 : ir_name(value), value, bytes_of(search, LLVMGlobalGetValueType(value)));
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        find_variables(search, LLVMGetOperand(value, i));
}

void find_memories(struct pipeline *pipeline) {
    struct memory_search search = {
        pipeline, {0}, WEFT_ADDRESS_PROGRAM, location_of_kernel(pipeline->function)};
    struct memory *global = allocate(1, sizeof *global);
    *global = (struct memory){.kind = MEMORY_GLOBAL, .name = "global memory"};
    list_add(&pipeline->memories, global);
    for (unsigned i = 0; i < pipeline->kernel->argument_count && pipeline->memories.count == 1; i++)
        if (pipeline->kernel->arguments[i].kind == WEFT_ARGUMENT_LOCAL)
            add_memory(&search, MEMORY_LOCAL, "arguments", NULL, LOCAL_LIMIT);
    EACH_INSTRUCTION (instruction, pipeline->function) {
        search.location = location_of(instruction, search.location);
        if (LLVMIsAAllocaInst(instruction))
            add_memory(&search, MEMORY_PRIVATE,
                       variable_name(instruction) ? variable_name(instruction) : "array", instruction,
                       bytes_of(&search, LLVMGetAllocatedType(instruction)) *
                           LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)));
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            find_variables(&search, LLVMGetOperand(instruction, i));
    }
}
