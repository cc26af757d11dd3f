/* Turns the pragmas' marks into hints, while each function still has the loops and variables of its source.
 */
#include "compiler/cxx/passes.h"
#include "compiler/ir/aggregates.h"

#include <string.h>

/* The marks of hls_stream.h: (stream, depth), and the stream with the numbers of PORT_STREAM. */
#define DEPTH_MARK "__weft_declare_depth"
#define FORMAT_MARK "__weft_declare_format"

struct mark {
    struct design *design;
    struct pragma *pragma;
    LLVMValueRef call, variable;
    int64_t numbers[PRAGMA_NUMBERS];
    const struct flow *flow;
    const struct loop *loop; /* the innermost around it; or NULL */
};

void ignore_pragma(LLVMModuleRef module, const struct pragma *pragma, const char *spelling,
                   const char *reason) {
    static void *noted;
    spelling = format_text("#pragma HLS %s", spelling);
    add_hint(module, NULL, &(struct hint){HINT_IGNORED, spelling, reason, pragma->file, pragma->line, {0}});
    if (add_name(&noted, format_text("%s %s", spelling, reason)))
        note("%s:%u: %s has no effect: %s", pragma->file, pragma->line, spelling, reason);
}

void ignore_unused_options(LLVMModuleRef module, const struct pragma *pragma) {
    const char *spelling = pragma->name;
    WEFT_EACH (option, pragma->options)
        if (!option->is_used)
            spelling = format_text("%s %s", spelling, option->key);
    if (spelling != pragma->name)
        ignore_pragma(module, pragma, spelling,
                      "Weft has no such option, and follows the rest of the pragma");
}

static void ignore(const struct mark *mark, const char *reason) {
    WEFT_EACH (option, mark->pragma->options)
        option->is_used = true;
    ignore_pragma(mark->design->module, mark->pragma, mark->pragma->name, reason);
}

static struct hint hint_for(const struct mark *mark, enum hint_kind kind) {
    const struct pragma *pragma = mark->pragma;
    return (struct hint){kind,         format_text("#pragma HLS %s", pragma->name),  "", pragma->file,
                         pragma->line, {mark->numbers[0] > 0 ? mark->numbers[0] : 0}};
}

static void add_to_loop(const struct mark *mark, const struct hint *hint) {
    add_loop_property(mark->flow, mark->loop, add_hint(mark->design->module, NULL, hint));
}

static void report(const struct mark *mark, const char *effect) {
    if (!*ir_file_of(mark->call))
        return; /* it is a library's */
    struct hint hint = hint_for(mark, HINT_FOLLOWED);
    hint.word = effect;
    add_hint(mark->design->module, NULL, &hint);
}

static void unroll(const struct mark *mark) {
    struct hint hint = hint_for(mark, HINT_UNROLL);
    uint32_t factor = pragma_says(mark->pragma, "off", "off") ? 1 : hint.values[0];
    if (!mark->loop) {
        ignore(mark, "it stands in no loop");
        return;
    }
    ask_to_unroll(mark->flow, mark->loop, factor);
    if (factor)
        report(mark, format_text("the factor is %u", factor));
    else
        add_to_loop(mark, &hint);
}

/* The loops of the functions that are called there too. `outer` is NULL for the whole function. */
static void unroll_within(const struct flow *flow, const struct loop *outer, struct map *done) {
    size_t first = outer ? outer->first : 0, end = outer ? first + outer->count : flow->order.count;
    EACH (struct loop, loop, flow->loops)
        if (loop->first > first && loop->first < end && !mentions_unrolling(flow, loop))
            ask_to_unroll(flow, loop, 0);
    for (size_t i = first; i < end; i++)
        EACH_IN_BLOCK (call, flow->order.items[i]) {
            LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
            if (!callee || LLVMIsDeclaration(callee) || map_get(done, callee))
                continue;
            map_set(done, callee, 1);
            struct flow inner = analyze_flow(callee);
            unroll_within(&inner, NULL, done);
        }
}

/* A function is inlined, so it overlaps its calls wherever the loop around them is pipelined. */
static void pipeline(const struct mark *mark) {
    bool is_off = pragma_says(mark->pragma, "off", "off");
    struct hint hint = hint_for(mark, is_off ? HINT_SEQUENTIAL : HINT_INTERVAL);
    if (!is_off)
        unroll_within(mark->flow, mark->loop, &(struct map){0});
    if (mark->loop)
        add_to_loop(mark, &hint);
    else if (is_off)
        ignore(mark, "a function's loops are pipelined one by one, unless each says otherwise");
    else
        report(mark, "the function's loops are unrolled, and its calls overlap in any pipelined loop");
    if (!mark->loop && ir_function_of(mark->call) == mark->design->top.function)
        mark->design->top_interval = memcpy(allocate(1, sizeof hint), &hint, sizeof hint);
}

