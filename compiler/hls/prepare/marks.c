/* Finds the processes of a kernel by their names. */
#include "compiler/hls/prepare/marks.h"

#include <string.h>

bool starts_process(LLVMValueRef instruction) {
    return instruction && starts_with(ir_callee_name(instruction), PROCESS_PREFIX);
}

/* A number comes between the prefix and the name. */
const char *process_name(LLVMValueRef call) {
    return strchr(ir_callee_name(call) + strlen(PROCESS_PREFIX), '.') + 1;
}

struct list functions_of(LLVMValueRef kernel) {
    struct list functions = {0};
    list_add(&functions, kernel);
    for (size_t i = 0; i < functions.count; i++)
        EACH_INSTRUCTION (call, functions.items[i])
            if (starts_process(call))
                list_add(&functions, LLVMGetCalledValue(call));
    return functions;
}
