/* Makes, damages and parses streams. */
#include "tests/rtl/stream.h"

#include <string.h>

void stream_append(struct stream *stream, const struct weft_packet *packet, uint32_t tag) {
    uint32_t *words = stream->words + stream->count;
    stream->count += WEFT_PACKET_BODY + packet->length;
    assert_true(stream->count <= STREAM_WORDS);
    words[WEFT_PACKET_HEADER] = packet_header(packet->op, packet->engine, tag, packet->length);
    words[WEFT_PACKET_SEQUENCE] = stream->count;
    words[WEFT_PACKET_AFTER] = packet->after;
    words[WEFT_PACKET_NEEDS] = packet->needs;
    memcpy(words + WEFT_PACKET_BODY, packet->body, packet->length * sizeof *words);
}

uint32_t wild_word(struct random *random) {
    uint32_t power = UINT32_C(1) << random_below(random, 32);
    switch (random_below(random, 5)) {
    case 0:
        return random_below(random, 40);
    case 1:
        return power + random_below(random, 3) - 1;
    case 2:
        return -random_below(random, 70);
    case 3:
        return random_u32(random) % power;
    default:
        return random_u32(random);
    }
}

void damage_word(struct random *random, uint32_t *word) {
    *word = random_chance(random, 40) ? *word ^ UINT32_C(1) << random_below(random, 32) : wild_word(random);
}

void stream_damage(struct stream *stream, struct random *random) {
    if (!stream->count || stream->count == STREAM_WORDS)
        return;
    uint32_t place = random_below(random, stream->count), *word = stream->words + place;
    size_t bytes_after = (stream->count - place - 1) * sizeof *word;
    switch (random_below(random, 4)) {
    case 0:
        memmove(word, word + 1, bytes_after);
        stream->count--;
        break;
    case 1:
        memmove(word + 1, word, bytes_after + sizeof *word);
        *word = wild_word(random);
        stream->count++;
        break;
    case 2:
        stream->count = place;
        break;
    default:
        damage_word(random, word);
    }
}

static uint32_t field(uint32_t header, uint32_t lowest, uint32_t next) {
    return header >> lowest & ((UINT32_C(1) << (next - lowest)) - 1);
}

static bool header_is_sound(const struct parsed_packet *packet, const struct weft_channel *device) {
    bool to_dma = packet->engine == WEFT_ENGINE_DMA;
    bool to_unit = packet->engine - WEFT_ENGINE_UNIT < device->shape.units;
    bool to_slot = packet->engine - WEFT_ENGINE_SLOT < device->slots;
    if (packet->words[WEFT_PACKET_HEADER] >> WEFT_HEADER_MARK != WEFT_MARK_PACKET)
        return false;
    switch (packet->op) {
    case WEFT_OP_NOP:
        return (to_dma || to_unit || to_slot) && !packet->length;
    case WEFT_OP_COPY:
        return to_dma && packet->length == WEFT_DMA_WORDS;
    case WEFT_OP_FILL:
        return to_dma && packet->length == WEFT_DMA_WORDS + WEFT_LIMIT_PATTERN_WORDS;
    case WEFT_OP_LAUNCH:
        return to_unit && packet->length >= WEFT_LAUNCH_WORDS + WEFT_PARAM_ARGUMENTS &&
               packet->length <= WEFT_BODY_WORDS;
    case WEFT_OP_CALL:
    case WEFT_OP_LEND:
        return to_slot && packet->length >= WEFT_CALL_WORDS;
    case WEFT_OP_ACCESS:
        return packet->engine == WEFT_ENGINE_REGISTERS && device->slots &&
               packet->length >= WEFT_ACCESS_WORDS;
    default:
        return false;
    }
}

static bool waits_for_itself(const struct parsed_packet *packet, uint32_t words_left) {
    for (uint32_t word = WEFT_PACKET_AFTER; word <= WEFT_PACKET_NEEDS && word < words_left; word++)
        if (packet->words[word] >> packet->tag & 1)
            return true;
    return false;
}

void stream_parse(const struct stream *stream, const struct weft_channel *device,
                  struct parsed_stream *parsed) {
    uint32_t tags = 0, queued[WEFT_ENGINE_COUNT] = {0};
    parsed->count = parsed->unfinished_tag = 0;
    parsed->malformed = parsed->may_fault = false;
    for (uint32_t at = 0; at < stream->count;) {
        uint32_t header = stream->words[at], left = stream->count - at;
        struct parsed_packet packet = {.op = field(header, WEFT_HEADER_OP, WEFT_HEADER_MARK),
                                       .engine = field(header, WEFT_HEADER_ENGINE, WEFT_HEADER_OP),
                                       .tag = field(header, WEFT_HEADER_TAG, WEFT_HEADER_ENGINE),
                                       .length = field(header, WEFT_HEADER_LENGTH, WEFT_HEADER_TAG),
                                       .words = stream->words + at};
        parsed->malformed = !header_is_sound(&packet, device);
        if (parsed->malformed)
            return;
        uint32_t words = WEFT_PACKET_BODY + packet.length, tag = UINT32_C(1) << packet.tag;
        queued[packet.engine] += words;
        uint32_t room = packet.engine == WEFT_ENGINE_DMA ? WEFT_LIMIT_DMA_QUEUE_WORDS : device->queue_words;
        parsed->may_fault |= tags & tag || queued[packet.engine] > room;
        tags |= tag;
        parsed->malformed = waits_for_itself(&packet, left);
        if (parsed->malformed || words > left) {
            parsed->unfinished_tag = tag;
            return;
        }
        parsed->packets[parsed->count++] = packet;
        at += words;
    }
}
