/* Puts the fault of a kernel in a slot into words. */
#ifndef WEFT_SLOT_FAULT_H
#define WEFT_SLOT_FAULT_H

#include "runtime/core/graph/command.h"

/* The cause of a WEFT_FAULT_SLOT, with the place and the cycle. */
struct weft_message weft_slot_fault_explain(const struct weft_submission *submission);

#endif
