/* Errors, memory, text, files and tools for weft-compiler. It serves one build and exits, so an error ends it
   on the spot, and memory need not be freed. */
#ifndef WEFT_COMPILER_SUPPORT_SUPPORT_H
#define WEFT_COMPILER_SUPPORT_SUPPORT_H

#include "base/array.h"
#include "base/process.h"
#include "compiler/client/message.h"

#include <assert.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, (index), (index) + 1)))

/* Sends the reply and exits. */
_Noreturn void finish(const struct weft_reply *reply);
/* Each adds a line to the build log. */
_Noreturn PRINTF_LIKE(2) void fail_with(enum weft_build_status status, const char *format, ...);
#define fail(...) fail_with(WEFT_BUILD_FAILED, __VA_ARGS__)
PRINTF_LIKE(1) void note(const char *format, ...);

/* Returns `memory`, and fails the build if it is NULL. */
void *need_memory(void *memory);
/* Adds a zeroed item to a WEFT_VECTOR, and returns it. */
#define APPEND(vector) ((__typeof__((vector).items))need_memory(WEFT_APPEND(vector)))
/* Zeroed. */
void *allocate(size_t count, size_t size);
PRINTF_LIKE(1) char *format_text(const char *format, ...);
char *format_arguments(const char *format, va_list arguments);
PRINTF_LIKE(2) void append_text(struct weft_writer *text, const char *format, ...);
bool starts_with(const char *text, const char *prefix);
/* Whether it is letters, digits and underscores, and not empty. */
bool is_plain_name(const char *text);
char *replace_all(const char *text, const char *old, const char *replacement);
uint64_t align_up(uint64_t value, uint64_t alignment);

struct weft_writer read_file(const char *path);
/* Makes the folders above `path` too. */
void write_file(const char *path, const void *data, size_t bytes);
/* Returns whether the tool succeeded. `output` gets what it printed if so, and else its errors. */
bool run_tool(const struct weft_process_options *options, struct weft_writer *output);

#endif
