/* A mutex that knows who wants it, since a thread that runs the simulator would otherwise take it back before
   any other woke. */
#include "runtime/core/objects/lock.h"

#include "base/clock.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/queue.h>
#include <time.h>

#define LINGER_SECONDS 50e-6

enum {
    LINGER_ROUNDS = 20
};

struct sleeper {
    weft_goal reached;
    void *argument;
    double deadline; /* in host seconds */
    bool woken;
    pthread_cond_t alarm;
    LIST_ENTRY(sleeper) link;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, sleeper) sleepers;
static atomic_uint contenders; /* with the sleepers that have been woken */
static uint64_t turns;         /* how often the lock has been taken */
static _Thread_local unsigned depth;

static bool is_past(double deadline) {
    return isfinite(deadline) && weft_host_seconds() >= deadline;
}

/* One whose time is up has woken by itself, but must be counted. */
static void wake_sleepers(void) {
    struct sleeper *sleeper = NULL;
    LIST_FOREACH (sleeper, &sleepers, link) {
        if (!sleeper->woken && (sleeper->reached(sleeper->argument) || is_past(sleeper->deadline))) {
            sleeper->woken = true;
            contenders++;
            pthread_cond_signal(&sleeper->alarm);
        }
    }
}

void weft_lock(void) {
    if (depth++)
        return;
    contenders++;
    pthread_mutex_lock(&mutex);
    contenders--;
    turns++;
}

void weft_unlock(void) {
    weft_assert_locked();
    if (depth == 1) {
        wake_sleepers();
        pthread_mutex_unlock(&mutex);
    }
    depth--;
}

void weft_assert_locked(void) {
    assert(depth > 0);
}

bool weft_lock_is_reentered(void) {
    return depth > 1;
}

static int await_alarm(struct sleeper *self) {
    if (isinf(self->deadline))
        return pthread_cond_wait(&self->alarm, &mutex);
    time_t seconds = (time_t)self->deadline;
    struct timespec deadline = {seconds, (long)((self->deadline - (double)seconds) * 1e9)};
    return pthread_cond_clockwait(&self->alarm, &mutex, CLOCK_MONOTONIC, &deadline);
}

/* The goal may be lost again before the sleeper has the lock. */
static void sleep_until(weft_goal reached, void *argument, double deadline) {
    weft_assert_locked();
    while (!reached(argument) && !is_past(deadline)) {
        assert(!weft_lock_is_reentered() && "the interrupted call may be halfway through a change");
        struct sleeper self = {reached, argument, deadline, .alarm = PTHREAD_COND_INITIALIZER};
        wake_sleepers();
        LIST_INSERT_HEAD(&sleepers, &self, link);
        while (!self.woken && !await_alarm(&self))
            continue;
        LIST_REMOVE(&self, link);
        pthread_cond_destroy(&self.alarm);
        contenders -= self.woken;
        turns++;
    }
}

void weft_sleep_until(weft_goal reached, void *argument) {
    sleep_until(reached, argument, INFINITY);
}

void weft_sleep_at_most(double seconds, weft_goal reached, void *argument) {
    sleep_until(reached, argument, weft_host_seconds() + seconds);
}

static bool never(void *unused) {
    (void)unused;
    return false;
}

void weft_nap(double seconds) {
    weft_sleep_at_most(seconds, never, NULL);
}

static bool turn_has_come(void *turn) {
    return turns >= *(uint64_t *)turn;
}

void weft_lock_share(bool linger) {
    uint64_t own_turn = turns;
    wake_sleepers();
    weft_sleep_until(turn_has_come, &(uint64_t){turns + contenders});
    for (int round = 0; linger && round < LINGER_ROUNDS && turns > own_turn + 1; round++) {
        own_turn = turns;
        weft_nap(LINGER_SECONDS);
    }
}

/* The child of a fork has none of the other threads. */
static void unlock_in_child(void) {
    LIST_INIT(&sleepers);
    contenders = 0;
    weft_unlock();
}

__attribute__((constructor)) static void guard_forks(void) {
    pthread_atfork(weft_lock, weft_unlock, unlock_in_child);
}
