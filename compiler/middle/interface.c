/* Reads a kernel's interface from its attributes, and builds the calls that reach its registers. */
#include "compiler/middle/interface.h"

#include <stdlib.h>
#include <string.h>

static const struct port_format *read_format(char *text) {
    struct port_format *format = text ? allocate(1, sizeof *format) : NULL;
    for (int i = 0; format && i < PORT_SIGNALS; i++) {
        format->signals[i].lowest = strtoul(text, &text, 10);
        format->signals[i].width = strtoul(text, &text, 10);
    }
    return format;
}

static unsigned offset_at(LLVMValueRef kernel, LLVMAttributeIndex index) {
    return strtoul(ir_text(kernel, index, PORT_OFFSET), NULL, 10);
}

const struct interface *interface_of(LLVMValueRef kernel) {
    if (!ir_attribute(kernel, FUNCTION_ITSELF, KERNEL_PROTOCOL))
        return NULL;
    struct interface *interface = allocate(1, sizeof *interface);
    const char *mailbox = ir_text(kernel, FUNCTION_ITSELF, KERNEL_MAILBOX);
    *interface =
        (struct interface){.protocol = ir_text(kernel, FUNCTION_ITSELF, KERNEL_PROTOCOL),
                           .control = ir_text(kernel, FUNCTION_ITSELF, KERNEL_CONTROL),
                           .end = offset_at(kernel, FUNCTION_ITSELF),
                           .arguments = allocate(LLVMCountParams(kernel) + 1, sizeof *interface->arguments),
                           .mailbox = mailbox,
                           .mails_inputs = mailbox && strcmp(mailbox, "output") != 0,
                           .mails_outputs = mailbox && strcmp(mailbox, "input") != 0,
                           .counts_runs = ir_attribute(kernel, FUNCTION_ITSELF, KERNEL_COUNTER)};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        interface->arguments[i] = (struct argument_port){offset_at(kernel, i + 1),
                                                         read_format(ir_text(kernel, i + 1, PORT_STREAM))};
    return interface;
}

bool has_interfaces(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        if (ir_attribute(function, FUNCTION_ITSELF, KERNEL_PROTOCOL))
            return true;
    return false;
}

LLVMValueRef read_argument_word(LLVMBuilderRef builder, unsigned argument, unsigned word) {
    return ir_call(builder, ARGUMENT_WORD, LLVMInt32Type(),
                   (LLVMValueRef[]){ir_word(argument), ir_word(word)}, 2);
}

LLVMValueRef read_kept(LLVMBuilderRef builder, uint32_t id, LLVMValueRef first_value) {
    return ir_call(builder, KEPT_READ, LLVMInt32Type(), (LLVMValueRef[]){ir_word(id), first_value}, 2);
}

void write_kept(LLVMBuilderRef builder, uint32_t id, LLVMValueRef first_value, LLVMValueRef value) {
    LLVMValueRef call =
        ir_call(builder, KEPT_WRITE, LLVMVoidType(), (LLVMValueRef[]){ir_word(id), first_value, value}, 3);
    ir_add_attribute(LLVMGetCalledValue(call), FUNCTION_ITSELF, "noduplicate");
}
