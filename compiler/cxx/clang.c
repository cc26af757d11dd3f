/* Clang runs three times: it preprocesses the source, expands the macros in the pragmas' values, and compiles
   the text in which marks have replaced the pragmas. */
#include "compiler/cxx/clang.h"

#include "base/paths.h"
#include "base/text.h"
#include "compiler/cxx/places.h"

#include <ctype.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
static const char *const common_options[] = {
    WEFT_CLANG, "-march=x86-64", "-w", "-ferror-limit=8", "-fno-color-diagnostics",
    /* -O1 brings the marks of variables' lifetimes, which tell what can be a double buffer. */
    "-O1", "-Xclang", "-disable-llvm-passes", "-funroll-loops", "-U__OPTIMIZE__", "-U_FORTIFY_SOURCE", "-D__NO_INLINE__",
    "-D__SYNTHESIS__", "-D__VITIS_HLS__", "-D__WEFT_HLS__",
    "-g", "-fstandalone-debug", "-fno-discard-value-names", "-fdebug-compilation-dir=.",
    /* Arithmetic rounds as it does in the testbench, and the optimiser assumes no more than Vitis's does. */
    "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-fno-finite-loops",
    "-Xclang", "-no-enable-noundef-analysis", "-Xclang", "-fexperimental-max-bitint-width=65536",
    "-fno-stack-protector", "-fno-pic", "-Wno-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
};
static const char *const cxx_options[] = {
    "-std=gnu++14", "-fignore-exceptions", "-fno-threadsafe-statics", "-fno-c++-static-destructors",
    "-fno-strict-return",
};
/* clang-format on */

struct unit {
    bool is_cxx;
    struct list options, lines;
    struct list *pragmas;
    struct map pragma_at; /* by line: its index, plus 1 */
};

/* `step` ends with NULL. Only messages about the user's own text are worth showing, so any ends the build. */
static struct weft_writer run(const struct unit *unit, const char *const *step,
                              const struct weft_writer *input) {
    struct list arguments = {0};
    for (size_t i = 0; i < WEFT_COUNT(common_options); i++)
        list_add(&arguments, common_options[i]);
    for (size_t i = 0; unit->is_cxx && i < WEFT_COUNT(cxx_options); i++)
        list_add(&arguments, cxx_options[i]);
    EACH (char, option, unit->options)
        if (!starts_with(option, "-std=") || unit->is_cxx == (strstr(option, "++") != NULL))
            list_add(&arguments, option);
    for (; *step; step++)
        list_add(&arguments, *step);
    list_add(&arguments, NULL);
    struct weft_writer output = {0};
    if (run_tool(&(struct weft_process_options){.arguments = (const char **)arguments.items,
                                                .input = input ? input->data : NULL,
                                                .input_bytes = input ? input->bytes : 0},
                 &output))
        return output;
    fputs((const char *)output.data, stderr);
    finish(&(struct weft_reply){.status = WEFT_BUILD_FAILED});
}

static struct list split_lines(struct weft_writer text) {
    struct list lines = {0};
    for (char *rest = (char *)text.data; rest;)
        list_add(&lines, strsep(&rest, "\n"));
    return lines;
}

static struct weft_writer preprocess(const struct unit *unit, const struct weft_build_file *source,
                                     const char *scratch) {
    struct weft_text text;
    if (!weft_text_decode(&text, source->data, source->bytes))
        fail("%s has a broken character; save it again, as UTF-8", source->name);
    weft_text_normalize(&text);
    struct weft_writer copy = {0};
    append_text(&copy, "#line 1 \"%s\"\n%s\n",
                replace_all(replace_all(source->name, "\\", "\\\\"), "\"", "\\\""), text.data);
    const char *path = format_text("%s/source/.weft", scratch);
    write_file(path, copy.data, copy.bytes);
    return run(unit,
               (const char *[]){"-E", "-dD", "-include", "weft_prelude.h", "-iquote",
                                dirname(format_text("%s", source->name)), "-I",
                                need_memory(weft_own_path(CXX_HEADERS_PATH)), "-x",
                                unit->is_cxx ? "c++" : "c", path, NULL},
               NULL);
}

static bool is_about_a_macro(const char *line) {
    return starts_with(line, "#define ") || starts_with(line, "#undef ");
}

/* The preprocessor leaves an unknown pragma as it is, so the values go through it again, among the macros. */
static void find_pragmas(struct unit *unit) {
    struct weft_writer values = {0};
    size_t first = unit->pragmas->count;
    const char *file = "";
    unsigned number = 0;
    EACH (char, line, unit->lines) {
        struct pragma *pragma = parse_pragma(line);
        number++;
        if (pragma) {
            pragma->file = file;
            pragma->line = number;
            list_add(unit->pragmas, pragma);
            map_set(&unit->pragma_at, line, unit->pragmas->count);
        } else if (starts_with(line, "# ") && isdigit((unsigned char)line[2]) && strchr(line, '"')) {
            const char *name = strchr(line, '"') + 1;
            number = strtoul(line + 2, NULL, 10) - 1;
            file = format_text("%.*s", (int)(strrchr(line, '"') - name), name);
        }
        if (pragma || is_about_a_macro(line))
            append_text(&values, "%s\n", pragma ? values_to_expand(pragma) : line);
    }
    if (first == unit->pragmas->count)
        return;
    struct list expanded = split_lines(
        run(unit, (const char *[]){"-E", "-P", "-x", unit->is_cxx ? "c++" : "c", "-", NULL}, &values));
    EACH (char, line, expanded)
        if (line[strspn(line, " ")] == '@' && first < unit->pragmas->count)
            take_expanded_values(unit->pragmas->items[first++], line);
}

static struct weft_writer with_marks(const struct unit *unit) {
    struct weft_writer text = {0};
    struct scanner scanner = {0};
    EACH (char, line, unit->lines) {
        size_t index = map_get(&unit->pragma_at, line);
        struct pragma *pragma = index ? unit->pragmas->items[index - 1] : NULL;
        if (pragma && current_place(&scanner) == OUTSIDE_CODE)
            note("%s:%u: #pragma HLS %s has no effect: it stands outside any function", pragma->file,
                 pragma->line, pragma->name);
        else if (pragma)
            append_text(&text, current_place(&scanner) == BEFORE_BODY ? "if ((%s), 0) {} else" : "(%s);",
                        mark_for(pragma, index - 1, unit->is_cxx));
        else if (!is_about_a_macro(line))
            weft_put_raw(&text, line, strlen(line));
        if (*line != '#')
            scan_line(&scanner, line);
        append_text(&text, "\n");
    }
    return text;
}

LLVMModuleRef run_clang(const struct weft_build_file *source, struct list options, struct list *pragmas,
                        const char *scratch) {
    const char *ending = strrchr(source->name, '.');
    struct unit unit = {
        .is_cxx = !ending || strcmp(ending, ".c") != 0, .options = options, .pragmas = pragmas};
    unit.lines = split_lines(preprocess(&unit, source, scratch));
    find_pragmas(&unit);
    struct weft_writer text = with_marks(&unit);
    const char *path = format_text("%s/marked", scratch);
    write_file(path, text.data, text.bytes);
    struct weft_writer bitcode =
        run(&unit,
            (const char *[]){"-c", "-emit-llvm", "-o", "-", "-x",
                             unit.is_cxx ? "c++-cpp-output" : "cpp-output", path, NULL},
            NULL);
    return ir_parse(bitcode.data, bitcode.bytes);
}