/* The pragma may name a member. A class such as std::array stands for the array that it starts with. */
static LLVMTypeRef array_type(LLVMValueRef variable, LLVMValueRef origin) {
    LLVMTypeRef type =
        LLVMIsAAllocaInst(origin) ? LLVMGetAllocatedType(origin) : LLVMGlobalGetValueType(origin);
    if (LLVMIsAGetElementPtrInst(variable) && LLVMGetNumOperands(variable) == 3) {
        LLVMTypeRef outer = LLVMGetGEPSourceElementType(variable);
        type =
            member_type(outer, is_array(outer) ? 0 : LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 2)));
    }
    while (is_struct(type) && member_count(type))
        type = member_type(type, 0);
    return type;
}

static void partition(const struct mark *mark) {
    bool is_block = pragma_says(mark->pragma, "type", "block");
    bool is_complete = pragma_says(mark->pragma, "type", "complete") ||
                       !(is_block || pragma_says(mark->pragma, "type", "cyclic"));
    struct list origins = origins_of(mark->variable);
    if (pragma_says(mark->pragma, "off", "off"))
        return;
    if (!origins.count)
        ignore(mark, "it names no array of the kernel's own");
    EACH (void, origin, origins) {
        if (LLVMIsAArgument(origin)) {
            ignore(mark, "the array is an argument, which has one port");
            continue;
        }
        if (uses_of(origin).moves_items && !uses_of(origin).reads)
            continue; /* each stream of an array is a queue of its own anyway */
        struct hint hint = hint_for(mark, HINT_BANKS);
        partition_array(&hint, LLVMGetModuleDataLayout(mark->design->module),
                        array_type(mark->variable, origin),
                        (struct partition){.factor = is_complete ? UINT32_MAX : hint.values[0],
                                           .dimension = mark->numbers[1] < 0 ? 1 : mark->numbers[1],
                                           .is_block = is_block});
        add_hint(mark->design->module, origin, &hint);
    }
}

static void set_depth(const struct mark *mark) {
    struct list origins = origins_of(mark->variable);
    struct hint hint = hint_for(mark, HINT_DEPTH);
    pragma_value(mark->pragma, "dim");
    pragma_says(mark->pragma, "type", "fifo");
    if (!origins.count)
        ignore(mark, "it names no stream that can be traced to its declaration");
    EACH (void, origin, origins) {
        if (LLVMIsAArgument(origin))
            ignore(mark, "the link gives the queue between two kernels its depth");
        else if (uses_of(origin).writes && !uses_of(origin).moves_items)
            ignore(mark, "an array stays a RAM, in which one process can follow another");
        else
            add_hint(mark->design->module, origin, &hint);
    }
}

static void deny_dependence(const struct mark *mark) {
    static const char *const directions[] = {
        [HAZARD_RAW] = "raw", [HAZARD_WAR] = "war", [HAZARD_WAW] = "waw"};
    struct pragma *pragma = mark->pragma;
    struct hint hint = hint_for(mark, HINT_INDEPENDENT);
    bool is_true = pragma_says(pragma, "dependent", "true"),
         is_false = pragma_says(pragma, "dependent", "false");
    hint.values[0] = is_false ? 0 : hint.values[0];
    pragma_says(pragma, "type", "inter");
    pragma_says(pragma, "class", "array");
    pragma_says(pragma, "class", "pointer");
    for (unsigned i = 0; i < WEFT_COUNT(directions); i++)
        hint.values[1] |= (unsigned)pragma_says(pragma, "direction", directions[i]) << i;
    struct list origins = origins_of(mark->variable);
    if (pragma_says(pragma, "type", "intra"))
        ignore(mark, "accesses keep their order within an iteration");
    else if (is_true && !hint.values[0])
        ignore(mark, "a dependence is assumed wherever there may be one");
    else if (!mark->loop)
        ignore(mark, "it stands in no loop");
    else if (LLVMIsNull(mark->variable))
        add_to_loop(mark, &hint);
    else if (!origins.count)
        ignore(mark, "its variable cannot be traced to a declaration");
    else
        EACH (void, origin, origins) {
            hint.word = source_name(ir_name(origin));
            if (!LLVMIsAGlobalVariable(origin))
                hint.word = format_text("%.*s", (int)strcspn(ir_name(origin), "."), ir_name(origin));
            add_to_loop(mark, &hint);
        }
}

static void follow_inline(const struct mark *mark) {
    LLVMValueRef function = ir_function_of(mark->call);
    pragma_says(mark->pragma, "recursive", "recursive");
    if (pragma_says(mark->pragma, "off", "off")) {
        ir_add_attribute(function, FUNCTION_ITSELF, MARK_CIRCUIT);
        report(mark, "its calls can share one circuit, if it is a large function of numbers without a loop");
    } else {
        map_set(&mark->design->is_inline, function, 1);
        report(mark, "each call has a copy of the function");
    }
}

