/* Runs one program on each of several shapes, some at a time, and keeps each run's figures or its failure. */
#ifndef WEFT_CLI_TRIALS_H
#define WEFT_CLI_TRIALS_H

#include "base/bytes.h"
#include "base/shape.h"
#include "cli/exec/stats.h"

struct trial {
    const char *name; /* the shape, as the user wrote it */
    struct weft_shape shape;

    struct weft_message failure; /* empty if there was none */
    struct weft_writer output;   /* the last lines that a program printed before it failed */
    struct run_stats stats;
};

typedef WEFT_VECTOR(struct trial) trial_list;

/* These exit on a shape that is not legal. */
struct command;
void trials_add(trial_list *trials, const struct command *command, const char *shape);
void trials_add_named(trial_list *trials, const struct command *command);
void trials_free(trial_list *trials);

/* `exec_words` are the options and the program for `weft exec`, and then NULL. */
void trials_run(trial_list *trials, const char *const *exec_words, size_t at_once);

#endif
