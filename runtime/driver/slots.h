/* Keeps track of the image in the device's slot region, and makes CALL and LEND packets. */
#ifndef WEFT_SLOTS_H
#define WEFT_SLOTS_H

#include "runtime/driver/channel.h"

struct weft_slots {
    struct weft_channel *channel;
    uint32_t image; /* the id of the one in the region, or 0 */
    uint64_t owner; /* of its kernels' state */
    bool fixed;     /* the region is part of the bitstream */
    bool paused;    /* nothing has been sent to the region since its last PAUSE */
    struct weft_message refusal;
};

void weft_slots_start(struct weft_slots *slots, struct weft_channel *channel);
void weft_slots_after_reset(struct weft_slots *slots);

bool weft_slots_hold(const struct weft_slots *slots, const struct weft_device_image *image);

enum weft_loading {
    WEFT_IMAGE_LOADED,
    WEFT_IMAGE_LATER,   /* a slot has a packet, or must be paused */
    WEFT_IMAGE_REFUSED, /* see `refusal` */
};

/* Takes no device time. */
enum weft_loading weft_slots_load(struct weft_slots *slots, const struct weft_device_image *image);
/* The same, for a call. A card has only one state for its kernels, so it resets them for another owner. */
enum weft_loading weft_slots_take(struct weft_slots *slots, const struct weft_device_image *image);
void weft_slots_forget(struct weft_slots *slots, const struct weft_device_image *image);

/* Whether only a loan, which may be at work, keeps the image in the region from being taken out. */
bool weft_slots_need_pause(const struct weft_slots *slots);

void weft_call_packet(const struct weft_job *job, struct weft_packet *packet);
/* Of two calls or loans for one slot: whether `later` may be sent while `earlier` is in the device. `waits`
   tells that it will wait there for the other's end. */
bool weft_call_may_follow(const struct weft_job *later, const struct weft_job *earlier, bool waits);

#endif
