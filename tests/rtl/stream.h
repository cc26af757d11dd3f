/* A stream of FIFO words: made of packets, damaged at random, and read back by the rules of protocol.def. */
#ifndef WEFT_TEST_STREAM_H
#define WEFT_TEST_STREAM_H

#include "tests/rtl/rig.h"

enum {
    STREAM_WORDS = 4096,
    STREAM_PACKETS = STREAM_WORDS / WEFT_PACKET_BODY,
};

struct stream {
    uint32_t count;
    uint32_t words[STREAM_WORDS];
};

void stream_append(struct stream *stream, const struct weft_packet *packet, uint32_t tag);

/* Small numbers, edges of ranges, and noise of every magnitude. */
uint32_t wild_word(struct random *random);
/* Changes one word, as a wrong field would. */
void damage_word(struct random *random, uint32_t *word);
/* Changes, drops or inserts one word, or cuts the stream short. */
void stream_damage(struct stream *stream, struct random *random);

struct parsed_packet {
    uint32_t op, engine, tag, length;
    const uint32_t *words;
};

struct parsed_stream {
    uint32_t count; /* of whole packets before the end or the first malformed word */
    struct parsed_packet packets[STREAM_PACKETS];
    bool malformed;
    uint32_t unfinished_tag; /* a bit, if the last sound header lacks some of its packet */
    /* A tag comes twice, or a queue may be too short: whether those are faults depends on timing. */
    bool may_fault;
};

void stream_parse(const struct stream *stream, const struct weft_channel *device,
                  struct parsed_stream *parsed);

#endif
