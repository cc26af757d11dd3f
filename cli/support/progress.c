/* Puts the activity on the status line. A thread keeps its seconds running while the caller is blocked. */
#include "cli/support/progress.h"

#include "base/clock.h"
#include "base/settings.h"
#include "base/status_line.h"
#include "base/thread.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 200000,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char activity[120]; /* empty when there is no line */
static double began;

static bool is_hidden(void) {
    return weft_setting_text(WEFT_SETTING_PROGRESS) && !weft_setting_number(WEFT_SETTING_PROGRESS);
}

static void draw(void) {
    if (*activity)
        weft_status_show("weft: %s (%d s)", activity, (int)(weft_host_seconds() - began));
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
    if (is_hidden() || !isatty(STDERR_FILENO))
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

void progress_log(const char *format, ...) {
    if (is_hidden() || isatty(STDERR_FILENO))
        return;
    char line[2 * sizeof activity];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "weft: %s\n", line);
}

void progress_end(void) {
    pthread_mutex_lock(&lock);
    *activity = '\0';
    weft_status_erase();
    pthread_mutex_unlock(&lock);
}
