/* An attempt watches the state for three equal stretches. The first finds the words that change, and the
   second the period after which most of those are back where they were. The third takes the bits that differ
   across one such period to the proof. An attempt that fails is made again, for longer, when the stillness
   has doubled. */
#include "sim/region/hang.h"

#include "sim/region/proof.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LEAST_STRETCH = 1024,
    MOST_STRETCH = 1 << 18,
    STILL_CYCLES_A_STRETCH_CYCLE = 256,
    MOST_ACTIVE_WORDS = 1024,
    /* The whole state is compared in so many cycles at each end of the first stretch. */
    SCANS = 8,
    /* A proof may take about as long as the stillness has: a step costs as much as this much state does in a
     * cycle. */
    STATE_BYTES_A_STEP = 4096,
    /* A call that nothing else can release is examined after this part of the deadlock limit. */
    HASTE = 16,
    LEAST_STEPS = 100000000,
};

struct weft_hang_attempt {
    uint64_t first_cycle, stretch, period, best_distance;
    bool hangs;
    size_t active[MOST_ACTIVE_WORDS], active_count; /* their offsets */
    uint8_t *is_fixed, *is_active;                  /* for each byte, and for each word */
    uint8_t earlier[];                              /* the state; at last, how it differs */
};

void weft_hang_search_stop(struct weft_hang_search *search) {
    free(search->attempt);
    search->attempt = NULL;
}

static void hold_fixed(struct weft_hang_search *search, const void *place, size_t bytes) {
    memset(search->attempt->is_fixed + ((const uint8_t *)place - search->state.bytes), 1, bytes);
}

/* With no memory for it, there is no attempt. */
static void begin_attempt(struct weft_hang_search *search, const struct weft_region_report *report,
                          uint64_t cycle) {
    size_t bytes = search->state.count;
    struct weft_hang_attempt *attempt = search->attempt = calloc(1, sizeof *attempt + 3 * bytes);
    uint64_t still = cycle - search->still_since;
    search->next_attempt = 2 * still;
    search->has_attempted = true;
    if (!attempt)
        return;
    attempt->first_cycle = cycle;
    attempt->stretch = MIN(MAX(still / STILL_CYCLES_A_STRETCH_CYCLE, LEAST_STRETCH), MOST_STRETCH);
    attempt->best_distance = UINT64_MAX;
    attempt->is_fixed = attempt->earlier + bytes;
    attempt->is_active = attempt->is_fixed + bytes;
    memcpy(attempt->earlier, search->state.bytes, bytes);
    hold_fixed(search, search->device_cycle, sizeof *search->device_cycle);
    for (uint32_t slot = 0; slot < report->image->slot_count; slot++) {
        const struct weft_monitor *monitor = report->slots[slot].monitor;
        for (size_t i = 0; i < WEFT_WATCHDOG_COUNTERS; i++)
            hold_fixed(search, monitor->counters[i].place, monitor->counters[i].bytes);
    }
}

static uint32_t difference_at(const struct weft_hang_search *search, size_t offset) {
    uint32_t now = 0, earlier = 0;
    memcpy(&now, search->state.bytes + offset, sizeof now);
    memcpy(&earlier, search->attempt->earlier + offset, sizeof earlier);
    return now ^ earlier;
}

static void find_active_words(struct weft_hang_search *search) {
    struct weft_hang_attempt *attempt = search->attempt;
    for (size_t offset = 0; offset < search->state.count && attempt->active_count < MOST_ACTIVE_WORDS;
         offset += sizeof(uint32_t)) {
        if (difference_at(search, offset) && !attempt->is_fixed[offset] && !attempt->is_active[offset]) {
            attempt->is_active[offset] = true;
            attempt->active[attempt->active_count++] = offset;
        }
    }
}

/* It is best that a word is the same. Failing that, a counter's low bits may be, and they often pace a
 * kernel. */
