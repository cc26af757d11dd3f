/* A line for each message, in one buffer. */
#include "tests/support/messages.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    WAIT_SECONDS = 60
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrival = PTHREAD_COND_INITIALIZER;
static char messages[4096];

void CL_CALLBACK keep_message(const char *text, const void *details, size_t bytes, void *user_data) {
    (void)details, (void)bytes, (void)user_data;
    pthread_mutex_lock(&lock);
    size_t used = strlen(messages);
    snprintf(messages + used, sizeof messages - used, "%s\n", text);
    pthread_cond_broadcast(&arrival);
    pthread_mutex_unlock(&lock);
}

static const char *take_within(int seconds) {
    static char taken[sizeof messages];
    const struct timespec deadline = {.tv_sec = time(NULL) + seconds};
    pthread_mutex_lock(&lock);
    while (!*messages && !pthread_cond_timedwait(&arrival, &lock, &deadline))
        continue;
    memcpy(taken, messages, sizeof taken);
    *messages = '\0';
    pthread_mutex_unlock(&lock);
    return taken;
}

const char *take_messages(void) {
    return take_within(WAIT_SECONDS);
}

const char *take_any_messages(void) {
    return take_within(0);
}
