/* Makes ACCESS packets. */
#include "runtime/driver/access_packets.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* An interrupt that comes between two packets is stamped a little late, so they are long. */
    AWAIT_CYCLES = 1 << 20
};

static uint32_t words_from(const struct weft_register_access *access, uint32_t first) {
    return MIN(access->words - first, WEFT_LIMIT_ACCESS_WORDS);
}

static uint32_t cycles_to_wait(const struct weft_register_access *access,
                               const struct weft_access_cursor *cursor) {
    if (access->action != WEFT_ACTION_AWAIT)
        return (uint32_t)access->idle_cycles;
    uint64_t cycles = MIN(access->max_cycles - cursor->waited, AWAIT_CYCLES);
    return (uint32_t)(access->idle_cycles ? MIN(cycles, access->idle_cycles - cursor->idle) : cycles);
}

void weft_access_next(const struct weft_register_access *access, struct weft_access_cursor *cursor,
                      struct weft_packet *packet) {
    uint32_t first = cursor->words_sent, words = words_from(access, first);
    packet->engine = WEFT_ENGINE_REGISTERS;
    packet->op = WEFT_OP_ACCESS;
    packet->length = WEFT_ACCESS_WORDS;
    packet->body[WEFT_ACCESS_ACTION] = access->action;
    packet->body[WEFT_ACCESS_SLOT] = access->slot;
    packet->body[WEFT_ACCESS_OFFSET] = access->offset + first * (uint32_t)sizeof(uint32_t);
    packet->body[WEFT_ACCESS_COUNT] = MAX(words, 1);
    packet->body[WEFT_ACCESS_CYCLES] = cycles_to_wait(access, cursor);
    if (access->action == WEFT_ACTION_WRITE) {
        memcpy(packet->body + WEFT_ACCESS_WORDS, (const uint32_t *)access->values + first,
               words * sizeof(uint32_t));
        packet->length += words;
    }
    cursor->words_sent += words;
}

uint64_t weft_access_deadline(const struct weft_packet *packet) {
    return (uint64_t)packet->body[WEFT_ACCESS_COUNT] * packet->body[WEFT_ACCESS_CYCLES];
}

static bool finish_await(const struct weft_register_access *access, struct weft_access_cursor *cursor,
                         uint32_t awaited, struct weft_outcome *outcome) {
    uint64_t cycles = outcome->end - (cursor->waited ? cursor->last_end : outcome->start);
    cursor->last_end = outcome->end;
    cursor->waited += cycles;
    cursor->idle = awaited & WEFT_AWAITED_MOVED ? 0 : cursor->idle + cycles;
    uint32_t is_raised = (awaited & WEFT_AWAITED_RAISED) != 0;
    bool is_late = cursor->waited >= access->max_cycles;
    if (access->values)
        memcpy(access->values, &is_raised, sizeof is_raised);
    if (is_raised || (is_late && access->is_timed))
        return true;
    if (is_late)
        outcome->fault = WEFT_FAULT_AWAITED_TOO_LONG;
    else if (access->idle_cycles && cursor->idle >= access->idle_cycles)
        outcome->fault = WEFT_FAULT_AWAITED_IDLY;
    return outcome->fault;
}

bool weft_access_finish(const struct weft_register_access *access, struct weft_access_cursor *cursor,
                        const uint32_t *record, struct weft_outcome *outcome) {
    const uint32_t *values = record + WEFT_REPORT_VALUES;
    outcome->counters = (struct weft_counters){0};
    if (outcome->fault)
        return true;
    if (access->action == WEFT_ACTION_AWAIT)
        return finish_await(access, cursor, *values, outcome);
    uint32_t words = words_from(access, cursor->words_ended);
    if (access->action == WEFT_ACTION_READ)
        memcpy((char *)access->values + cursor->words_ended * sizeof *values, values, words * sizeof *values);
    cursor->words_ended += words;
    return cursor->words_ended == access->words;
}
