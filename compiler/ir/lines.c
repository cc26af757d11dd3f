/* The optimiser takes the source line from an access that it hoists or merges, but a fault must name one. */
#include "compiler/ir/lines.h"

#include <llvm-c/DebugInfo.h>

enum {
    MOST_DISTANCE = 4
};

static bool has_line(LLVMValueRef value) {
    return LLVMIsAInstruction(value) && LLVMInstructionGetDebugLoc(value) &&
           LLVMDILocationGetLine(LLVMInstructionGetDebugLoc(value));
}

/* Both return an instruction with a line that is exactly `distance` uses away, or NULL. */
static LLVMValueRef later_user(LLVMValueRef value, int distance) {
    if (!distance)
        return has_line(value) ? value : NULL;
    LLVMValueRef first = NULL;
    EACH_USE (use, value) {
        LLVMValueRef user = later_user(LLVMGetUser(use), distance - 1);
        if (user && (!first || LLVMGetDebugLocLine(user) < LLVMGetDebugLocLine(first)))
            first = user;
    }
    return first;
}

static LLVMValueRef earlier_operand(LLVMValueRef value, int distance) {
    if (!distance)
        return has_line(value) ? value : NULL;
    LLVMValueRef found = NULL;
    for (int i = 0; !found && LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++)
        found = earlier_operand(LLVMGetOperand(value, i), distance - 1);
    return found;
}

void give_accesses_lines(LLVMValueRef function) {
    EACH_INSTRUCTION (access, function) {
        for (int distance = 1; ir_accessed_type(access) && !has_line(access) && distance <= MOST_DISTANCE;
             distance++) {
            LLVMValueRef neighbour = later_user(access, distance);
            neighbour = neighbour ? neighbour : earlier_operand(access, distance);
            if (neighbour)
                LLVMInstructionSetDebugLoc(access, LLVMInstructionGetDebugLoc(neighbour));
        }
    }
}
