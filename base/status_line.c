/* Draws the status line with carriage returns and spaces, which work on any terminal. */
#include "base/status_line.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    MOST_COLUMNS = 120
};

/* The lock of stderr guards this: unlike a mutex, it is free again in the child of a fork. */
static char on_screen[MOST_COLUMNS];
static atomic_bool is_shown;

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static size_t columns(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col && size.ws_col < MOST_COLUMNS ? size.ws_col : MOST_COLUMNS;
}

static void draw(const char line[MOST_COLUMNS]) {
    flockfile(stderr);
    if (strcmp(line, on_screen) != 0 && !is_in_background()) {
        fprintf(stderr, "\r%-*s%s", (int)strlen(on_screen), line, *line ? "" : "\r");
        memcpy(on_screen, line, sizeof on_screen);
        is_shown = *line;
    }
    funlockfile(stderr);
}

void weft_status_show(const char *format, ...) {
    char line[MOST_COLUMNS] = "";
    va_list arguments;
    va_start(arguments, format);
    /* The last column stays free: a line that wraps cannot be overwritten. */
    vsnprintf(line, columns(), format, arguments);
    va_end(arguments);
    draw(line);
}

void weft_status_erase(void) {
    if (is_shown)
        draw((char[MOST_COLUMNS]){""});
}

/* In one write, so that it is not mixed with the lines of other processes. */
void weft_warn(const char *format, ...) {
    char text[PIPE_BUF];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    weft_status_erase();
    fprintf(stderr, "weft: %s\n", text);
}
