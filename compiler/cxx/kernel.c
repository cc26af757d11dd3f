/* Makes the kernel that middle/program.h and middle/interface.h describe. It fetches the arguments from where
   their ports have them, calls the top function, and leaves the results in their registers. */
#include "compiler/cxx/outline.h"
#include "compiler/cxx/ports.h"
#include "compiler/middle/streams.h"

#include <string.h>

struct caller {
    struct design *design;
    struct bindings bindings;
    LLVMValueRef function;
    LLVMValueRef start, end; /* the first instruction of what each call runs, and the return */
    struct list operands;
};

static LLVMValueRef word_in(LLVMBuilderRef builder, LLVMValueRef copy, uint32_t word) {
    return ir_byte_offset(builder, copy, ir_word(4 * word));
}

static LLVMValueRef fetch_argument(const struct caller *caller, unsigned index,
                                   const struct binding *binding) {
    const struct parameter *parameter = binding->parameter;
    LLVMValueRef copy = add_copy(caller->function, parameter->name, parameter->bytes);
    bool is_result = binding->output == binding->input;
    LLVMBuilderRef builder = ir_before(is_result ? caller->start : caller->end);
    for (uint32_t i = 0; i < words_in(parameter->bytes); i++) {
        LLVMValueRef word = is_result ? read_kept(builder, binding->output + 4 * i, ir_word(0))
                                      : read_argument_word(builder, index, i);
        /* While a kernel runs by itself, the host may write its arguments at any time. */
        if (!is_result && strcmp(caller->bindings.protocol, PROTOCOL_NONE) != 0)
            ir_mark_pure(word);
        LLVMBuildStore(builder, word, word_in(builder, copy, i));
    }
    return copy;
}

/* The word after a result says that it is valid. */
static void leave_result(const struct caller *caller, LLVMValueRef copy, uint32_t bytes, uint32_t offset) {
    LLVMBuilderRef builder = ir_before(caller->end);
    for (uint32_t i = 0; i < words_in(bytes); i++) {
        uint32_t bits = bytes - 4 * i < 4 ? 8 * (bytes - 4 * i) : 32;
        LLVMValueRef word = LLVMBuildLoad2(builder, LLVMIntType(bits), word_in(builder, copy, i), "");
        write_kept(builder, offset + 4 * i, ir_word(0), LLVMBuildZExt(builder, word, LLVMInt32Type(), ""));
    }
    write_kept(builder, offset + 4 * words_in(bytes), ir_word(0), ir_word(1));
}

static void pass_copy(struct caller *caller, const struct parameter *parameter, LLVMValueRef copy) {
    for (int i = 0; i < 2 && parameter->parts[i]; i++) {
        LLVMBuilderRef builder = ir_before(caller->end);
        LLVMTypeRef type = LLVMTypeOf(parameter->parts[i]);
        list_add(&caller->operands, type == ir_pointer_type()
                                        ? copy
                                        : LLVMBuildLoad2(builder, type, word_in(builder, copy, 2 * i), ""));
    }
}

static void pass_stream(struct caller *caller, unsigned index, const struct parameter *parameter) {
    const struct design *design = caller->design;
    const char *format = (const char *)map_get(&design->formats, parameter->parts[0]);
    LLVMValueRef stream =
        LLVMAddGlobal(design->module, LLVMInt8Type(), format_text(STREAM_PREFIX "%s", parameter->name));
    struct uses uses = uses_of(parameter->parts[0]);
    if (!parameter->is_stream && (uses.reads || uses.writes)) {
        convert_array_port(design->module, parameter, stream);
        format = format_text("0 %u", 8 * parameter->bytes);
    } else if (uses.is_indexed) {
        fail("%s:%u: '%s' is an array of streams, and each port must be a parameter of its own",
             design->top.file, design->top.line, parameter->name);
    }
    if (!format)
        fail("%s:%u: the kernel neither reads nor writes the stream '%s', so its port has no direction",
             design->top.file, design->top.line, parameter->name);
    ir_set_text(caller->function, index + 1, PORT_STREAM, format);
    list_add(&caller->operands, stream);
}

static void call_top(struct caller *caller) {
    const struct bindings *bindings = &caller->bindings;
    LLVMValueRef *copies = allocate(bindings->arguments.count + 1, sizeof(LLVMValueRef));
    for (unsigned i = 0; i < bindings->arguments.count; i++) {
        const struct binding *binding = &bindings->arguments.items[i];
        if (binding->kind == BOUND_TO_MASTER)
            list_add(&caller->operands, LLVMGetParam(caller->function, i));
        else if (binding->kind == BOUND_TO_STREAM)
            pass_stream(caller, i, binding->parameter);
        else
            pass_copy(caller, binding->parameter, copies[i] = fetch_argument(caller, i, binding));
    }
    LLVMValueRef top = caller->design->top.function;
    LLVMValueRef call = LLVMBuildCall2(ir_before(caller->end), LLVMGlobalGetValueType(top), top,
                                       (LLVMValueRef *)caller->operands.items, caller->operands.count, "");
    for (unsigned i = 0; i < bindings->arguments.count; i++)
        if (bindings->arguments.items[i].output)
            leave_result(caller, copies[i], bindings->arguments.items[i].parameter->bytes,
                         bindings->arguments.items[i].output);
    if (bindings->returned) {
        uint32_t bytes = LLVMStoreSizeOfType(ir_layout(top), LLVMTypeOf(call));
        LLVMValueRef copy = add_copy(caller->function, "returned", bytes);
        LLVMBuildStore(ir_before(caller->end), call, copy);
        leave_result(caller, copy, bytes, bindings->returned);
    }
}

