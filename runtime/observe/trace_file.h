/* Writes the Trace Event Format's JSON. Between events the file is complete, so it survives a crash. */
#ifndef WEFT_TRACE_FILE_H
#define WEFT_TRACE_FILE_H

#include "base/message.h"
#include "runtime/core/graph/track.h"

bool weft_trace_file_open(const char *path, struct weft_message *error);
bool weft_trace_file_is_open(void);

/* An event is begun, given further members, and ended. After weft_trace_arguments, members go to its "args".
 */
void weft_trace_begin(const char *phase, const char *name, struct weft_mark mark);
void weft_trace_text(const char *key, const char *text);
void weft_trace_number(const char *key, int64_t number);
void weft_trace_thousandths(const char *key, uint64_t number);
void weft_trace_arguments(void);
void weft_trace_end(void);
/* A whole event, which gives the mark's "process_name" or "thread_name". */
void weft_trace_name(const char *what, struct weft_mark mark, const char *name);

/* Hands the events so far to the system. */
void weft_trace_flush(void);

#endif
