/* The rules of WEFT_CHECK: accesses stay in their buffers, and a whole group reaches each barrier. */
#include "sim/watch/checker.h"

#include "formats/printf_buffer.h"
#include "protocol/protocol.h"

#include <string.h>

static struct weft_item_position place_of(const struct weft_checker *checker, struct weft_item_event event) {
    const uint32_t *item = checker->threads[event.thread].item;
    return (struct weft_item_position){event.pc, {item[0], item[1], item[2]}};
}

static void add_finding(struct weft_item_event event, struct weft_finding finding) {
    struct weft_watch *watch = event.watch;
    for (size_t i = 0; i < watch->finding_count; i++)
        if (watch->findings[i].place.pc == finding.place.pc)
            return;
    finding.cycle = event.cycle;
    if (watch->finding_count < WEFT_MOST_FINDINGS)
        watch->findings[watch->finding_count++] = finding;
}

void weft_checker_start_item(struct weft_checker *checker, uint32_t thread, bool opens_group,
                             const uint32_t item[3]) {
    if (opens_group) {
        checker->newest_group = thread;
        checker->groups[thread] = (struct weft_group_state){0};
    }
    memcpy(checker->threads[thread].item, item, sizeof checker->threads[thread].item);
    checker->threads[thread].group = checker->newest_group;
}

static bool is_global(uint32_t address) {
    return address < WEFT_ADDRESS_GLOBAL_END;
}

/* An index below the group's first byte lands in the top of the window beneath, far above any program. */
static bool is_local(uint32_t address) {
    return address - (WEFT_ADDRESS_LOCAL - WEFT_LIMIT_PROGRAM_BYTES) < 8u * WEFT_LIMIT_PROGRAM_BYTES;
}

/* How far the access reaches outside; 0 if it is within. */
static uint64_t overreach(const struct weft_allowed_range *range, uint32_t address, uint32_t bytes) {
    uint64_t end = (uint64_t)address + bytes, limit = (uint64_t)range->address + range->bytes;
    if (address < range->address)
        return range->address - address;
    return end > limit ? end - limit : 0;
}

/* Otherwise it gives `finding` its kind and its nearest range, unless it already has a nearer one. */
static bool is_allowed(const struct weft_watch *watch, struct weft_finding *finding) {
    uint32_t address = finding->address, bytes = finding->bytes;
    uint64_t least = finding->nearest ? overreach(finding->nearest, address, bytes) : UINT64_MAX;
    for (size_t i = 0; i < watch->range_count; i++) {
        const struct weft_allowed_range *range = &watch->ranges[i];
        uint64_t distance = overreach(range, address, bytes);
        if (!distance && !(finding->writes && range->read_only))
            return true;
        if (distance < least && is_global(range->address) == is_global(address)) {
            least = distance;
            finding->nearest = range;
        }
    }
    finding->kind = least ? WEFT_FINDING_OUT_OF_BOUNDS : WEFT_FINDING_READ_ONLY;
    return false;
}

void weft_checker_access(const struct weft_checker *checker, struct weft_item_event event, uint32_t address,
                         uint32_t bytes, bool writes) {
    /* Hardware itself guards private and constant memory. */
    if (!is_global(address) && !is_local(address))
        return;
    const uint32_t *printed = event.watch->printf_buffer;
    if (printed && address - *printed < WEFT_PRINTF_HEADER_BYTES + WEFT_PRINTF_CAPACITY)
        return;
    struct weft_finding finding = {
        .place = place_of(checker, event), .address = address, .bytes = bytes, .writes = writes};
    if (!is_allowed(event.watch, &finding))
        add_finding(event, finding);
}

void weft_checker_slot_write(struct weft_watch *const *watches, uint64_t cycle, uint32_t address,
                             uint32_t bytes) {
    struct weft_finding finding = {.address = address, .bytes = bytes, .writes = true};
    struct weft_item_event event = {.cycle = cycle};
    for (int slot = 0; slot < WEFT_LIMIT_SLOTS; slot++) {
        const struct weft_allowed_range *nearest = finding.nearest;
        if (watches[slot] && is_allowed(watches[slot], &finding))
            return;
        if (finding.nearest != nearest)
            event.watch = watches[slot];
    }
    if (event.watch)
        add_finding(event, finding);
}

void weft_checker_stop(struct weft_checker *checker, struct weft_item_event event, bool ends) {
    struct weft_group_state *group = &checker->groups[checker->threads[event.thread].group];
    struct weft_item_position place = place_of(checker, event);
    if (ends && !group->ended++)
        group->first_ended = place;
    if (!ends && !group->waiting++)
        group->first_waiting = place;

    struct weft_finding finding = {.place = group->first_waiting};
    if (group->waiting && group->ended) {
        finding.kind = WEFT_FINDING_BARRIER_MISSED;
        finding.other = group->first_ended;
        add_finding(event, finding);
    } else if (!ends && place.pc != group->first_waiting.pc) {
        finding.kind = WEFT_FINDING_BARRIERS_DIFFER;
        finding.other = place;
        add_finding(event, finding);
    }
    if (group->waiting + group->ended == event.watch->group_size)
        group->waiting = 0;
}
