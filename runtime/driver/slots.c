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
    return false;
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
        if (any_busy(slots->channel))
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
    if (slots->fixed)
        return;
    slots->channel->transport->ops->forget_image(slots->channel->transport, image);
    if (slots->image == image->id && slots->owner == image->owner)
        slots->image = slots->channel->slots = 0;
}

void weft_call_packet(const struct weft_call *call, struct weft_packet *packet) {
    packet->engine = WEFT_ENGINE_SLOT + call->slot;
    packet->op = WEFT_OP_CALL;
    packet->length = call->body_words;
    memcpy(packet->body, call->body, call->body_words * sizeof *call->body);
}
