/* Puts a private array in registers where a hint asks for it: an access with a variable index becomes one to
   each element that it may mean, and a choice among them. */
#include "compiler/hls/prepare/passes.h"
#include "compiler/ir/aggregates.h"

enum {
    MOST_CHOICES = 8192
};

/* An access is at `fixed` plus some multiple of `step` bytes, which is at most `span` if that is known. */
struct place {
    LLVMValueRef access, offset;
    uint32_t fixed, step;
    uint64_t span;
};

typedef WEFT_VECTOR(struct place) places;

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static struct place step_through(LLVMValueRef address, struct place place) {
    LLVMTargetDataRef layout = ir_layout(ir_function_of(address));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    LLVMBuilderRef builder = ir_before(address);
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index =
                         LLVMBuildIntCast2(builder, LLVMGetOperand(address, i), LLVMInt32Type(), true, ""),
                     bytes = NULL;
        uint64_t length = UINT32_MAX;
        if (i > 1 && is_struct(type)) {
            bytes = ir_word(member_offset(layout, type, LLVMConstIntGetZExtValue(index)));
            type = member_type(type, LLVMConstIntGetZExtValue(index));
        } else {
            length = i > 1 ? member_count(type) : length;
            type = i > 1 ? LLVMGetElementType(type) : type;
            bytes = LLVMBuildMul(builder, index, ir_word(LLVMABISizeOfType(layout, type)), "");
        }
        if (LLVMIsAConstantInt(bytes)) {
            place.fixed += LLVMConstIntGetZExtValue(bytes);
        } else {
            place.step = common_divisor(LLVMABISizeOfType(layout, type), place.step);
            place.span += (length - 1) * LLVMABISizeOfType(layout, type);
        }
        place.offset = LLVMBuildAdd(builder, place.offset, bytes, "");
    }
    return place;
}

/* False if the pointer is used for anything but loads and stores. */
static bool find_places(LLVMValueRef pointer, struct place place, places *found) {
    EACH_USE (use, pointer) {
        LLVMValueRef user = place.access = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user)) {
            if (!find_places(user, step_through(user, place), found))
                return false;
        } else if (LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer)) {
            if (place.step)
                *APPEND(*found) = place;
        } else if (!starts_with(ir_callee_name(user), "llvm.lifetime.")) {
            return false;
        }
    }
    return true;
}

static void choose_among_elements(LLVMValueRef array, uint32_t bytes, const struct place *place) {
    LLVMBuilderRef builder = ir_before(place->access);
    LLVMTypeRef type = ir_accessed_type(place->access);
    bool stores = LLVMIsAStoreInst(place->access);
    uint32_t size = LLVMStoreSizeOfType(ir_layout(ir_function_of(array)), type);
    LLVMValueRef value = stores ? LLVMGetOperand(place->access, 0) : LLVMConstNull(type);
    int64_t step = place->step,
            first = place->span < bytes ? place->fixed : ((int32_t)place->fixed % step + step) % step;
    for (int64_t at = first; at + size <= bytes && (uint64_t)(at - first) <= place->span; at += step) {
        LLVMValueRef element = ir_byte_offset(builder, array, ir_word(at)),
                     old = LLVMBuildLoad2(builder, type, element, "");
        LLVMValueRef is_meant = LLVMBuildICmp(builder, LLVMIntEQ, place->offset, ir_word(at), "");
        LLVMSetAlignment(old, 1);
        if (stores)
            LLVMSetAlignment(
                LLVMBuildStore(builder, LLVMBuildSelect(builder, is_meant, value, old, ""), element), 1);
        else
            value = LLVMBuildSelect(builder, is_meant, old, value, "");
    }
    ir_replace(place->access, stores ? NULL : value);
}

/* Returns why not, or NULL. */
static const char *make_register(LLVMValueRef array) {
    uint32_t bytes = LLVMABISizeOfType(ir_layout(ir_function_of(array)), LLVMGetAllocatedType(array));
    places found = {0};
    if (!find_places(array, (struct place){.offset = ir_word(0)}, &found))
        return "its address is passed on, or is chosen as the kernel runs";
    uint64_t choices = 0;
    WEFT_EACH (place, found)
        choices += (place->span < bytes ? place->span : bytes) / place->step + 1;
    if (choices > MOST_CHOICES)
        return format_text("its variable indices would need over %d multiplexers", MOST_CHOICES);
    WEFT_EACH (place, found)
        choose_among_elements(array, bytes, place);
    return NULL;
}

void make_registers(struct pipeline *pipeline, LLVMValueRef function) {
    struct list arrays = {0};
    EACH_IN_BLOCK (array, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(array))
            list_add(&arrays, array);
    EACH (void, array, arrays) {
        struct list hints = hints_of(array);
        struct hint *hint = find_hint(&hints, HINT_REGISTERS);
        const char *obstacle = hint ? make_register(array) : NULL;
        if (obstacle)
            decline(pipeline, hint, obstacle);
    }
}
