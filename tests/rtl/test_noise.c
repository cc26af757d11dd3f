/* Feeds the FIFO noise and damaged packets for every engine. The device must fault exactly when the words are
   malformed, account for every packet that it took, obey a reset, and then compute correctly.
   usage: test_rtl_noise [FIRST-SEED [COUNT]] */
#include "formats/device_image.h"
#include "runtime/driver/slots.h"
#include "tests/rtl/good_packets.h"
#include "tests/rtl/stream.h"
#include "tests/support/files.h"
#include "tests/support/seeds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 30, /* for each seed, on one device */
    MOST_PACKETS = 8,
    HOST_BYTES = 1 << 16,
    /* Cycles of silence that need an excuse: more than a good packet's limit or, with no engine running,
       than a round trip on a stalled bus, with a unit's sweep and its widest window. */
    PATIENCE = 14200,
    ROUND_TRIP = 2500 + 4096 + 1024,
    SLICE = 250,
    BROKEN_KERNEL_MODES = 19,
};

static struct seeds seeds = {.first = 0, .count = 4};
static struct weft_device_image *image;
static uint32_t faults_seen; /* a bit for each WEFT_FAULT_* */

struct session {
    struct rig rig;
    struct random random;
    struct weft_host_memory host;
    uint64_t seed;
    int round;

    struct stream stream;
    struct parsed_stream parsed;
    bool reported[STREAM_PACKETS];
    uint32_t records; /* since the last reset */
};

