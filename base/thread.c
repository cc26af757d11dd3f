/* Starts threads, and counts forks. */
#include "base/thread.h"

#include <pthread.h>
#include <signal.h>

static unsigned epoch = 1;

static void begin_epoch(void) {
    epoch++;
}

__attribute__((constructor)) static void count_forks(void) {
    pthread_atfork(NULL, NULL, begin_epoch);
}

unsigned weft_process_epoch(void) {
    return epoch;
}

bool weft_thread_ensure(struct weft_thread *thread) {
    if (thread->epoch == epoch)
        return true;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t id;
    if (pthread_create(&id, NULL, thread->main, NULL) == 0) {
        pthread_detach(id);
        thread->epoch = epoch;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread->epoch == epoch;
}
