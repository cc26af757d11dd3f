/* Follows the rules of Vitis's kernel flow: a pointer is a master's, a stream is an AXI-Stream port, and all
   else is in the control port, where each value is followed by a spare word. */
#include "compiler/cxx/ports.h"

#include "formats/device_image.h"

#include <string.h>

#define REFUSE(top, format, ...) fail("%s:%u: " format, (top)->file, (top)->line, __VA_ARGS__)

enum {
    MOST_REFERENCE_BYTES = 256,
    AFTER_COUNTER = 0x18,
    AFTER_MAILBOXES = 0x20,
};

/* What the pragmas ask for one parameter. */
struct wishes {
    const struct pragma *master, *registers, *stream;
    const char *bundle;
    int64_t offset;
};

static const char *bundle_of(struct pragma *pragma, const char *fallback) {
    const char *bundle = pragma_value(pragma, "bundle");
    if (bundle && !is_plain_name(bundle))
        REFUSE(pragma, "the bundle '%s' is not a plain name", bundle);
    return bundle ? bundle : fallback;
}

static bool take_protocol(struct bindings *bindings, struct pragma *pragma) {
    static const char *const protocols[] = {PROTOCOL_HANDSHAKE, PROTOCOL_CHAIN, PROTOCOL_NONE};
    for (size_t i = 0; i < WEFT_COUNT(protocols); i++)
        if (pragma_says(pragma, "mode", protocols[i])) {
            bindings->protocol = protocols[i];
            return true;
        }
    return false;
}

/* Returns why the pragma has no effect; or NULL. */
static const char *take_request(const struct design *design, const struct port_request *request,
                                struct bindings *bindings, struct wishes *all) {
    struct pragma *pragma = request->pragma;
    const char *port = pragma_value(pragma, "port");
    struct wishes *wishes = NULL;
    for (size_t i = 0; port && i < design->top.parameters.count; i++)
        if (!strcmp(design->top.parameters.items[i].name, port))
            wishes = &all[i];
    if (take_protocol(bindings, pragma))
        return NULL;
    if (!wishes && !(port && !strcmp(port, "return")))
        return "its port is none of the top function's parameters";
    if (pragma_says(pragma, "mode", "s_axilite")) {
        const char *bundle = bundle_of(pragma, NULL);
        if (bundle && bindings->control && strcmp(bundle, bindings->control) != 0)
            return "a kernel has one control port, so this is in the bundle that was named first";
        bindings->control = bundle ? bundle : bindings->control;
        if (wishes) {
            wishes->registers = pragma;
            wishes->offset = request->offset;
        }
    } else if (wishes && pragma_says(pragma, "mode", "m_axi")) {
        wishes->master = pragma;
        wishes->bundle = bundle_of(pragma, NULL);
        pragma_says(pragma, "offset", "slave");
        pragma_value(pragma, "depth"); /* it only sizes a testbench's array */
    } else if (wishes && pragma_says(pragma, "mode", "axis")) {
        wishes->stream = pragma;
    } else {
        return "a kernel has only m_axi, s_axilite and axis ports, so the argument gets its default one";
    }
    return NULL;
}

static struct binding choose_kind(const struct design *design, const struct parameter *parameter,
                                  const struct wishes *wishes) {
    struct binding binding = {.parameter = parameter, .kind = BOUND_TO_REGISTERS};
    if (parameter->passing == BY_VALUE && (wishes->master || wishes->stream))
        REFUSE(wishes->master ? wishes->master : wishes->stream,
               "'%s' is passed by value, so it can only be in the control port", parameter->name);
    if (parameter->passing == BY_VALUE)
        return binding;
    struct uses uses = uses_of(parameter->parts[0]);
    bool is_small_reference = parameter->passing == BY_REFERENCE && parameter->bytes <= MOST_REFERENCE_BYTES;
    if (parameter->is_stream || wishes->stream) {
        binding.kind = BOUND_TO_STREAM;
    } else if (uses.moves_items) {
        REFUSE(&design->top, "'%s' holds a stream, which must be a parameter of its own", parameter->name);
    } else if (wishes->master || !(wishes->registers || is_small_reference) || uses.is_indexed ||
               !parameter->bytes) {
        binding.kind = BOUND_TO_MASTER;
        binding.master = wishes->bundle;
    }
    return binding;
}

