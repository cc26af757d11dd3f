/* Reads the marks in unoptimised IR, where variables still have their types, and blocks the source's order.
 */
#include "compiler/opencl/marks.h"

#include "compiler/ir/aggregates.h"
#include "compiler/middle/program.h"
#include "compiler/middle/streams.h"
#include "compiler/opencl/dialects.h"

#include <string.h>

/* The operands of an annotation. */
enum {
    OWNER,
    TEXT,
    FILE_NAME,
    LINE,
    NUMBERS,
};

struct reader {
    LLVMModuleRef object;
    file_renamer *rename;
    const void *context;
};

static char *text_at(LLVMValueRef pointer) {
    LLVMValueRef value = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
    bool is_text = value && LLVMIsAConstantDataArray(value) && LLVMIsConstantString(value);
    return format_text("%s", is_text ? LLVMGetAsString(value, &(size_t){0}) : "");
}

static void ignore(struct hint *hint, const char *reason) {
    hint->kind = HINT_IGNORED;
    hint->word = reason;
}

/* False if the text is no mark's. */
static bool start_hint(struct hint *hint, const char *text, unsigned places) {
    if (!starts_with(text, MARK_PREFIX))
        return false;
    text += strlen(MARK_PREFIX);
    size_t length = strcspn(text, " ");
    const struct vendor_hint *known = find_vendor_hint(text, length, places);
    if (!known || !text[length])
        return false;
    *hint = (struct hint){.kind = known->kind,
                          .spelling = known->spelling,
                          .word = known->reason ? known->reason : text + length + 1};
    if (!strcmp(hint->word, NOT_UNDERSTOOD))
        ignore(hint, "only a denial of all dependences between iterations is understood");
    return true;
}

/* Intel's banks take the last dimension in turn. */
static void shape_banks(struct hint *hint, LLVMTargetDataRef layout, LLVMTypeRef type) {
    bool is_intel = !starts_with(hint->spelling, "xcl_"), is_block = !strcmp(hint->word, "block");
    bool is_complete = !is_intel && (!*hint->word || !strcmp(hint->word, "complete"));
    uint32_t factor = hint->values[0], dimension = hint->values[!is_complete];
    if (!is_intel && !is_complete && !is_block && strcmp(hint->word, "cyclic") != 0) {
        ignore(hint, "it is neither cyclic, block nor complete");
        return;
    }
    partition_array(hint, layout, type,
                    (struct partition){.factor = is_complete ? UINT32_MAX : factor,
                                       .dimension = is_intel                   ? UINT32_MAX
                                                    : is_complete || dimension ? dimension
                                                                               : 1,
                                       .is_block = is_block});
    if (hint->kind == HINT_BANKS && !strcmp(hint->spelling, "bankwidth")) {
        hint->values[BANK_COUNT] = 1;
        hint->values[BANK_BYTES] = factor;
    }
}

static void make_stream(LLVMValueRef variable) {
    LLVMSetInitializer(variable, NULL);
    LLVMSetGlobalConstant(variable, false);
    LLVMSetLinkage(variable, LLVMExternalLinkage);
    ir_rename(variable, format_text(STREAM_PREFIX "%s", ir_name(variable)));
}

static void make_processes(LLVMValueRef function, const struct hint *hint) {
    EACH_INSTRUCTION (call, function) {
        LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
        if (callee && !LLVMIsDeclaration(callee))
            mark_process(call, hint);
    }
}

