/* Writes two-state waves in GTKWave's FST format. The writer that comes with a recent Verilator will not do:
   it takes no new signal once time has started, and its file is unreadable until it is closed. */
#ifndef WEFT_SIM_FST_H
#define WEFT_SIM_FST_H

#include "base/array.h"
#include "base/bytes.h"

/* Starts zeroed but for its descriptor. */
struct weft_fst {
    int descriptor;
    bool failed; /* memory ran out, or the disk is full */

    WEFT_VECTOR(struct weft_fst_signal) signals; /* by handle, less 1 */
    uint32_t name_count, scope_count;
    struct weft_writer hierarchy, widths;
    struct weft_writer trailer; /* those two as they end the file; empty while out of date */

    /* A character for each bit of each signal: now, and at the last save. */
    struct weft_writer values, saved_values;
    struct weft_writer unsaved_times;
    uint64_t unsaved_time_count, first_unsaved_time, first_time, time;
    uint64_t block_count, block_bytes;
};

enum {
    WEFT_FST_REAL = 0
};

void weft_fst_enter_scope(struct weft_fst *fst, const char *name, bool is_module);
void weft_fst_leave_scope(struct weft_fst *fst);
/* `bits` may be WEFT_FST_REAL. With a handle that is not 0, this gives that signal a further name. Returns
   the handle, or 0 if memory ran out. */
uint32_t weft_fst_declare(struct weft_fst *fst, const char *name, uint32_t bits, uint32_t handle);

/* Each time is in nanoseconds, and later than the last. One must come between a save and the next change. */
void weft_fst_advance(struct weft_fst *fst, uint64_t time);
/* `digits` has a 0 or a 1 for each bit, highest first. */
void weft_fst_change_bits(struct weft_fst *fst, uint32_t handle, const char *digits);
void weft_fst_change_real(struct weft_fst *fst, uint32_t handle, double value);

/* Leaves a whole file, which needs no closing. If it returns false, the file holds what was saved before. */
bool weft_fst_save(struct weft_fst *fst);

/* Tells a file that was written by these functions from its first bytes. */
bool weft_is_own_fst(const void *head, size_t bytes);

#endif
