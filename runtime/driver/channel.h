/* The packet protocol: writes packets into the FIFO within their credits, and reads the completion ring. */
#ifndef WEFT_CHANNEL_H
#define WEFT_CHANNEL_H

#include "protocol/protocol.h"
#include "runtime/driver/job.h"
#include "transport/transport.h"

enum {
    WEFT_BODY_WORDS = WEFT_LAUNCH_WORDS + WEFT_LIMIT_PARAMETER_WORDS + WEFT_LIMIT_WINDOWS * WEFT_WINDOW_WORDS,
};

struct weft_packet {
    uint32_t engine, op;
    uint32_t after, needs; /* sets of tags */
    struct weft_watch *watch;
    uint32_t length;
    uint32_t body[WEFT_BODY_WORDS];
};

struct weft_tag_state {
    uint32_t engine, words, waits_for, sequence;
    uint64_t counter_offset;
};

struct weft_channel {
    struct weft_transport *transport;
    struct weft_device_shape shape;
    struct weft_host_memory ring;
    uint32_t queue_words;
    uint32_t slots; /* in the loaded image */
    uint32_t sent, collected, acknowledged;
    uint32_t resets;
    uint32_t in_flight; /* a set of tags */
    uint32_t words_queued[WEFT_ENGINE_COUNT], packets_queued[WEFT_ENGINE_COUNT];
    struct weft_tag_state tags[WEFT_LIMIT_TAGS];
    bool has_lent;       /* ever; a kernel with a loan reaches memory while no packet is in flight */
    bool interrupt_lost; /* records still come, and are found by polling */
    struct weft_message interrupt_finding;
};

/* Checks the device's identity, and reads its shape. The second also resets it. The transport stays the
   caller's. */
bool weft_channel_identify(struct weft_channel *channel, struct weft_transport *transport,
                           struct weft_message *error);
bool weft_channel_open(struct weft_channel *channel, struct weft_transport *transport,
                       struct weft_message *error);
void weft_channel_close(struct weft_channel *channel);
/* Stops the device and forgets every packet. */
bool weft_channel_reset(struct weft_channel *channel, struct weft_message *error);

bool weft_channel_has_room(const struct weft_channel *channel, uint32_t engine, uint32_t body_words);
/* Needs room. Returns the packet's tag. */
uint32_t weft_channel_send(struct weft_channel *channel, const struct weft_packet *packet);

enum weft_collection {
    WEFT_COLLECTED,
    WEFT_NOTHING_NEW,
    WEFT_RECORD_DAMAGED
};

bool weft_channel_has_record(const struct weft_channel *channel);
/* Finding nothing new acknowledges the records before. */
enum weft_collection weft_channel_collect(struct weft_channel *channel, uint32_t *tag,
                                          struct weft_outcome *outcome);
/* The words of the record that was collected last. They stand until the next packet is sent. */
const uint32_t *weft_channel_last_record(const struct weft_channel *channel);

/* Returns false, with the cause, if the device is gone or has stopped taking packets. */
bool weft_channel_check(struct weft_channel *channel, struct weft_message *finding);

uint32_t weft_channel_read(struct weft_channel *channel, uint32_t offset);
uint64_t weft_channel_now(struct weft_channel *channel);

#endif