static void follow(const struct mark *mark) {
    struct design *design = mark->design;
    struct hint dataflow = hint_for(mark, HINT_DATAFLOW);
    switch (mark->pragma->kind) {
    case PRAGMA_INTERFACE:
        if (ir_function_of(mark->call) == design->top.function)
            *APPEND(design->ports) = (struct port_request){mark->pragma, mark->numbers[0]};
        else
            ignore(mark, "it is not in the top function");
        return;
    case PRAGMA_DATAFLOW:
        add_hint(design->module, NULL, &dataflow);
        map_set(&design->region_hints, LLVMGetOperand(mark->call, MARK_INDEX),
                (size_t)memcpy(allocate(1, sizeof dataflow), &dataflow, sizeof dataflow));
        break;
    case PRAGMA_PIPELINE:
        pipeline(mark);
        break;
    case PRAGMA_UNROLL:
        unroll(mark);
        break;
    case PRAGMA_PARTITION:
    case PRAGMA_RESHAPE:
        partition(mark);
        break;
    case PRAGMA_STREAM:
        set_depth(mark);
        break;
    case PRAGMA_INLINE:
        follow_inline(mark);
        break;
    case PRAGMA_DEPENDENCE:
        deny_dependence(mark);
        break;
    case PRAGMA_IGNORED:
        ignore(mark, mark->pragma->reason);
    }
    ignore_unused_options(design->module, mark->pragma);
}

static struct mark read_mark(struct design *design, LLVMValueRef call, const struct flow *flow) {
    struct mark mark = {.design = design,
                        .pragma =
                            design->pragmas.items[LLVMConstIntGetZExtValue(LLVMGetOperand(call, MARK_INDEX))],
                        .call = call,
                        .variable = LLVMGetOperand(call, MARK_VARIABLE),
                        .flow = flow,
                        .loop = innermost_loop(flow, LLVMGetInstructionParent(call))};
    for (int i = 0; i < PRAGMA_NUMBERS; i++) {
        LLVMValueRef number = LLVMGetOperand(call, MARK_FIRST_NUMBER + i);
        if (!LLVMIsAConstantInt(number))
            fail("%s:%u: the numbers of a pragma must be constants", mark.pragma->file, mark.pragma->line);
        mark.numbers[i] = LLVMConstIntGetSExtValue(number);
    }
    return mark;
}

static void follow_in(struct design *design, LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    EACH_BLOCK (block, function)
        EACH_IN_BLOCK (call, block) {
            if (strcmp(ir_callee_name(call), PRAGMA_MARK) != 0)
                continue;
            struct mark mark = read_mark(design, call, &flow);
            bool is_reached = map_get(&flow.positions, block);
            if (is_reached)
                follow(&mark);
            if (!is_reached || mark.pragma->kind != PRAGMA_DATAFLOW)
                ir_replace(call, ir_word(0));
        }
}

static void declare_depth(struct design *design, LLVMValueRef call) {
    struct list origins = origins_of(LLVMGetOperand(call, 0));
    EACH (void, origin, origins)
        if (!LLVMIsAArgument(origin))
            add_hint(design->module, origin,
                     &(struct hint){HINT_DEPTH,
                                    "the depth in the type of a stream",
                                    "",
                                    design->top.file,
                                    design->top.line,
                                    {LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1))}});
}

static void declare_format(struct design *design, LLVMValueRef call) {
    struct weft_writer text = {0};
    for (unsigned i = 1; i <= 2 * PORT_SIGNALS; i++)
        append_text(&text, "%llu ", LLVMConstIntGetZExtValue(LLVMGetOperand(call, i)));
    struct list origins = origins_of(LLVMGetOperand(call, 0));
    EACH (void, origin, origins)
        map_set(&design->formats, origin, (size_t)text.data);
}

/* A mark has the address of its variable. If that holds a pointer, what it points to is meant. */
static void look_through_pointers(LLVMValueRef function) {
    EACH_INSTRUCTION (call, function) {
        LLVMValueRef variable = strcmp(ir_callee_name(call), PRAGMA_MARK)
                                    ? NULL
                                    : LLVMIsAAllocaInst(LLVMGetOperand(call, MARK_VARIABLE));
        if (variable && LLVMGetAllocatedType(variable) == ir_pointer_type())
            LLVMSetOperand(call, MARK_VARIABLE,
                           LLVMBuildLoad2(ir_before(call), ir_pointer_type(), variable, ""));
    }
}

void follow_pragmas(struct design *design) {
    ir_for_each_function(design->module, look_through_pointers);
    ir_run_passes(design->module, "function(mem2reg)");
    EACH_FUNCTION (function, design->module)
        if (!LLVMIsDeclaration(function))
            follow_in(design, function);
}

void read_stream_marks(struct design *design) {
    EACH_FUNCTION (function, design->module)
        EACH_INSTRUCTION (call, function) {
            bool is_depth = !strcmp(ir_callee_name(call), DEPTH_MARK);
            if (!is_depth && strcmp(ir_callee_name(call), FORMAT_MARK) != 0)
                continue;
            (is_depth ? declare_depth : declare_format)(design, call);
            ir_replace(call, NULL);
        }
}
