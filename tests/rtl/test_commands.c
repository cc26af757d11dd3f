/* The command FIFO and processor, spoken to directly: waits, credits, and words that form no packet. */
#include "tests/rtl/rig.h"

static void expect_recovery(struct rig *rig) {
    struct weft_outcome outcome;
    rig_reset(rig);
    struct weft_packet packet = fill_packet(WEFT_ADDRESS_GLOBAL, 100);
    uint32_t tag = weft_channel_send(&rig->channel, &packet);
    assert_int_equal(rig_collect(rig, &outcome), tag);
    assert_int_equal(outcome.fault, WEFT_FAULT_NONE);
}

enum {
    PACKETS = 400
};

struct node {
    uint32_t engine;
    bool must_fail;
    int after, needs; /* other nodes, or -1 */
    struct weft_outcome outcome;
};

static void check_order(const struct node *nodes) {
    uint64_t engine_free[WEFT_ENGINE_COUNT] = {0};
    for (const struct node *node = nodes; node < nodes + PACKETS; node++) {
        const struct weft_outcome *outcome = &node->outcome;
        bool spared = node->needs >= 0 && nodes[node->needs].outcome.fault;
        assert_int_equal(outcome->fault, spared            ? WEFT_FAULT_DEPENDENCY
                                         : node->must_fail ? WEFT_FAULT_BUS
                                                           : 0);
        assert_true(outcome->accepted < outcome->start && outcome->start < outcome->end);
        assert_true(engine_free[node->engine] <= outcome->start);
        engine_free[node->engine] = outcome->end;
        assert_true(node->after < 0 || nodes[node->after].outcome.end <= outcome->start);
        assert_true(node->needs < 0 || nodes[node->needs].outcome.end <= outcome->start);
    }
}

static int draw_wait(struct random *random, const struct rig *rig, const int *holders, uint32_t *tags) {
    uint32_t tag = random_below(random, WEFT_LIMIT_TAGS / 2);
    *tags = rig->channel.in_flight & UINT32_C(1) << tag;
    return *tags ? holders[tag] : -1;
}

static void random_packets_respect_their_waits(void **state) {
    (void)state;
    static struct node nodes[PACKETS];
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct rig rig;
        struct random random = {seed};
        int holders[WEFT_LIMIT_TAGS] = {0};
        rig_open(&rig, seed);
        for (int sent = 0; sent < PACKETS || rig.channel.in_flight;) {
            struct node node = {.engine = random_below(&random, 2)};
            node.must_fail = node.engine == WEFT_ENGINE_DMA && random_chance(&random, 10);
            struct weft_packet packet = {.engine = node.engine, .op = WEFT_OP_NOP};
            if (node.engine == WEFT_ENGINE_DMA)
                packet = fill_packet(node.must_fail ? WEFT_ADDRESS_GLOBAL_END : WEFT_ADDRESS_GLOBAL,
                                     random_between(&random, 1, 9000));
            if (sent < PACKETS && weft_channel_has_room(&rig.channel, node.engine, packet.length)) {
                node.after = draw_wait(&random, &rig, holders, &packet.after);
                node.needs = draw_wait(&random, &rig, holders, &packet.needs);
                nodes[sent] = node;
                holders[weft_channel_send(&rig.channel, &packet)] = sent++;
            } else {
                uint32_t tag = rig_collect(&rig, &node.outcome);
                nodes[holders[tag]].outcome = node.outcome;
            }
        }
        check_order(nodes);
        rig_close(&rig);
    }
}

static void a_waiting_packet_holds_up_no_other_engine(void **state) {
    (void)state;
    struct rig rig;
    struct weft_outcome outcome;
    rig_open(&rig, 0);
    struct weft_packet slow = fill_packet(WEFT_ADDRESS_GLOBAL, 1 << 18), nop = {.engine = WEFT_ENGINE_UNIT};
    slow.after = UINT32_C(1) << weft_channel_send(&rig.channel, &slow);
    weft_channel_send(&rig.channel, &slow);
    uint32_t tag = weft_channel_send(&rig.channel, &nop);
    assert_int_equal(rig_collect(&rig, &outcome), tag);
    rig_close(&rig);
}

