/* An item is an access for each of its words, after one whose result says whether the item moved. */
#include "compiler/hls/translate/channels.h"

#include "compiler/hls/translate/memories.h"
#include "compiler/ir/aggregates.h"
#include "compiler/middle/streams.h"

#include <string.h>

enum {
    MOST_CHOICES = 256
};

static bool sends(LLVMValueRef call) {
    return starts_with(ir_callee_name(call), STREAM_SEND);
}

static unsigned item_bytes(LLVMValueRef call) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, STREAM_BYTES));
}

static enum stream_mode mode_of(LLVMValueRef call) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, STREAM_MODE));
}

static const char *element_name(const struct translation *translation, const struct memory *channels,
                                uint32_t offset, unsigned bytes) {
    const char *name = channels->name;
    LLVMTypeRef type = LLVMIsAAllocaInst(channels->origin) ? LLVMGetAllocatedType(channels->origin)
                                                           : LLVMGlobalGetValueType(channels->origin);
    while (is_array(type) && LLVMABISizeOfType(translation->layout, type) > bytes) {
        type = member_type(type, 0);
        uint32_t stride = LLVMABISizeOfType(translation->layout, type);
        name = format_text("%s[%u]", name, offset / stride);
        offset %= stride;
    }
    return offset ? format_text("%s+%u", name, offset) : name;
}

/* From one stream of a variable to the next. */
static unsigned stride_in(const struct memory *channels, LLVMValueRef call) {
    return channels->kind == MEMORY_CHANNELS ? item_bytes(call) : 1;
}

static struct memory *stream_end(const struct translation *translation, const struct memory *channels,
                                 uint32_t offset, LLVMValueRef call) {
    struct pipeline *pipeline = translation->pipeline;
    enum memory_kind kind = sends(call) ? MEMORY_SENDER : MEMORY_RECEIVER;
    EACH (struct memory, end, pipeline->streams)
        if (end->kind == kind && end->base == channels->base + offset)
            return end;
    struct memory *end = allocate(1, sizeof *end);
    *end = (struct memory){.kind = kind,
                           .name = element_name(translation, channels, offset, stride_in(channels, call)),
                           .origin = channels->origin,
                           .base = channels->base + offset,
                           .bytes = align_up(item_bytes(call), 4),
                           .used = true,
                           .groups = 1,
                           .index = pipeline->streams.count,
                           .owner = pipeline};
    list_add(&pipeline->streams, end);
    return end;
}

/* Only such an item can wait at the loop's head, where it does not hold up the decision to go on. */
static bool starts_iteration(const struct translation *translation, LLVMValueRef call,
                             const struct node *wanted) {
    const struct pipeline_loop *loop = cursor.hyperblock->loop;
    if (sends(call) || mode_of(call) == STREAM_PEEKS || !map_get(&translation->head_reads, call) ||
        wanted != loop->active)
        return false;
    assert(cursor.hyperblock == loop->first);
    return true;
}

static struct node *take_at_head(struct memory *end, bool waits) {
    struct pipeline_loop *loop = cursor.hyperblock->loop;
    struct head *head = allocate(1, sizeof *head);
    *head = (struct head){end, waits, cursor.location};
    list_add(&loop->heads, head);
    const char *port = stream_port(end);
    return join(resize(make(OP_INPUT, 1, format_text("%s_tvalid", port), NULL, NULL, NULL), 32, false),
                make(OP_INPUT, 8 * end->bytes, format_text("%s_tdata", port), NULL, NULL, NULL));
}

static struct node *move_through(struct translation *translation, LLVMValueRef call, struct memory *end,
                                 struct node *wanted) {
    unsigned words = end->bytes / 4;
    if (starts_iteration(translation, call, wanted))
        return take_at_head(end, mode_of(call) == STREAM_WAITS);
    translation->head_reads = (struct map){0};
    struct node **data = allocate(words, sizeof(struct node *));
    for (unsigned i = 0; sends(call) && i < words; i++)
        data[i] = value_of(translation, LLVMGetOperand(call, STREAM_FIRST_WORD + i));
    struct node model = {.op = OP_LOAD,
                         .width = 32,
                         .operands = {wanted, constant(32, 0)},
                         .access = {.memory = end,
                                    .bytes = 4,
                                    .mode = mode_of(call),
                                    .item = allocate(1, sizeof(struct list)),
                                    .epoch = translation->fences}};
    struct node *moved = append(model), *item = NULL;
    list_add(model.access.item, moved);
    model.op = sends(call) ? OP_STORE : OP_LOAD;
    for (unsigned i = 0; i < words; i++) {
        model.operands[DATA] = data[i];
        model.access.slot = i + 1;
        list_add(model.access.item, append(model));
    }
    for (unsigned i = 0; !sends(call) && i < words; i++)
        item = join(model.access.item->items[i + 1], item);
    return join(moved, item);
}

/* Where the index is known only as the kernel runs, it has an end of each stream that may be meant. */
struct node *move_item(struct translation *translation, LLVMValueRef call) {
    LLVMValueRef pointer = LLVMGetOperand(call, STREAM_VARIABLE);
    struct node *address = value_of(translation, pointer), *result = NULL;
    struct targets targets = targets_of(translation->pipeline, pointer);
    EACH (struct memory, channels, targets.memories) {
        bool has_streams =
            channels->kind == MEMORY_CHANNELS || (translation->pipeline->interface && channels->origin);
        if (has_streams && channels->kind != MEMORY_CHANNELS && address->op != OP_CONSTANT &&
            (targets.unknown || channels->declared_bytes > MOST_CHOICES))
            refuse(cursor.location, "which stream this means is known only as the kernel runs");
        for (uint32_t offset = 0; has_streams && offset < channels->declared_bytes;
             offset += stride_in(channels, call)) {
            struct node *chosen = binary(OP_EQUAL, address, like(address, channels->base + offset));
            if (is_constant(chosen, 0))
                continue;
            struct node *value =
                move_through(translation, call, stream_end(translation, channels, offset, call),
                             binary(OP_AND, translation->predicate, chosen));
            result = result ? choose(chosen, value, result) : value;
        }
    }
    if (!result)
        refuse(cursor.location, "this names no channel, or its index is past the end of the array of them");
    return result;
}