#define require(session, holds)                                                                              \
    do {                                                                                                     \
        if (!(holds))                                                                                        \
            fail_msg("seed %" PRIu64 ", round %d: %s", (session)->seed, (session)->round, #holds);           \
    } while (0)

static uint32_t read_register(struct session *session, uint32_t offset) {
    uint32_t value = weft_machine_read(session->rig.machine, offset);
    if (session->rig.machine->error_message)
        fail_msg("seed %" PRIu64 ", round %d: %s", session->seed, session->round,
                 session->rig.machine->error_message);
    return value;
}

static struct weft_packet draw_packet(struct session *session) {
    struct random *random = &session->random;
    const struct weft_device_shape *shape = &session->rig.channel.shape;
    uint32_t unit = random_below(random, shape->units), slot = random_below(random, image->slot_count);
    switch (random_below(random, 8)) {
    case 0:
        return (struct weft_packet){.engine = random_chance(random, 50) ? WEFT_ENGINE_SLOT + slot : unit};
    case 1:
        return program_packet();
    case 2:
    case 3:
        return copy_packet(&session->host, random_chance(random, 50));
    case 4:
    case 5:
        return launch_packet(shape, unit);
    default:
        return call_packet(image, slot, random_below(random, BROKEN_KERNEL_MODES));
    }
}

/* Its header stays sound, so that the nonsense reaches an engine. */
static void damage_fields(struct weft_packet *packet, struct random *random) {
    if ((packet->op == WEFT_OP_LAUNCH || packet->op == WEFT_OP_CALL) && random_chance(random, 10))
        packet->length =
            random_between(random, WEFT_LAUNCH_WORDS + WEFT_PARAM_ARGUMENTS, WEFT_BODY_WORDS - 300);
    uint32_t changes = random_chance(random, 10) ? 3 * packet->length : random_below(random, 4);
    for (; packet->length && changes; changes--)
        damage_word(random, &packet->body[random_below(random, packet->length)]);
    if (random_chance(random, 5))
        damage_word(random, random_chance(random, 50) ? &packet->after : &packet->needs);
}

static void draw_stream(struct session *session) {
    struct random *random = &session->random;
    struct stream *stream = &session->stream;
    uint32_t first_tag = random_below(random, WEFT_LIMIT_TAGS - MOST_PACKETS + 1), earlier = 0;
    stream->count = 0;
    for (uint32_t tag = first_tag, count = random_below(random, MOST_PACKETS + 1); count; tag++, count--) {
        struct weft_packet packet = draw_packet(session);
        packet.after = earlier & random_u32(random) & random_u32(random);
        packet.needs = earlier & random_u32(random) & random_u32(random) & random_u32(random);
        damage_fields(&packet, random);
        uint32_t start = stream->count;
        stream_append(stream, &packet, tag);
        if (random_chance(random, 5))
            damage_word(random, &stream->words[start + WEFT_PACKET_HEADER]);
        earlier |= UINT32_C(1) << tag;
    }
    while (random_chance(random, 20))
        stream_damage(stream, random);
    if (!stream->count || random_chance(random, 5)) {
        uint32_t noise = random_between(random, 1, 1200);
        random_fill(random, stream->words + stream->count, noise * sizeof *stream->words);
        stream->count += noise;
    }
}

static void send_stream(struct session *session) {
    stream_parse(&session->stream, &session->rig.channel, &session->parsed);
    memset(session->reported, 0, sizeof session->reported);
    for (uint32_t i = 0; i < session->stream.count; i++)
        weft_machine_write(session->rig.machine, WEFT_REG_FIFO + 4 * (i % 512), session->stream.words[i]);
}

static bool may_end_with(const struct parsed_packet *packet, uint32_t fault) {
    if (fault == WEFT_FAULT_NONE || (fault == WEFT_FAULT_DEPENDENCY && packet->words[WEFT_PACKET_NEEDS]))
        return true;
    if (packet->op == WEFT_OP_LAUNCH)
        return fault == WEFT_FAULT_BAD_PACKET || (fault >= WEFT_FAULT_BUS && fault <= WEFT_FAULT_CYCLE_LIMIT);
    return packet->op != WEFT_OP_NOP &&
           fault == (packet->op == WEFT_OP_CALL ? WEFT_FAULT_SLOT : WEFT_FAULT_BUS);
}

/* The packet that the engine must be at, or NULL if it has reported all. */
static const struct parsed_packet *oldest_on(const struct session *session, uint32_t engine) {
    for (uint32_t i = 0; i < session->parsed.count; i++)
        if (!session->reported[i] && session->parsed.packets[i].engine == engine)
            return &session->parsed.packets[i];
    return NULL;
}

static uint64_t wide(const uint32_t *words) {
    return words[0] | (uint64_t)words[1] << 32;
}

/* Each must be for the oldest packet of some engine. Returns the faults in them, a bit for each. */
static uint32_t take_records(struct session *session) {
    uint32_t faults = 0;
    for (uint32_t written = read_register(session, WEFT_REG_COMPLETED); session->records != written;) {
        const uint32_t *record = (uint32_t *)session->rig.channel.ring.pointer +
                                 (size_t)(session->records++ % WEFT_LIMIT_TAGS) * WEFT_RECORD_WORDS;
        uint32_t fault = record[WEFT_RECORD_STATUS] & 0xff, tag = record[WEFT_RECORD_STATUS] >> 8;
        const struct parsed_packet *packet = NULL;
        for (uint32_t engine = 0; engine < WEFT_ENGINE_COUNT; engine++) {
            const struct parsed_packet *oldest = oldest_on(session, engine);
            if (oldest && oldest->tag == tag &&
                oldest->words[WEFT_PACKET_SEQUENCE] == record[WEFT_RECORD_SEQUENCE])
                packet = oldest;
        }
        require(session, packet && may_end_with(packet, fault));
        require(session, record[WEFT_RECORD_NUMBER] == session->records);
        require(session, wide(record + WEFT_RECORD_START) < wide(record + WEFT_RECORD_END));
        session->reported[packet - session->parsed.packets] = true;
        faults |= UINT32_C(1) << fault;
    }
    weft_machine_write(session->rig.machine, WEFT_REG_ACKNOWLEDGED, session->records);
    return faults;
}

/* Runs until the device is idle, or has been silent for so long that it owes an excuse. */
static uint32_t run_until_quiet(struct session *session) {
    uint32_t faults = take_records(session);
    for (uint32_t silence = 0, stillness = 0; silence < PATIENCE && stillness < ROUND_TRIP;) {
        if (!(read_register(session, WEFT_REG_STATUS) & WEFT_STATUS_BUSY))
            break;
        for (int cycle = 0; cycle < SLICE; cycle++)
            weft_machine_tick(session->rig.machine);
        uint32_t news = take_records(session);
        silence = news ? 0 : silence + SLICE;
        stillness = news || read_register(session, WEFT_REG_BUSY_ENGINES) ? 0 : stillness + SLICE;
        faults |= news;
    }
    return faults | take_records(session);
}

static bool may_run_long(const struct parsed_packet *packet) {
    const uint32_t *body = packet->words + WEFT_PACKET_BODY;
    if (packet->op == WEFT_OP_LAUNCH || packet->op == WEFT_OP_CALL)
        return wide(body + (packet->op == WEFT_OP_CALL ? WEFT_CALL_MAX_CYCLES_LO
                                                       : WEFT_LAUNCH_MAX_CYCLES_LO)) > PATIENCE - ROUND_TRIP;
    return packet->op != WEFT_OP_NOP &&
           (uint64_t)body[WEFT_DMA_ROWS] * (body[WEFT_DMA_ROW_BYTES] / WEFT_LIMIT_LINE_BYTES + 2) > 100;
}

/* Each window of nonsense may take a cycle for every segment. */
static bool may_load_long(const struct parsed_packet *packet) {
    return packet->op == WEFT_OP_LAUNCH &&
           packet->length - WEFT_LAUNCH_WORDS -
                   packet->words[WEFT_PACKET_BODY + WEFT_LAUNCH_PARAMETER_WORDS] !=
               WEFT_WINDOW_WORDS;
}

/* A packet with no record is loading, is running within its own limit, or waits for another that has none. */
static void check_excuses(struct session *session) {
    uint32_t running = read_register(session, WEFT_REG_BUSY_ENGINES),
             open_tags = session->parsed.unfinished_tag;
    for (uint32_t i = 0; i < session->parsed.count; i++)
        open_tags |= (uint32_t)!session->reported[i] << session->parsed.packets[i].tag;
    require(session, read_register(session, WEFT_REG_PENDING_TAGS) == open_tags);
    for (uint32_t engine = 0; engine < WEFT_ENGINE_COUNT; engine++) {
        const struct parsed_packet *packet = oldest_on(session, engine);
        if (running >> engine & 1)
            require(session, packet && may_run_long(packet));
        else if (packet && !may_load_long(packet))
            require(session,
                    (packet->words[WEFT_PACKET_AFTER] | packet->words[WEFT_PACKET_NEEDS]) & open_tags);
    }
}

static bool has_packet(const struct session *session,
                       bool (*is_wanted)(const struct session *, const struct parsed_packet *)) {
    for (uint32_t i = 0; i < session->parsed.count; i++)
        if (is_wanted(session, &session->parsed.packets[i]))
            return true;
    return false;
}

static bool may_write_the_ring(const struct session *session, const struct parsed_packet *packet) {
    const uint32_t *body = packet->words + WEFT_PACKET_BODY;
    return packet->engine == WEFT_ENGINE_DMA && packet->length &&
           body[WEFT_DMA_FLAGS] & WEFT_SIDE_TARGET_HOST &&
           body[WEFT_DMA_TARGET_HI] == session->rig.channel.ring.bus_address >> 32;
}

/* Wrong registers can leave a kernel in any state, and a stream with data in it. */
static bool is_call(const struct session *session, const struct parsed_packet *packet) {
    (void)session;
    return packet->op == WEFT_OP_CALL;
}

/* Returns whether the device needs a reset. */
static bool judge_stream(struct session *session) {
    const struct parsed_stream *parsed = &session->parsed;
    weft_clock_run(8);
    uint32_t fifo_fault = read_register(session, WEFT_REG_FIFO_FAULT);
    faults_seen |= UINT32_C(1) << fifo_fault;
    require(session, !fifo_fault || *session->rig.machine->pins.irq);
    if (parsed->may_fault)
        require(session, fifo_fault || !parsed->malformed);
    else
        require(session, fifo_fault == (parsed->malformed ? WEFT_FAULT_BAD_PACKET : WEFT_FAULT_NONE));

    /* Some resets come in the midst of the work. */
    if (parsed->may_fault || has_packet(session, may_write_the_ring) || random_chance(&session->random, 20)) {
        for (uint32_t cycles = random_below(&session->random, 1000); cycles; cycles--)
            weft_machine_tick(session->rig.machine);
        return true;
    }
    faults_seen |= run_until_quiet(session);
    check_excuses(session);
    return fifo_fault || read_register(session, WEFT_REG_STATUS) || has_packet(session, is_call);
}

static uint32_t slot_of(const char *kernel) {
    uint32_t slot = 0;
    while (strcmp(image->binary->kernels[image->slots[slot].kernel].name, kernel) != 0)
        assert_true(++slot < image->slot_count);
    return slot;
}

/* The unit adds each word's index to it, and the slot then doubles it. */
static void check_that_every_engine_works(struct session *session) {
    const struct weft_device_shape *shape = &session->rig.channel.shape;
    struct weft_packet packets[] = {copy_packet(&session->host, false), program_packet(),
                                    launch_packet(shape, random_below(&session->random, shape->units)),
                                    call_packet(image, slot_of("vadd"), DATA_WORDS),
                                    copy_packet(&session->host, true)};
    uint32_t before[DATA_WORDS], *data = session->host.pointer;
    random_fill(&session->random, before, sizeof before);
    memcpy(data, before, sizeof before);
    session->stream.count = 0;
    for (uint32_t tag = 0; tag < WEFT_COUNT(packets); tag++) {
        packets[tag].needs = (UINT32_C(1) << tag) >> 1;
        stream_append(&session->stream, &packets[tag], tag);
    }
    send_stream(session);
    require(session, run_until_quiet(session) == 1 << WEFT_FAULT_NONE);
    require(session, read_register(session, WEFT_REG_STATUS) == 0);
    for (uint32_t i = 0; i < DATA_WORDS; i++)
        require(session, data[i] == 2 * (before[i] + i));
}

/* Every other seed runs under bus stalls, of both kinds. */
static void run_session(uint64_t seed) {
    static struct session session;
    struct weft_message error;
    struct weft_slots slots;
    session = (struct session){.seed = seed, .random = {seed}, .host = {.bytes = HOST_BYTES}};
    rig_open(&session.rig, seed % 2 ? seed / 2 + 1 : 0);
    assert_true(session.rig.transport->ops->map_host(session.rig.transport, &session.host, &error));
    weft_slots_start(&slots, &session.rig.channel);
    assert_int_equal(weft_slots_load(&slots, image), WEFT_IMAGE_LOADED);
    for (; session.round < ROUNDS; session.round++) {
        check_that_every_engine_works(&session);
        draw_stream(&session);
        send_stream(&session);
        if (judge_stream(&session)) {
            rig_reset(&session.rig);
            session.records = 0;
        }
    }
    check_that_every_engine_works(&session);
    rig_close(&session.rig);
}

static void noise_is_always_survived(void **state) {
    (void)state;
    struct weft_writer file = file_contents(IMAGE);
    const char *problem = NULL;
    image = weft_device_image_parse(file.data, file.bytes, &problem);
    free(file.data);
    assert_non_null(image);
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++)
        run_session(seed);
    weft_device_image_free(image);

    /* The damage must go deep enough to be worth the run. */
    static const uint32_t wanted[] = {WEFT_FAULT_DEPENDENCY,  WEFT_FAULT_BAD_PACKET,
                                      WEFT_FAULT_BUS,         WEFT_FAULT_ILLEGAL_INSTRUCTION,
                                      WEFT_FAULT_CYCLE_LIMIT, WEFT_FAULT_SLOT};
    for (size_t i = 0; i < WEFT_COUNT(wanted); i++)
        if (!(faults_seen >> wanted[i] & 1))
            fail_msg("no packet ended with: %s", weft_fault_text(wanted[i]));
}

int main(int argc, char **argv) {
    seeds_from_arguments(&seeds, argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(noise_is_always_survived)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
