/* Writes the text that PoCL compiles: a prelude that makes its device look like ours, the macros of the build
   options, and the user's source. */
#include "compiler/opencl/prelude.h"

#include "compiler/middle/program.h"
#include "compiler/opencl/dialects.h"
#include "formats/features.h"

#include <string.h>

/* What Clang defines for the host, and PoCL for its own use. run_pocl takes away PoCL's extensions. */
static const char foreign_macros[] =
    "__x86_64__ __x86_64 __amd64__ __amd64 __k8 __k8__ __tune_k8__ __MMX__ __SSE__ __SSE2__ __SSE_MATH__ "
    "__SSE2_MATH__ __3dNOW__ __3dNOW_A__ __FXSR__ __linux__ __linux __gnu_linux__ __unix__ __unix linux unix "
    "__IMAGE_SUPPORT__ cl_khr_depth_images INTTYPE IMG_RO_AQ IMG_WO_AQ IMG_RW_AQ CLANG_HAS_RW_IMAGES";

static const char *const untrue_warnings[] = {
    "-Wpsabi",                   /* about the host's calling convention */
    "-Wmacro-redefined",         /* PoCL's headers have macros that other compilers lack */
    "-Winvalid-source-encoding", /* a string's bytes are printed as they are */
    "-Wnull-dereference",        /* the access is kept, and faults */
};

/* Macros can spell these in ways that no search of the text would find, but the preprocessor finds all. */
static const char *const unrepeatable_macros[] = {"__has_include", "__has_include_next", "__has_embed",
                                                  "__DATE__",      "__TIME__",           "__TIMESTAMP__"};

const char *guard_repeatability(void) {
    struct weft_writer text = {0};
    append_text(&text, "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n");
    for (size_t i = 0; i < WEFT_COUNT(unrepeatable_macros); i++)
        append_text(&text, "#undef %1$s\n#pragma GCC poison %1$s\n", unrepeatable_macros[i]);
    append_text(&text, "#pragma clang diagnostic pop\n");
    return (const char *)text.data;
}

static void put_prelude(struct weft_writer *text, const struct options *options, enum weft_build_step step) {
    append_text(text, "#line 1 \"<options>\"\n%s", (const char *)options->warnings.data);
    for (size_t i = 0; i < WEFT_COUNT(untrue_warnings); i++)
        append_text(text, "#pragma clang diagnostic ignored \"%s\"\n", untrue_warnings[i]);
    char *macros = format_text("%s", foreign_macros);
    for (const char *macro; (macro = strsep(&macros, " "));)
        append_text(text, "#undef %s\n", macro);
#define DEFINE(name) append_text(text, "#undef %s\n#define %s 1\n", #name, #name);
    WEFT_LANGUAGE_EXTENSIONS(DEFINE)
    if (!strcmp(options->standard, "CL3.0")) {
        WEFT_LANGUAGE_FEATURES(DEFINE)
    }
    DEFINE(__WEFT__)
    DEFINE(FP_FAST_FMAF)
#undef DEFINE
    /* PoCL defines `inline` away. Objects that share such a function must still link, so it gets a mark. */
    if (step == WEFT_STEP_COMPILE)
        append_text(text, "#undef inline\n#define inline __attribute__((hot))\n");
    append_text(text, "#define __inline inline\n#define __inline__ inline\n");
    append_text(text, "#line 1 \"<options>\"\n%s", (const char *)options->macros.data);
    append_text(text, "#define num_simd_work_items(n) " LANES_METADATA "(n)\n%s",
                options->hls ? "#define __WEFT_HLS__ 1\n" : "");
}

static void put_file_name(struct weft_writer *text, const char *name) {
    append_text(text, "#line 1 \"");
    for (const unsigned char *next = (const unsigned char *)(*name ? name : "<source>"); *next; next++)
        append_text(text, *next < ' ' || *next > '~' || strchr("\"\\?", *next) ? "\\%03o" : "%c", *next);
    append_text(text, "\"\n");
}

const char *text_for_pocl(const struct weft_build_request *request, const struct options *options,
                          bool is_rewritten) {
    struct weft_writer text = {0};
    if (is_rewritten)
        append_text(&text, "#line 1 \"<built-in>\"\n%s", dialect_prelude);
    put_prelude(&text, options, request->step);
    put_file_name(&text, request->inputs->name);
    append_text(&text, "%s\n", (const char *)request->inputs->data);
    return (const char *)text.data;
}
