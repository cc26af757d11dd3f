/* Runs the program of `weft exec` in a child process, and hears of the faults in it and its descendants. */
#ifndef WEFT_CLI_SUPERVISE_H
#define WEFT_CLI_SUPERVISE_H

#include <stdbool.h>

struct ending {
    int status; /* as a shell has it, but a failure if the program succeeded in spite of a fault */
    int signal; /* that ended the program, or 0 */
};

struct ending supervise(char **argv, bool expects_faults);

/* Ends this process by the signal that ended the program, so that a shell acts as if it had run that. */
void supervise_pass_on(int signal);

#endif
