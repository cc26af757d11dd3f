/* One run of the linker: the memory that lasts as long as it does, its log, and its one failure exit. */
#ifndef WEFT_LINKER_JOB_H
#define WEFT_LINKER_JOB_H

#include "linker/link.h"

#include <setjmp.h>
#include <sys/types.h>

struct link_job {
    const struct weft_link_request *request;
    struct weft_writer *log;
    const char *folder; /* private and temporary; see workspace.h */
    pid_t tool_group;
    struct link_cleanup *cleanups;
    jmp_buf escape;
};

/* Runs `work`, and frees everything. Returns false if it called link_fail. */
bool link_run_job(struct link_job *job, void (*work)(struct link_job *job, void *context), void *context);

#define LINK_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

_Noreturn void link_fail(struct link_job *job, const char *format, ...) LINK_PRINTF(2);
/* Does not repeat a warning. */
void link_warn(struct link_job *job, const char *format, ...) LINK_PRINTF(2);

/* Has `object` released when the job ends, and returns it. NULL means that memory ran out. */
void *link_keep(struct link_job *job, void *object, void (*release)(void *object));
/* Zeroed. */
void *link_allocate(struct link_job *job, size_t bytes);
char *link_format(struct link_job *job, const char *format, ...) LINK_PRINTF(2);

#define LINK_LIST(type)                                                                                      \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count;                                                                                        \
    }
typedef LINK_LIST(const char *) link_words;

/* Gives a new, zeroed item at the list's end. Earlier items may move. */
#define LINK_APPEND(job, list)                                                                               \
    ((list).items = link_grow(job, (list).items, (list).count, sizeof *(list).items),                        \
     &(list).items[(list).count++])
void *link_grow(struct link_job *job, void *items, size_t count, size_t item_bytes);
#define LINK_EACH(item, list)                                                                                \
    for (__auto_type item = (list).items; item && item < (list).items + (list).count; item++)
/* Appends words up to a NULL. */
void link_add_words(struct link_job *job, link_words *words, ...) __attribute__((sentinel));

struct weft_writer *link_buffer(struct link_job *job);
/* The contents, with a NUL after them. Fails the job if memory ran out while they were written. */
char *link_text(struct link_job *job, struct weft_writer *buffer);

#endif