struct span {
    uint32_t start, end;
};
typedef WEFT_VECTOR(struct span) spans;

static uint32_t first_fit(const spans *taken, uint32_t start, uint32_t bytes) {
    WEFT_EACH (span, *taken)
        if (span->start < start + bytes && start < span->end)
            return first_fit(taken, span->end, bytes);
    return start;
}

/* A result takes the room of an input as well, whether or not it is one too. */
static void place(struct bindings *bindings, struct binding *binding, const struct wishes *wishes,
                  spans *taken) {
    const struct parameter *parameter = binding->parameter;
    bool is_indirect = binding->kind == BOUND_TO_REGISTERS && parameter->passing != BY_VALUE;
    struct uses uses = is_indirect ? uses_of(parameter->parts[0]) : (struct uses){.reads = true};
    uint32_t each =
        4 * (words_in(binding->kind == BOUND_TO_MASTER ? sizeof(uint64_t) : parameter->bytes) + 1);
    uint32_t bytes = uses.writes ? 2 * each : each;
    uint32_t start =
        first_fit(taken, wishes->offset > 0 ? wishes->offset : WEFT_FIRST_ARGUMENT_OFFSET, bytes);
    if (wishes->offset > 0 && (start != wishes->offset || start % 4))
        REFUSE(wishes->registers, "the offset of '%s' is no multiple of 4, or is that of another register",
               parameter->name);
    *APPEND(*taken) = (struct span){start, start + bytes};
    binding->input = start;
    binding->output = !uses.writes ? 0 : uses.reads ? start + each : start;
    bindings->end = start + bytes > bindings->end ? start + bytes : bindings->end;
}

static void place_registers(const struct design *design, struct bindings *bindings,
                            const struct wishes *wishes) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(design->top.function));
    spans taken = {0};
    bindings->end = design->settings->mailbox       ? AFTER_MAILBOXES
                    : design->settings->counts_runs ? AFTER_COUNTER
                                                    : WEFT_FIRST_ARGUMENT_OFFSET;
    if (result != LLVMVoidType()) {
        bindings->returned = bindings->end;
        bindings->end += 4 * (words_in(LLVMStoreSizeOfType(ir_layout(design->top.function), result)) + 1);
    }
    *APPEND(taken) = (struct span){0, bindings->end};
    for (int is_free = 0; is_free < 2; is_free++)
        for (size_t i = 0; i < bindings->arguments.count; i++)
            if (bindings->arguments.items[i].kind != BOUND_TO_STREAM && (wishes[i].offset <= 0) == is_free)
                place(bindings, &bindings->arguments.items[i], &wishes[i], &taken);
    if (bindings->end > CONTROL_BYTES)
        REFUSE(&design->top,
               "the arguments take %u bytes of the control port, which has %d; pass some in a buffer",
               bindings->end, CONTROL_BYTES);
}

struct bindings bind_ports(const struct design *design) {
    const struct signature *top = &design->top;
    struct bindings bindings = {.protocol = PROTOCOL_HANDSHAKE};
    struct wishes *wishes = allocate(top->parameters.count + 1, sizeof *wishes);
    WEFT_EACH (request, design->ports) {
        const char *reason = take_request(design, request, &bindings, wishes);
        if (reason)
            ignore_pragma(design->module, request->pragma, "interface", reason);
        else
            ignore_unused_options(design->module, request->pragma);
    }
    bindings.control = bindings.control ? bindings.control : "control";
    for (size_t i = 0; i < top->parameters.count; i++) {
        struct binding binding = choose_kind(design, &top->parameters.items[i], &wishes[i]);
        if (binding.kind == BOUND_TO_MASTER && !strcmp(bindings.protocol, PROTOCOL_NONE))
            REFUSE(top, "nothing calls a kernel with ap_ctrl_none, so '%s' cannot be a buffer",
                   binding.parameter->name);
        *APPEND(bindings.arguments) = binding;
    }
    place_registers(design, &bindings, wishes);
    return bindings;
}
