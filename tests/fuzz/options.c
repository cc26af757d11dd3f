/* Build options are refused, or else put nothing before the source but whole directives of their own. */
#include "compiler/opencl/options.h"
#include "tests/fuzz/fuzz.h"

#include <setjmp.h>

/* The compiler ends its process on an error and frees nothing; the linker sends those calls here. */
_Noreturn void __wrap_fail_with(enum weft_build_status status, const char *format, ...);
const char *__asan_default_options(void);

static jmp_buf refusal;

void __wrap_fail_with(enum weft_build_status status, const char *format, ...) {
    REQUIRE(status != WEFT_BUILD_NO_MEMORY && *format);
    longjmp(refusal, 1);
}

__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

static void require_lines(const struct weft_writer *text, const char *one_start, const char *other_start) {
    for (char *rest = (char *)text->data; *rest;) {
        const char *line = strsep(&rest, "\r\n");
        REQUIRE(rest && (starts_with(line, one_start) || starts_with(line, other_start)));
        REQUIRE(line[strlen(line) - 1] != '\\');
    }
}

static void parse(const char *text, enum weft_build_step step) {
    if (setjmp(refusal))
        return;
    struct options options = parse_options(text, step);
    require_lines(&options.macros, "#undef ", "#define ");
    require_lines(&options.warnings, "#pragma clang ", "#pragma clang ");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    parse(text, WEFT_STEP_COMPILE);
    parse(text, WEFT_STEP_LINK);
    free(text);
    return 0;
}
