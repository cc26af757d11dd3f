/* Makes, changes and inspects machine instructions. */
#include "compiler/simt/machine/code.h"

#include "protocol/protocol.h"

const char *form_of(enum operation operation) {
    static const char *forms[OP_DELETED];
    if (!forms[OP_ADD]) {
#define OPERATION(name, kind, ...) forms[OP_##name] = format_text(__VA_ARGS__);
#include "compiler/simt/machine/operations.def"
#undef OPERATION
    }
    return forms[operation];
}

void set_operation(struct instruction *instruction, enum operation operation) {
    static const enum kind kinds[] = {
#define OPERATION(name, kind, ...) [OP_##name] = KIND_##kind,
#include "compiler/simt/machine/operations.def"
#undef OPERATION
    };
    instruction->operation = operation;
    instruction->kind = kinds[operation];
    instruction->form = form_of(operation);
    instruction->has_result = instruction->kind <= KIND_ORDERED || operation == OP_RECEIVE;
}

struct instruction *new_instruction(enum operation operation, struct block *block, const char *location) {
    struct instruction *instruction = allocate(1, sizeof *instruction);
    set_operation(instruction, operation);
    instruction->block = block;
    instruction->location = location;
    return instruction;
}

struct value *define_value(struct code *code, struct instruction *instruction, bool is_float) {
    instruction->result = allocate(1, sizeof(struct value));
    *instruction->result = (struct value){.is_float = is_float, .writes = 1, .definition = instruction};
    list_add(&code->values, instruction->result);
    return instruction->result;
}

void set_source(struct instruction *instruction, int index, struct value *value) {
    struct value *old = instruction->sources[index];
    instruction->sources[index] = value;
    if (value)
        value->reads++;
    if (!old || --old->reads || old->fixed || !old->definition || old->definition->kind > KIND_ITEM)
        return;
    old->definition->operation = OP_DELETED;
    for (int i = 0; i < MOST_SOURCES; i++)
        set_source(old->definition, i, NULL);
}

void sweep_deleted(struct code *code) {
    EACH (struct block, block, code->blocks) {
        size_t count = 0;
        EACH (struct instruction, instruction, block->instructions)
            if (instruction->operation != OP_DELETED)
                block->instructions.items[count++] = instruction;
        block->instructions.count = count;
    }
}

struct instruction *last_instruction(const struct block *block) {
    return block->instructions.count ? block->instructions.items[block->instructions.count - 1] : NULL;
}

/* Opposites are neighbours in operations.def. */
void invert_branch(struct instruction *branch) {
    assert(branch->kind == KIND_BRANCH);
    set_operation(branch, OP_BEQ + ((branch->operation - OP_BEQ) ^ 1));
}

bool holds_constant(const struct value *value, uint32_t *constant) {
    *constant = 0;
    const struct instruction *source = value ? value->definition : NULL;
    if (!source)
        return !value;
    if (source->operation != OP_LI && source->operation != OP_LUI &&
        !(source->operation == OP_ADDI && holds_constant(source->sources[0], constant)))
        return false;
    *constant += (uint32_t)source->number << (source->operation == OP_LUI ? 12 : 0);
    return true;
}