static void malformed_packets_are_reported(void **state) {
    (void)state;
    const uint32_t packets[][3] = {
        {0x12345678},
        {packet_header(15, WEFT_ENGINE_DMA, 0, 0)},
        {packet_header(WEFT_OP_NOP, 31, 0, 0)},
        {packet_header(WEFT_OP_NOP, WEFT_ENGINE_DMA, 0, 1)},
        {packet_header(WEFT_OP_COPY, WEFT_ENGINE_UNIT, 0, WEFT_DMA_WORDS)},
        {packet_header(WEFT_OP_FILL, WEFT_ENGINE_DMA, 0, WEFT_DMA_WORDS)},
        {packet_header(WEFT_OP_LAUNCH, WEFT_ENGINE_UNIT, 0, WEFT_BODY_WORDS + 1)},
        {packet_header(WEFT_OP_NOP, WEFT_ENGINE_DMA, 3, 0), 0, 1 << 3}, /* waits for itself */
    };
    struct rig rig;
    rig_open(&rig, 0);
    for (size_t i = 0; i < WEFT_COUNT(packets); i++) {
        for (int word = 0; word < 3; word++)
            weft_machine_write(rig.machine, WEFT_REG_FIFO, packets[i][word]);
        assert_true(rig.transport->ops->wait_interrupt(rig.transport, 100));
        assert_int_equal(weft_channel_read(&rig.channel, WEFT_REG_FIFO_FAULT), WEFT_FAULT_BAD_PACKET);
        expect_recovery(&rig);
    }
    rig_close(&rig);
}

static void an_overrun_is_reported(void **state) {
    (void)state;
    struct rig rig;
    rig_open(&rig, 0);
    struct weft_packet slow = fill_packet(WEFT_ADDRESS_GLOBAL, 1 << 20);
    struct weft_packet launch = {.engine = WEFT_ENGINE_UNIT,
                                 .op = WEFT_OP_LAUNCH,
                                 .after = 1U << weft_channel_send(&rig.channel, &slow),
                                 .length = WEFT_LAUNCH_WORDS + WEFT_LIMIT_PARAMETER_WORDS,
                                 .body[WEFT_LAUNCH_PARAMETER_WORDS] = WEFT_LIMIT_PARAMETER_WORDS};
    /* The driver is told of more room than there is. */
    uint32_t queue_words = rig.channel.queue_words;
    rig.channel.queue_words *= 2;
    /* The unit takes the first out of the queue, and the others stay in it. */
    for (uint32_t words = 0; words < queue_words; words += WEFT_PACKET_BODY + launch.length)
        weft_channel_send(&rig.channel, &launch);
    assert_int_equal(weft_channel_read(&rig.channel, WEFT_REG_FIFO_FAULT), WEFT_FAULT_NONE);
    weft_channel_send(&rig.channel, &launch);
    assert_int_equal(weft_channel_read(&rig.channel, WEFT_REG_FIFO_FAULT), WEFT_FAULT_OVERRUN);
    expect_recovery(&rig);
    rig_close(&rig);
}

static void a_ring_that_the_host_refuses_is_reported(void **state) {
    (void)state;
    struct rig rig;
    rig_open(&rig, 0);
    assert_false(weft_channel_read(&rig.channel, WEFT_REG_STATUS) & WEFT_STATUS_RING_ERROR);
    weft_machine_write(rig.machine, WEFT_REG_RING_HI, UINT32_MAX);
    weft_channel_send(&rig.channel, &(struct weft_packet){.engine = WEFT_ENGINE_UNIT, .op = WEFT_OP_NOP});
    assert_true(rig.transport->ops->wait_interrupt(rig.transport, 10000));
    assert_true(weft_channel_read(&rig.channel, WEFT_REG_STATUS) & WEFT_STATUS_RING_ERROR);
    expect_recovery(&rig);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_packets_respect_their_waits),
        cmocka_unit_test(a_waiting_packet_holds_up_no_other_engine),
        cmocka_unit_test(malformed_packets_are_reported),
        cmocka_unit_test(an_overrun_is_reported),
        cmocka_unit_test(a_ring_that_the_host_refuses_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
