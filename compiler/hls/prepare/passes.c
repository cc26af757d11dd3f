/* What the steps of the preparation share. */
#include "compiler/hls/prepare/passes.h"

void run_passes_on_function(LLVMValueRef function, const char *passes) {
    struct map chosen = {0};
    map_set(&chosen, function, 1);
    ir_run_passes_on(LLVMGetGlobalParent(function), &chosen, format_text("function(%s)", passes));
}
