/* Prints shapes side by side, with their areas and, if the program has been run on them, its cycles. */
#ifndef WEFT_CLI_REPORT_H
#define WEFT_CLI_REPORT_H

#include "cli/explore/trials.h"

void report_print(const trial_list *trials, bool have_run, bool as_json);

#endif