static void construct_once(const struct caller *caller, LLVMValueRef constructors) {
    LLVMValueRef flag = LLVMAddGlobal(caller->design->module, LLVMInt8Type(), "constructed");
    LLVMSetInitializer(flag, LLVMConstNull(LLVMInt8Type()));
    LLVMSetLinkage(flag, LLVMInternalLinkage);
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(constructors), test = LLVMInsertBasicBlock(body, ""),
                      skip = LLVMAppendBasicBlock(constructors, "");
    LLVMBuilderRef builder = ir_at_end(test);
    LLVMValueRef is_done = LLVMBuildIsNotNull(builder, LLVMBuildLoad2(builder, LLVMInt8Type(), flag, ""), "");
    LLVMBuildStore(builder, LLVMConstInt(LLVMInt8Type(), 1, false), flag);
    LLVMBuildCondBr(builder, is_done, skip, body);
    LLVMBuildRetVoid(ir_at_end(skip));
    LLVMBuildCall2(ir_before(caller->start), LLVMGlobalGetValueType(constructors), constructors, NULL, 0, "");
}

static void describe_arguments(const struct caller *caller) {
    static const char *const kinds[] = {"addr_space", "access_qual", "type",
                                        "base_type",  "type_qual",   "name"};
    for (size_t kind = 0; kind < WEFT_COUNT(kinds); kind++) {
        struct list nodes = {0};
        WEFT_EACH (binding, caller->bindings.arguments) {
            const struct parameter *parameter = binding->parameter;
            const char *texts[] = {"", "none", parameter->type, parameter->type, "", parameter->name};
            list_add(&nodes, LLVMValueAsMetadata(kind ? LLVMMDString(texts[kind], strlen(texts[kind]))
                                                      : ir_word(binding->kind == BOUND_TO_MASTER)));
        }
        LLVMGlobalSetMetadata(
            caller->function, ir_metadata_kind(format_text("kernel_arg_%s", kinds[kind])),
            LLVMMDNodeInContext2(LLVMGetGlobalContext(), (LLVMMetadataRef *)nodes.items, nodes.count));
    }
}

/* A parameter for registers only gives their size, and one for a stream only its place among the others. */
static LLVMValueRef declare_kernel(const struct design *design, const struct bindings *bindings) {
    struct list types = {0};
    WEFT_EACH (binding, bindings->arguments)
        list_add(&types, binding->kind == BOUND_TO_STREAM ? LLVMInt32Type() : ir_pointer_type());
    LLVMValueRef kernel =
        LLVMAddFunction(design->module, design->top.name,
                        LLVMFunctionType(LLVMVoidType(), (LLVMTypeRef *)types.items, types.count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    ir_set_text(kernel, FUNCTION_ITSELF, KERNEL_PROTOCOL, bindings->protocol);
    ir_set_text(kernel, FUNCTION_ITSELF, KERNEL_CONTROL, bindings->control);
    ir_set_text(kernel, FUNCTION_ITSELF, PORT_OFFSET, format_text("%u", bindings->end));
    if (design->settings->mailbox)
        ir_set_text(kernel, FUNCTION_ITSELF, KERNEL_MAILBOX, design->settings->mailbox);
    if (design->settings->counts_runs)
        ir_add_attribute(kernel, FUNCTION_ITSELF, KERNEL_COUNTER);
    for (unsigned i = 0; i < types.count; i++) {
        const struct binding *binding = &bindings->arguments.items[i];
        ir_set_text(kernel, i + 1, PORT_OFFSET, format_text("%u", binding->input));
        if (binding->master)
            ir_set_text(kernel, i + 1, MARK_MASTER, binding->master);
        else if (binding->kind == BOUND_TO_REGISTERS)
            ir_put_attribute(
                kernel, i + 1,
                LLVMCreateTypeAttribute(LLVMGetGlobalContext(),
                                        LLVMGetEnumAttributeKindForName("byval", strlen("byval")),
                                        LLVMArrayType(LLVMInt8Type(), binding->parameter->bytes)));
    }
    return kernel;
}

static void run_by_itself(const struct caller *caller) {
    struct design *design = caller->design;
    if (repeat_processes(design->top.function))
        return;
    struct list branches = {0}, properties = {0};
    list_add(&branches, repeat_forever(caller->start));
    if (design->top_interval)
        list_add(&properties, add_hint(design->module, NULL, design->top_interval));
    set_loop_properties(&branches, &properties);
}

LLVMValueRef make_kernel(struct design *design, LLVMValueRef constructors) {
    struct caller caller = {.design = design, .bindings = bind_ports(design)};
    caller.function = declare_kernel(design, &caller.bindings);
    describe_arguments(&caller);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlock(caller.function, ""),
                      body = LLVMAppendBasicBlock(caller.function, "");
    caller.start = LLVMBuildBr(ir_at_end(entry), body);
    caller.end = LLVMBuildRetVoid(ir_at_end(body));
    if (constructors)
        construct_once(&caller, constructors);
    call_top(&caller);
    if (!strcmp(caller.bindings.protocol, PROTOCOL_NONE))
        run_by_itself(&caller);
    return caller.function;
}
