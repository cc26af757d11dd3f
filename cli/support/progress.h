/* A line on the terminal that says what long work is doing, and for how long. It is on standard error, and
   only when that is a terminal with this process in its foreground. WEFT_PROGRESS=0 hides it. */
#ifndef WEFT_CLI_PROGRESS_H
#define WEFT_CLI_PROGRESS_H

/* Shows the line, or changes its text, which must be ASCII. */
__attribute__((format(printf, 1, 2))) void progress_show(const char *format, ...);
/* For work that a log should explain too: with no terminal this prints a plain line, and with one nothing. */
__attribute__((format(printf, 1, 2))) void progress_log(const char *format, ...);

/* Erases the line. Call it before printing anything else; command_fail does. */
void progress_end(void);

#endif