static void apply_to_declaration(LLVMModuleRef object, LLVMValueRef owner, struct hint *hint) {
    bool is_variable = LLVMIsAAllocaInst(owner) || LLVMIsAGlobalVariable(owner);
    if (hint->kind == HINT_STREAM) {
        if (LLVMIsAGlobalVariable(owner) && LLVMGetInitializer(owner))
            make_stream(owner);
        return;
    }
    if (hint->kind != HINT_IGNORED && is_about_a_function(hint->kind) != (LLVMIsAFunction(owner) != NULL))
        ignore(hint, is_about_a_function(hint->kind) ? "it is not on a function" : "it is not on a variable");
    else if (hint->kind == HINT_BANKS && is_variable)
        shape_banks(hint, LLVMGetModuleDataLayout(object),
                    LLVMIsAAllocaInst(owner) ? LLVMGetAllocatedType(owner) : LLVMGlobalGetValueType(owner));
    else if (hint->kind == HINT_TASK && hint->values[0])
        ignore(hint, "a pipeline takes a range of any dimensions");
    else if (hint->kind == HINT_DATAFLOW)
        make_processes(owner, hint);
    add_hint(object, is_variable || LLVMIsAFunction(owner) ? owner : NULL, hint);
}

/* An annotation is a call for a local variable or a member, and else a constant with the same operands. */
static bool read_annotation(const struct reader *reader, LLVMValueRef annotation) {
    struct hint hint;
    if (!start_hint(&hint, text_at(LLVMGetOperand(annotation, TEXT)), PLACE_DECLARATION))
        return false;
    hint.file = reader->rename(text_at(LLVMGetOperand(annotation, FILE_NAME)), reader->context);
    hint.line = LLVMConstIntGetZExtValue(LLVMGetOperand(annotation, LINE));
    LLVMValueRef numbers = LLVMIsAGlobalVariable(LLVMGetOperand(annotation, NUMBERS));
    for (unsigned i = 0; numbers && i < WEFT_COUNT(hint.values); i++) {
        LLVMValueRef number = LLVMGetAggregateElement(LLVMGetInitializer(numbers), i);
        hint.values[i] = LLVMIsAConstantInt(number) ? LLVMConstIntGetZExtValue(number) : 0;
    }
    bool is_member = starts_with(ir_callee_name(annotation), "llvm.ptr.annotation");
    if (is_member && hint.kind != HINT_IGNORED)
        ignore(&hint, "it is on a member of a struct, and not on a variable");
    apply_to_declaration(reader->object, is_member ? annotation : LLVMGetOperand(annotation, OWNER), &hint);
    return true;
}

/* Xilinx's compiler unrolls all that is inside a loop which it is asked to pipeline. */
static void unroll_inside(const struct flow *flow, const struct loop *outer) {
    EACH (struct loop, loop, flow->loops)
        if (loop->first > outer->first && loop->first < outer->first + outer->count)
            ask_to_unroll(flow, loop, 0);
}

/* `loop` is NULL if none follows. */
static void read_loop_mark(LLVMModuleRef object, LLVMValueRef call, const struct flow *flow,
                           const struct loop *loop) {
    struct hint hint;
    if (!start_hint(&hint, text_at(LLVMGetOperand(call, 0)), PLACE_PRAGMA | PLACE_STATEMENT))
        return;
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(call, &length);
    hint.file = format_text("%.*s", (int)length, file ? file : "");
    hint.line = LLVMGetDebugLocLine(call);
    for (unsigned i = 0; i < WEFT_COUNT(hint.values); i++)
        if (LLVMIsAConstantInt(LLVMGetOperand(call, 1 + i)))
            hint.values[i] = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1 + i));
        else
            ignore(&hint, "its number is not a constant");
    if (hint.kind != HINT_IGNORED && (!loop || !strcmp(hint.word, MISPLACED)))
        ignore(&hint, "it stands before no loop");
    if (hint.kind == HINT_INTERVAL && starts_with(hint.spelling, "xcl_") && loop)
        unroll_inside(flow, loop);
    if (hint.kind == HINT_UNROLL)
        ask_to_unroll(flow, loop, strcmp(hint.spelling, "nounroll") ? hint.values[0] : 1);
    else if (hint.kind == HINT_IGNORED)
        add_hint(object, NULL, &hint);
    else
        add_loop_property(flow, loop, add_hint(object, NULL, &hint));
}

