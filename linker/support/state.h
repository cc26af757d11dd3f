/* The state of one link: an arena for all that it allocates, its log, and its one failure exit. */
#ifndef WEFT_LINKER_STATE_H
#define WEFT_LINKER_STATE_H

#include "base/array.h"
#include "base/bytes.h"
#include "base/process.h"
#include "linker/support/request.h"

#include <assert.h>
#include <setjmp.h>

struct linker {
    const struct weft_link_request *request;
    struct weft_writer *log;
    struct weft_scratch scratch; /* see workspace.h */
    struct link_cleanup *cleanups;
    jmp_buf escape;
};

/* Runs `work`, and frees everything. Returns false if it called link_fail. */
bool link_run(struct linker *linker, void (*work)(struct linker *linker, void *context), void *context);

#define LINK_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

_Noreturn void link_fail(struct linker *linker, const char *format, ...) LINK_PRINTF(2);
/* Neither repeats a line. */
void link_note(struct linker *linker, const char *format, ...) LINK_PRINTF(2);
void link_warn(struct linker *linker, const char *format, ...) LINK_PRINTF(2);

/* Has `object` released when the link ends, and returns it. NULL means that memory ran out. */
void *link_defer(struct linker *linker, void *object, void (*release)(void *object));
/* Zeroed. */
void *link_allocate(struct linker *linker, size_t bytes);
char *link_format(struct linker *linker, const char *format, ...) LINK_PRINTF(2);

/* Gives a new, zeroed item at the end of a WEFT_VECTOR. If the items move, the old ones stay readable. */
#define LINK_APPEND(linker, list) WEFT_EXTEND_WITH(list, 1, link_reallocate, linker)
weft_allocator link_reallocate;

struct weft_writer *link_buffer(struct linker *linker);
/* The contents, with a NUL after them. Fails the link if memory ran out while they were written. */
char *link_text(struct linker *linker, struct weft_writer *buffer);

#endif
