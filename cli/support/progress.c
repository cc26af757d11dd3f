/* Draws the progress line. A thread keeps its seconds running while the caller is blocked. */
#include "cli/support/progress.h"

#include "base/clock.h"
#include "base/settings.h"
#include "base/thread.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    MOST_COLUMNS = 120,
    TICK_MICROSECONDS = 200000,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char activity[MOST_COLUMNS]; /* empty when there is no line */
static char on_screen[MOST_COLUMNS];
static double began;

static bool is_wanted(void) {
    bool is_hidden = weft_setting_text(WEFT_SETTING_PROGRESS) && !weft_setting_number(WEFT_SETTING_PROGRESS);
    return !is_hidden && isatty(STDERR_FILENO);
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/* The last column stays free: a line that wraps cannot be overwritten. */
static size_t columns(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col && size.ws_col < MOST_COLUMNS ? size.ws_col : MOST_COLUMNS;
}

/* Spaces erase on any terminal, where an escape sequence would not. */
static void draw(void) {
    char line[MOST_COLUMNS] = "";
    if (*activity &&
        snprintf(line, columns(), "weft: %s (%d s)", activity, (int)(weft_host_seconds() - began)) < 0)
        return;
    if (strcmp(line, on_screen) == 0 || is_in_background())
        return;
    fprintf(stderr, "\r%-*s%s", (int)strlen(on_screen), line, *line ? "" : "\r");
    memcpy(on_screen, line, sizeof line);
}

static void *tick(void *unused) {
    for (;;) {
        usleep(TICK_MICROSECONDS);
        pthread_mutex_lock(&lock);
        draw();
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void progress_show(const char *format, ...) {
    static struct weft_thread ticker = {.main = tick};
    if (!is_wanted())
        return;
    pthread_mutex_lock(&lock);
    weft_thread_ensure(&ticker);
    if (!*activity)
        began = weft_host_seconds();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(activity, sizeof activity, format, arguments);
    va_end(arguments);
    draw();
    pthread_mutex_unlock(&lock);
}

void progress_end(void) {
    pthread_mutex_lock(&lock);
    *activity = '\0';
    draw();
    pthread_mutex_unlock(&lock);
}
