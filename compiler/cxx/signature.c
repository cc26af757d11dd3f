/* LLVM's C API shows a node of debug information only as operands and as text. */
#include "compiler/cxx/signature.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The operands of a type, of a function and of a variable. */
enum {
    NAME = 2,
    BASE_TYPE = 3,
    FUNCTION_TYPE = 4,
    PARAMETER_TYPES = 3,
    VARIABLE_NAME = 1,
};

static const char *text_in(LLVMValueRef node, unsigned index) {
    unsigned length = 0;
    const char *text =
        LLVMGetOperand(node, index) ? LLVMGetMDString(LLVMGetOperand(node, index), &length) : "";
    return format_text("%.*s", (int)length, text);
}

static LLVMValueRef subprogram_of(LLVMValueRef function) {
    LLVMMetadataRef node = LLVMIsDeclaration(function) ? NULL : LLVMGetSubprogram(function);
    return node ? LLVMMetadataAsValue(LLVMGetGlobalContext(), node) : NULL;
}

/* NULL is `void`. */
static bool has_tag(LLVMValueRef type, const char *tag) {
    return type && strstr(LLVMPrintValueToString(type), format_text("tag: DW_TAG_%s", tag));
}

static bool is_qualifier(LLVMValueRef type) {
    return has_tag(type, "const_type") || has_tag(type, "volatile_type") || has_tag(type, "restrict_type");
}

static LLVMValueRef plain_type(LLVMValueRef type) {
    while (is_qualifier(type) || has_tag(type, "typedef"))
        type = LLVMGetOperand(type, BASE_TYPE);
    return type;
}

static enum passing passing_of(LLVMValueRef type) {
    return has_tag(type, "pointer_type")     ? BY_POINTER
           : has_tag(type, "reference_type") ? BY_REFERENCE
                                             : BY_VALUE;
}

static const char *type_name(LLVMValueRef type) {
    if (!type)
        return "void";
    if (is_qualifier(type) || has_tag(type, "array_type") || passing_of(type) != BY_VALUE)
        return format_text("%s%s", type_name(LLVMGetOperand(type, BASE_TYPE)),
                           passing_of(type) == BY_VALUE ? "" : "*");
    return text_in(type, NAME);
}

static struct parameter describe(LLVMValueRef declared) {
    LLVMValueRef type = plain_type(declared);
    struct parameter parameter = {.type = type_name(declared), .passing = passing_of(type)};
    if (parameter.passing != BY_VALUE)
        type = plain_type(LLVMGetOperand(type, BASE_TYPE));
    parameter.bytes = type ? LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8 : 0;
    if (parameter.passing == BY_REFERENCE && has_tag(type, "array_type"))
        parameter.passing = BY_POINTER;
    parameter.is_stream = starts_with(type_name(type), "stream<");
    if (parameter.is_stream)
        parameter.type = format_text("%s&", type_name(type));
    return parameter;
}

static struct signature read_signature(LLVMValueRef function, const char *name) {
    unsigned length = 0, next = 0;
    const char *file = LLVMGetDebugLocFilename(function, &length);
    struct signature top = {.name = name,
                            .file = format_text("%.*s", (int)length, file),
                            .line = LLVMGetDebugLocLine(function),
                            .function = function};
    if (ir_attribute(function, 1, "sret"))
        fail("%s:%u: the top function returns a struct; give it a pointer to the result instead", top.file,
             top.line);
    LLVMValueRef types =
        LLVMGetOperand(LLVMGetOperand(subprogram_of(function), FUNCTION_TYPE), PARAMETER_TYPES);
    for (int i = 1; i < LLVMGetNumOperands(types); i++) {
        if (next == LLVMCountParams(function))
            fail("%s:%u: the top function takes an empty struct or `...`, for which there is no register",
                 top.file, top.line);
        struct parameter parameter = describe(LLVMGetOperand(types, i));
        const char *symbol = ir_name(parameter.parts[0] = LLVMGetParam(function, next++));
        if (strstr(symbol, ".coerce0"))
            parameter.parts[1] = LLVMGetParam(function, next++);
        length = strcspn(symbol, ".");
        parameter.name = length ? format_text("%.*s", (int)length, symbol) : format_text("arg%d", i - 1);
        *APPEND(top.parameters) = parameter;
    }
    return top;
}

static const char *name_of(LLVMValueRef function) {
    return text_in(subprogram_of(function), NAME);
}

/* A function that only a testbench's `main` calls may be the top. */
static bool is_uncalled(LLVMValueRef function) {
    EACH_USE (use, function)
        if (!LLVMIsAInstruction(LLVMGetUser(use)) ||
            strcmp(ir_name(ir_function_of(LLVMGetUser(use))), "main") != 0)
            return false;
    return strcmp(ir_name(function), "main") != 0;
}

struct signature find_top(LLVMModuleRef module, const char *name) {
    struct list named = {0}, uncalled = {0}, unmangled = {0};
    EACH_FUNCTION (function, module) {
        if (!subprogram_of(function) || LLVMGetLinkage(function) != LLVMExternalLinkage)
            continue;
        if (name && !strcmp(name_of(function), strrchr(name, ':') ? strrchr(name, ':') + 1 : name))
            list_add(&named, function);
        if (is_uncalled(function))
            list_add(&uncalled, function);
        if (is_uncalled(function) && !starts_with(ir_name(function), "_Z"))
            list_add(&unmangled, function);
    }
    struct list likely = unmangled.count ? unmangled : uncalled, chosen = name ? named : likely;
    LLVMValueRef exact = name ? LLVMGetNamedFunction(module, name) : NULL;
    if (exact && subprogram_of(exact))
        return read_signature(exact, name);
    if (chosen.count == 1)
        return read_signature(chosen.items[0], name_of(chosen.items[0]));
    const char *names = NULL;
    EACH (void, function, likely)
        names = names ? format_text("%s, %s", names, name_of(function)) : name_of(function);
    if (name && named.count)
        fail("several functions are named '%s'; declare the top one `extern \"C\"`", name);
    if (name)
        fail("the sources define no function '%s'; those that nothing calls are: %s", name,
             names ? names : "none");
    if (names)
        fail("any of %s could be the top function; choose one with --kernel", names);
    fail("the sources define no function that could be a kernel; it must be neither static, inline nor a "
         "template");
}

const char *symbol_for(const char *name) {
    int length = (int)strcspn(name, "<");
    return format_text("_Z%d%.*s.", length, length, name);
}

/* A function gets the simplest of mangled names, and a variable a number in front. */
void name_as_in_source(LLVMModuleRef module) {
    unsigned count = 0;
    EACH_FUNCTION (function, module)
        if (subprogram_of(function))
            ir_rename(function, symbol_for(name_of(function)));
    EACH_GLOBAL (variable, module) {
        struct list expression = ir_metadata(variable, "dbg");
        if (expression.count && *text_in(expression.items[0], VARIABLE_NAME))
            ir_rename(variable, format_text("%u.%s", count++, text_in(expression.items[0], VARIABLE_NAME)));
    }
}
