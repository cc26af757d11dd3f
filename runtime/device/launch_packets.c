/* LAUNCH packets. The units of a launch take its work-groups in turn. */
#include "runtime/device/launch_packets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct weft_stacks *weft_stacks_acquire(struct weft_stacks **current, struct weft_heap *heap,
                                        const struct weft_device_shape *shape, uint32_t item_bytes,
                                        struct weft_message *error) {
    if (!*current || (*current)->item_bytes < item_bytes) {
        struct weft_stacks *stacks = malloc(sizeof *stacks);
        if (!stacks) {
            weft_fail(error, "out of host memory");
            return NULL;
        }
        weft_stacks_release(*current, heap);
        *current = NULL;
        stacks->item_bytes = roundup(item_bytes, sizeof(uint32_t));
        stacks->unit_bytes = stacks->item_bytes * shape->lanes * shape->warps;
        stacks->bytes = (uint64_t)stacks->unit_bytes * shape->units;
        stacks->address = weft_heap_allocate(heap, stacks->bytes);
        stacks->users = 1;
        if (!stacks->address) {
            weft_fail(error,
                      "its private memory, %u bytes for each work-item, needs %" PRIu64
                      " bytes of global memory, which are not free",
                      item_bytes, stacks->bytes);
            free(stacks);
            return NULL;
        }
        *current = stacks;
    }
    (*current)->users++;
    return *current;
}

void weft_stacks_release(struct weft_stacks *stacks, struct weft_heap *heap) {
    if (!stacks || --stacks->users)
        return;
    weft_heap_free(heap, stacks->address, stacks->bytes);
    free(stacks);
}

/* Saturates, as only small products matter. */
static uint32_t volume(const uint32_t *extent) {
    uint32_t area = 0, product = 0;
    bool overflows = __builtin_mul_overflow(extent[0], extent[1], &area) ||
                     __builtin_mul_overflow(area, extent[2], &product);
    return overflows ? UINT32_MAX : product;
}

uint32_t weft_launch_units(const struct weft_launch *launch) {
    uint32_t spare = launch->unit_mask;
    for (uint32_t groups = volume(launch->parameters + WEFT_PARAM_GROUP_COUNT); groups && spare; groups--)
        spare &= spare - 1;
    return launch->unit_mask & ~spare;
}

void weft_launch_packet(const struct weft_launch *launch, const struct weft_device_shape *shape,
                        const struct weft_stacks *stacks, uint32_t unit, struct weft_packet *packet) {
    uint32_t units = weft_launch_units(launch);
    uint32_t group_size = volume(launch->parameters + WEFT_PARAM_LOCAL_SIZE);
    bool needs_slots = launch->uses_barrier || launch->local_bytes;
    uint32_t *body = packet->body;

    packet->engine = WEFT_ENGINE_UNIT + unit;
    packet->op = WEFT_OP_LAUNCH;
    packet->length = WEFT_LAUNCH_WORDS + launch->parameter_words;
    body[WEFT_LAUNCH_PROGRAM_BASE] = launch->program_address;
    body[WEFT_LAUNCH_PROGRAM_BYTES] = launch->program_bytes;
    body[WEFT_LAUNCH_ENTRY] = launch->entry;
    body[WEFT_LAUNCH_PRIVATE_BASE] = stacks ? stacks->address + unit * stacks->unit_bytes : 0;
    body[WEFT_LAUNCH_PRIVATE_BYTES] = roundup(launch->private_bytes, sizeof(uint32_t));
    body[WEFT_LAUNCH_LOCAL_BYTES] = roundup(launch->local_bytes, WEFT_LIMIT_LINE_BYTES);
    body[WEFT_LAUNCH_GROUP_WARPS] = needs_slots ? howmany(group_size, shape->lanes) : 0;
    body[WEFT_LAUNCH_FIRST_GROUP] = __builtin_popcount(units & ((UINT32_C(1) << unit) - 1));
    body[WEFT_LAUNCH_GROUP_GAP] = __builtin_popcount(units) - 1;
    body[WEFT_LAUNCH_MAX_CYCLES_LO] = launch->max_cycles;
    body[WEFT_LAUNCH_MAX_CYCLES_HI] = launch->max_cycles >> 32;
    memcpy(body + WEFT_LAUNCH_WORDS, launch->parameters, launch->parameter_words * sizeof *body);
}
