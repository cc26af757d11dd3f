/* Writes the journal that journal_entry.h describes, if WEFT_JOURNAL names one. */
#ifndef WEFT_JOURNAL_H
#define WEFT_JOURNAL_H

#include "runtime/core/graph/command.h"

bool weft_journal_open(struct weft_message *error);
/* For the submission that ran a kernel. */
void weft_journal_add(const struct weft_submission *submission);

#endif
