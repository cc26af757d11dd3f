/* The slot region, as the driver sees it. */
#include "runtime/driver/slots.h"

#include "formats/device_image.h"

#include <string.h>

void weft_slots_start(struct weft_slots *slots, struct weft_channel *channel) {
    *slots = (struct weft_slots){.channel = channel, .image = weft_channel_read(channel, WEFT_REG_IMAGE)};
    slots->fixed = slots->image || !channel->transport->ops->load_image;
}

void weft_slots_after_reset(struct weft_slots *slots) {
    if (!slots->fixed)
        slots->image = slots->channel->slots = 0;
}

bool weft_slots_hold(const struct weft_slots *slots, const struct weft_device_image *image) {
    return slots->image == image->id && slots->owner == image->owner && slots->channel->slots;
}

static bool any_busy(const struct weft_channel *channel) {
    for (uint32_t slot = 0; slot < channel->slots; slot++)
        if (channel->packets_queued[WEFT_ENGINE_SLOT + slot])
            return true;
    return channel->packets_queued[WEFT_ENGINE_REGISTERS];
}

bool weft_slots_need_pause(const struct weft_slots *slots) {
    return slots->channel->has_lent && slots->channel->slots && !slots->paused && !any_busy(slots->channel);
}

enum weft_loading weft_slots_load(struct weft_slots *slots, const struct weft_device_image *image) {
    struct weft_transport *transport = slots->channel->transport;
    if (slots->image != image->id || (!slots->fixed && slots->owner != image->owner)) {
        if (slots->fixed) {
            weft_fail(&slots->refusal,
                      "the device's bitstream was not built with this image (it has image %08x, and this is "
                      "%08x); `weft link --card FOLDER` writes the sources for one that is",
                      slots->image, image->id);
            return WEFT_IMAGE_REFUSED;
        }
        if (any_busy(slots->channel) || weft_slots_need_pause(slots))
            return WEFT_IMAGE_LATER;
        if (!transport->ops->load_image(transport, image, &slots->refusal))
            return WEFT_IMAGE_REFUSED;
        slots->owner = image->owner;
    }
    slots->image = image->id;
    slots->channel->slots = image->slot_count;
    return WEFT_IMAGE_LOADED;
}

enum weft_loading weft_slots_take(struct weft_slots *slots, const struct weft_device_image *image) {
    enum weft_loading loading = weft_slots_load(slots, image);
    if (loading != WEFT_IMAGE_LOADED || slots->owner == image->owner)
        return loading;
    if (slots->owner && slots->channel->in_flight)
        return WEFT_IMAGE_LATER;
    if (slots->owner && !weft_channel_reset(slots->channel, &slots->refusal))
        return WEFT_IMAGE_REFUSED;
    slots->owner = image->owner;
    return WEFT_IMAGE_LOADED;
}

void weft_slots_forget(struct weft_slots *slots, const struct weft_device_image *image) {
    /* A card's next call resets it, as for another owner, so that no loan comes back to life. */
    if (slots->fixed && slots->channel->has_lent && weft_slots_hold(slots, image))
        slots->owner = UINT64_MAX;
    if (slots->fixed)
        return;
    slots->channel->transport->ops->forget_image(slots->channel->transport, image);
    if (slots->image == image->id && slots->owner == image->owner)
        slots->image = slots->channel->slots = 0;
}

void weft_call_packet(const struct weft_job *job, struct weft_packet *packet) {
    const struct weft_call *call = &job->call;
    packet->engine = WEFT_ENGINE_SLOT + call->slot;
    packet->op = job->kind == WEFT_JOB_LEND ? WEFT_OP_LEND : WEFT_OP_CALL;
    packet->length = call->body_words;
    memcpy(packet->body, call->body, call->body_words * sizeof *call->body);
}

/* The addresses that the firewall may look for in the window, and a little more. */
static uint64_t margin_of(const struct weft_window *window) {
    return WEFT_PAGE_BYTES +
           (UINT64_C(1) << (window->mapping >> WEFT_MAPPING_REACH) % (1U << WEFT_MAPPING_LENIENT));
}

/* A firewall takes two windows that are near each other to be the same. */
static bool windows_clash(const struct weft_window *a, const struct weft_window *b) {
    uint64_t margin = margin_of(a) + margin_of(b);
    return a->limit && b->limit && memcmp(a, b, sizeof *a) != 0 && a->first < b->limit + margin &&
           b->first < a->limit + margin;
}

bool weft_call_may_follow(const struct weft_job *later, const struct weft_job *earlier, bool waits) {
    const struct weft_call *own = &later->call, *other = &earlier->call;
    const struct weft_slot_kernel *kernel = &own->image->kernels[own->image->slots[own->slot].kernel];
    /* So that, once it is sent, it starts before any later access to its registers. */
    if (own->restarts)
        return false;
    if (kernel->protocol != WEFT_CONTROL_CHAIN)
        return true;
    /* Its limits would replace the other's as it loads. */
    if (later->kind == WEFT_JOB_LEND || earlier->kind == WEFT_JOB_LEND || other->restarts)
        return false;
    if (waits)
        return true;
    const struct weft_window *own_windows = (const struct weft_window *)(own->body + WEFT_CALL_WORDS),
                             *other_windows = (const struct weft_window *)(other->body + WEFT_CALL_WORDS);
    for (uint32_t i = 0; i < kernel->window_count; i++)
        for (uint32_t j = 0; j < kernel->window_count; j++)
            if (windows_clash(&own_windows[i], &other_windows[j]))
                return false;
    return !own->is_alone;
}