/* Clang names the first block of a statement after it, also where it turns out never to repeat. */
static bool starts_loop_statement(LLVMBasicBlockRef block) {
    const char *name = LLVMGetBasicBlockName(block);
    return starts_with(name, "for.cond") || starts_with(name, "while.") || starts_with(name, "do.body");
}

static void read_function(const struct reader *reader, LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    struct map loops = {0};
    struct list waiting = {0};
    EACH (struct loop, loop, flow.loops)
        map_set(&loops, flow.order.items[loop->first], (size_t)loop);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);; block = LLVMGetNextBasicBlock(block)) {
        if (!block || map_get(&loops, block) || starts_loop_statement(block)) {
            EACH (void, call, waiting) {
                read_loop_mark(reader->object, call, &flow,
                               block ? (struct loop *)map_get(&loops, block) : NULL);
                ir_replace(call, ir_word(0));
            }
            waiting.count = 0;
        }
        if (!block)
            return;
        EACH_IN_BLOCK (call, block) {
            const char *callee = ir_callee_name(call);
            if (!strcmp(callee, LOOP_MARK))
                list_add(&waiting, call);
            else if (starts_with(callee, "llvm.") && strstr(callee, ".annotation") &&
                     LLVMGetNumArgOperands(call) > NUMBERS && read_annotation(reader, call))
                ir_replace(call, LLVMGetOperand(call, OWNER));
        }
    }
}

struct declaration {
    LLVMValueRef array, next; /* the instruction after it */
};
typedef WEFT_VECTOR(struct declaration) declarations;

/* Unoptimised IR has all variables at a function's start. Only its debug information says where each was
 * declared. */
static declarations find_arrays(LLVMModuleRef object) {
    declarations found = {0};
#if LLVM_VERSION_MAJOR >= 19
    bool had_records = LLVMIsNewDbgInfoFormat(object);
    LLVMSetIsNewDbgInfoFormat(object, false);
#endif
    EACH_FUNCTION (function, object)
        EACH_INSTRUCTION (call, function) {
            LLVMValueRef array = LLVMIsADbgDeclareInst(call) && LLVMGetNumOperands(LLVMGetOperand(call, 0))
                                     ? LLVMGetOperand(LLVMGetOperand(call, 0), 0)
                                     : NULL,
                         next = call;
            while (LLVMIsADbgInfoIntrinsic(next))
                next = LLVMGetNextInstruction(next);
            if (LLVMIsAAllocaInst(array) && is_array(LLVMGetAllocatedType(array)))
                *APPEND(found) = (struct declaration){array, next};
        }
#if LLVM_VERSION_MAJOR >= 19
    LLVMSetIsNewDbgInfoFormat(object, had_records);
#endif
    return found;
}

/* An array that a loop of processes declares is new in each iteration, and so can be a double buffer. */
static void start_lifetime(const struct declaration *declaration) {
    struct list hints = hints_of(ir_function_of(declaration->array));
    if (find_hint(&hints, HINT_DATAFLOW))
        ir_call(ir_before(declaration->next), "llvm.lifetime.start.p0", LLVMVoidType(),
                (LLVMValueRef[]){ir_long(UINT64_MAX), declaration->array}, 2);
}

void read_marks(LLVMModuleRef object, file_renamer *rename, const void *context) {
    const struct reader reader = {object, rename, context};
    declarations arrays = find_arrays(object);
    keep_only_lines(object, rename, context);
    LLVMValueRef annotations = LLVMGetNamedGlobal(object, "llvm.global.annotations");
    for (int i = 0; annotations && i < LLVMGetNumOperands(LLVMGetInitializer(annotations)); i++)
        read_annotation(&reader, LLVMGetOperand(LLVMGetInitializer(annotations), i));
    if (annotations)
        LLVMDeleteGlobal(annotations);
    WEFT_EACH (array, arrays)
        start_lifetime(array);
    EACH_FUNCTION (function, object)
        if (!LLVMIsDeclaration(function))
            read_function(&reader, function);
}
