/* Where a lane's values wait for their users. */
#ifndef WEFT_COMPILER_HLS_WRITE_STORAGE_H
#define WEFT_COMPILER_HLS_WRITE_STORAGE_H

#include "compiler/hls/write/text.h"

/* Declares each place in which the node's value waits. */
void declare_copies(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node,
                    const char *type);
/* How a lane reads `value` for `user`, whose token is `token`. */
const char *read_with(const struct pipeline *pipeline, const struct node *value, const struct node *user,
                      const char *token);
/* Puts `value` wherever the node's users read it. */
void store_value(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node,
                 const char *value, const char *token);

#endif