static uint64_t distance(const struct weft_hang_search *search) {
    const struct weft_hang_attempt *attempt = search->attempt;
    uint64_t sum = 0;
    for (size_t i = 0; i < attempt->active_count && sum < attempt->best_distance; i++) {
        uint32_t difference = difference_at(search, attempt->active[i]);
        if (difference)
            sum += 256 - (unsigned)__builtin_ctz(difference);
    }
    return sum;
}

/* Returns whether the attempt is over, and then `hangs` has its verdict. */
static bool advance(struct weft_hang_search *search, struct weft_region_look *look, bool *hangs) {
    struct weft_hang_attempt *attempt = search->attempt;
    uint64_t age = look->cycle - attempt->first_cycle, stretch = attempt->stretch;
    look->next_cycle = look->cycle + 1;
    if (age < stretch) {
        if (age < SCANS || age >= stretch - SCANS)
            find_active_words(search);
    } else if (age == stretch || age == 2 * stretch) {
        memcpy(attempt->earlier, search->state.bytes, search->state.count);
    } else if (age < 2 * stretch) {
        uint64_t found = distance(search);
        if (found < attempt->best_distance)
            attempt->best_distance = found, attempt->period = age - stretch;
    } else if (age == 2 * stretch + attempt->period) {
        for (size_t i = 0; i < search->state.count; i++)
            attempt->earlier[i] = attempt->is_fixed[i] ? 0 : attempt->earlier[i] ^ search->state.bytes[i];
        uint64_t steps = (look->cycle - search->still_since) * (search->state.count / STATE_BYTES_A_STEP);
        attempt->hangs = weft_prove_hang(&(struct weft_stillness){
            search->state, attempt->earlier, attempt->is_fixed, MAX(steps, LEAST_STEPS)});
    }
    /* The period may differ in a model that is built for waves, but the cycle of the verdict does not. */
    *hangs = attempt->hangs;
    return age >= 3 * stretch;
}

/* Whether streams link a running call to a kernel that the host may yet call. */
static bool may_be_released(const struct weft_region_report *report, uint32_t linked) {
    const struct weft_device_image *image = report->image;
    for (uint32_t slot = 0; slot < image->slot_count; slot++)
        if (linked >> slot & 1 && !(report->slots[slot].monitor->call & WEFT_CALL_IS_RUNNING) &&
            image->kernels[image->slots[slot].kernel].register_count)
            return true;
    return false;
}

uint32_t weft_hang_search_look(struct weft_hang_search *search, const struct weft_region_report *report,
                               struct weft_region_look *look) {
    /* A call that may rightly stand still for ever has no limits. */
    uint32_t limited = 0;
    uint64_t still = UINT64_MAX, patience = 0;
    for (uint32_t slot = 0; slot < report->image->slot_count; slot++) {
        const struct weft_monitor *monitor = report->slots[slot].monitor;
        if (monitor->call & WEFT_CALL_IS_RUNNING && monitor->idle_limit && monitor->deadlock_limit) {
            limited |= 1U << slot;
            still = MIN(still, *monitor->idle_cycles);
            patience = MAX(patience, monitor->deadlock_limit);
        }
    }
    uint64_t still_since = limited ? look->cycle - still : UINT64_MAX;
    if (search->still_since != still_since) {
        /* An attempt costs time, so a kernel that has gone on after one is given longer. */
        search->false_starts += search->has_attempted && HASTE >> search->false_starts > 1;
        search->has_attempted = false;
        weft_hang_search_stop(search);
        search->still_since = still_since;
        search->next_attempt =
            may_be_released(report, look->running) ? patience : patience / (HASTE >> search->false_starts);
    }
    if (!limited)
        return 0;
    if (!search->attempt && still >= search->next_attempt)
        begin_attempt(search, report, look->cycle);
    bool hangs = false;
    if (search->attempt && !advance(search, look, &hangs))
        return 0;
    weft_hang_search_stop(search);
    look->next_cycle = search->still_since + search->next_attempt;
    hangs &= !(report->host_polls || report->host_has_deadline) || still >= patience;
    search->has_attempted &= !hangs;
    return hangs ? limited : 0;
}
