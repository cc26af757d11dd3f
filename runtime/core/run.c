/* Runs the devices in slices. Nothing that decides a slice's length depends on the host's pace. */
#include "runtime/core/run.h"

#include "runtime/core/graph.h"
#include "runtime/core/lock.h"
#include "runtime/core/progress.h"
#include "runtime/core/scheduler.h"

#include <sys/param.h>

enum {
    SIMULATED_SLICE = 8192, /* cycles between chances for other threads to take the lock */
    CARD_SLICE = 131072,
    FIRST_POLL = 2048,
    LONGEST_POLL = 262144,
    QUIET_US = 2000, /* without a new command, before the background thread starts the clock */
    QUIET_ROUNDS = 10,
};

struct run {
    weft_goal reached;
    void *argument;
    uint64_t cycles_left;
    bool cards_only;
};

/* One thread runs the clock at a time. This is the epoch of its process, so that a fork frees the clock. */
static unsigned runner;

static bool clock_is_taken(void) {
    return runner == weft_process_epoch();
}

static bool takes_part(const struct weft_hardware *hardware, const struct run *run) {
    return hardware->jobs && !(run->cards_only && hardware->shape->simulated);
}

/* The device whose driver lets the time pass. Simulated devices share a clock, so any one of them will do. */
static struct weft_hardware *find_pacer(const struct run *run) {
    struct weft_hardware *pacer = NULL;
    for (cl_uint i = 0; i < weft_platform.device_count; i++) {
        struct weft_hardware *hardware = weft_platform.devices[i]->hardware;
        if (takes_part(hardware, run) && (!pacer || (hardware->shape->simulated && !pacer->shape->simulated)))
            pacer = hardware;
    }
    return pacer;
}

static bool finish_a_job(struct weft_hardware *hardware, uint64_t cycles) {
    struct weft_job *job = weft_driver_run(hardware->driver, cycles);
    if (job)
        weft_schedule_after(job);
    return job;
}

/* Returns true if a job ended. */
static bool run_slice(struct run *run, struct weft_hardware *pacer) {
    uint64_t before = weft_driver_now(pacer->driver);
    bool finished = false;
    for (cl_uint i = 0; i < weft_platform.device_count; i++) {
        struct weft_hardware *hardware = weft_platform.devices[i]->hardware;
        if (hardware != pacer && takes_part(hardware, run))
            finished |= finish_a_job(hardware, 0);
    }
    uint64_t slice = pacer->shape->simulated ? SIMULATED_SLICE : CARD_SLICE;
    finished |= finish_a_job(pacer, finished ? 0 : MIN(slice, run->cycles_left));
    uint64_t passed = weft_driver_now(pacer->driver) - before;
    run->cycles_left -= MIN(passed, run->cycles_left);
    return finished;
}

static void take_clock(struct run *run) {
    runner = weft_process_epoch();
    for (;;) {
        weft_schedule();
        struct weft_hardware *pacer = find_pacer(run);
        if (!pacer || !run->cycles_left || run->reached(run->argument))
            break;
        bool finished = run_slice(run, pacer);
        weft_progress_update();
        weft_lock_share(!finished);
    }
    runner = 0;
    weft_wake(WEFT_TOPIC_GRAPH);
}

bool weft_run_towards(weft_goal reached, void *argument) {
    weft_graph_flush();
    while (!reached(argument)) {
        if (!weft_scheduler_has_work())
            return false;
        if (clock_is_taken())
            weft_sleep(WEFT_TOPIC_GRAPH);
        else
            take_clock(&(struct run){.reached = reached, .argument = argument, .cycles_left = UINT64_MAX});
    }
    weft_progress_erase();
    return true;
}

void weft_run_until(weft_goal reached, void *argument) {
    while (!weft_run_towards(reached, argument))
        weft_sleep(WEFT_TOPIC_GRAPH);
}

static bool has_ended(void *event) {
    return weft_event_ended(event);
}

void weft_run_poll(cl_event event) {
    static uint64_t cycles = FIRST_POLL, sequence;
    if (sequence != weft_graph_sequence())
        cycles = FIRST_POLL;
    sequence = weft_graph_sequence();
    weft_graph_flush();
    if (!clock_is_taken() && weft_scheduler_has_work())
        take_clock(&(struct run){.reached = has_ended, .argument = event, .cycles_left = cycles});
    cycles = weft_event_ended(event) ? FIRST_POLL : MIN(2 * cycles, LONGEST_POLL);
}

static bool callbacks_need_the_clock(void) {
    return weft_callbacks_awaited() && (weft_scheduler_has_work() || !TAILQ_EMPTY(&weft_graph_queued));
}

static bool a_card_needs_feeding(void) {
    for (cl_uint i = 0; i < weft_platform.device_count; i++) {
        const struct weft_hardware *hardware = weft_platform.devices[i]->hardware;
        if (!hardware->shape->simulated && weft_scheduler_has_work_for(hardware))
            return true;
    }
    return false;
}

/* `wanted` points to whether some callback should be awaited. */
static bool awaited_is(void *wanted) {
    return weft_callbacks_awaited() == *(bool *)wanted;
}

/* Lets a batch of commands reach the device together. */
static void await_quiet(void) {
    uint64_t seen = 0;
    for (int round = 0; round < QUIET_ROUNDS && seen != weft_graph_sequence(); round++) {
        seen = weft_graph_sequence();
        weft_nap(QUIET_US);
    }
}

static void *run_forever(void *unused) {
    weft_lock();
    for (;;) {
        if (callbacks_need_the_clock()) {
            await_quiet();
            weft_run_towards(awaited_is, &(bool){false});
        } else if (!a_card_needs_feeding()) {
            weft_sleep(WEFT_TOPIC_BACKGROUND);
        } else if (clock_is_taken()) {
            weft_sleep(WEFT_TOPIC_GRAPH);
        } else {
            take_clock(&(struct run){awaited_is, &(bool){true}, UINT64_MAX, .cards_only = true});
        }
    }
    return unused;
}

void weft_run_in_background(void) {
    static struct weft_thread thread = {.main = run_forever};
    if ((callbacks_need_the_clock() || a_card_needs_feeding()) && weft_thread_ensure(&thread))
        weft_wake(WEFT_TOPIC_BACKGROUND);
}
