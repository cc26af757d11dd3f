/* JUnit XML, as CI services show it. */
#ifndef WEFT_CLI_JUNIT_H
#define WEFT_CLI_JUNIT_H

#include "cli/exec/verdict.h"

/* Fails, and prints why, if the file holds anything but an earlier report. */
bool junit_may_write(const char *path);
/* Writes a test case for the program's exit status, and one for each kernel. Prints why, if it fails. */
bool junit_write(const char *path, const char *program, int status, const struct verdicts *verdicts);

#endif
