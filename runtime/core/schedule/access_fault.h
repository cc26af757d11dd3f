/* Fails an access to a kernel's registers, or a loan, with the cause in words. */
#ifndef WEFT_ACCESS_FAULT_H
#define WEFT_ACCESS_FAULT_H

#include "runtime/core/graph/command.h"

void weft_access_fault_report(const struct weft_submission *submission);

#endif
