/* The gateway alone, in its largest and its smallest size, against a memory in which each request takes
   effect at the moment that the gateway takes it. Then the cycles and the bursts that it needs for regular
   traffic. */
#include "base/random.h"
#include "sim/axi_memory.h"
#include "tests/rtl/gateway_bench.h"
#include "tests/support/check.h"

#include <string.h>

enum {
    LINE = WEFT_LIMIT_LINE_BYTES,
    BURST_LINES = 16,
    MEMORY_BYTES = 1 << 20,
    /* Nothing writes from here on, so reads may be unordered. */
    CONSTANTS = MEMORY_BYTES / 2,
    MOST_REQUESTS = 4096,
    ATOMIC_ID = 0x80,
    LATENCY = 40,
    /* For the first request to reach memory, and the last one's write to come back. */
    TWO_TRIPS = 2 * LATENCY + 30,
};

enum {
    ADD = 0x00,
    SWAP = 0x01,
    XOR = 0x04,
    COMPARE_SWAP = 0x05,
    OR = 0x08,
    AND = 0x0c,
    MIN_SIGNED = 0x10,
    MAX_SIGNED = 0x14,
    MIN_UNSIGNED = 0x18,
    MAX_UNSIGNED = 0x1c,
};

struct answers {
    struct answer {
        uint32_t id, line, overtaken; /* the last has a bit for each byte */
        uint8_t data[LINE];
    } expected[MOST_REQUESTS];
    uint32_t asked, seen;
};

struct client {
    struct gateway_request requests[MOST_REQUESTS];
    uint8_t lines[MOST_REQUESTS][LINE];
    uint32_t count, popped, line_count, lines_applied, lines_popped;
    struct answers reads, atomics;
    int unacked_lines, unacked_atomic_writes;
    uint64_t finished_at;
};

static struct gateway_pins pins;
static struct weft_axi_memory bus;
static struct client clients[GATEWAY_CLIENTS];
static uint8_t memory[MEMORY_BYTES], model[MEMORY_BYTES];
static struct random chance;
static uint64_t cycle;
static uint32_t read_bursts, write_bursts, pause_percent;

static uint8_t *resolve(void *context, uint64_t address, bool write) {
    (void)context, (void)write;
    assert_true(address < MEMORY_BYTES);
    return memory + address;
}

static void start(bool is_smallest, int first_values, struct weft_axi_timing timing) {
    pins = gateway_open(first_values);
    random_fill(&(struct random){1}, memory, sizeof memory);
    memcpy(model, memory, sizeof model);
    memset(clients, 0, sizeof clients);
    memset(pins.offers, 0, GATEWAY_CLIENTS * sizeof *pins.offers);
    *pins.memory.response = (struct weft_axi_response){0};
    *pins.smallest = is_smallest, *pins.dma_ends = 0, *pins.rst = 1;
    for (int half = 0; half < 4; half++)
        gateway_evaluate(half % 2);
    *pins.rst = 0;
    weft_axi_memory_start(&bus, &pins.memory, &timing, resolve, NULL);
    cycle = pause_percent = 0;
}

static void start_plainly(void) {
    start(false, 1, (struct weft_axi_timing){.latency = LATENCY, .bandwidth = LINE});
}

static void add(struct client *client, struct gateway_request request) {
    assert_true(client->count < MOST_REQUESTS);
    request.id = client->count % ATOMIC_ID | (request.kind == GATEWAY_ATOMIC ? ATOMIC_ID : 0);
    client->requests[client->count++] = request;
    if (request.kind == GATEWAY_WRITE)
        random_fill(&chance, client->lines[client->line_count++], LINE);
}

static void add_read(struct client *client, uint32_t address, uint32_t length, uint32_t strobe) {
    add(client, (struct gateway_request){GATEWAY_READ, .address = address, .strobe_or_expected = strobe,
                                         .unordered = address >= CONSTANTS, .length = length});
}

static void add_write(struct client *client, uint32_t address, uint32_t length, uint32_t strobe) {
    for (uint32_t line = 0; line <= length; line++)
        add(client, (struct gateway_request){GATEWAY_WRITE, .address = address + line * LINE,
                                             .strobe_or_expected = strobe, .length = length - line});
}

static void add_increment(struct client *client, uint32_t address) {
    add(client, (struct gateway_request){GATEWAY_ATOMIC, ADD, .address = address, .operand = 1});
}

static uint32_t operate(const struct gateway_request *request, uint32_t old) {
    uint32_t operand = request->operand;
    switch (request->op) {
    case ADD:
        return old + operand;
    case XOR:
        return old ^ operand;
    case OR:
        return old | operand;
    case AND:
        return old & operand;
    case MIN_SIGNED:
    case MAX_SIGNED:
        return ((int32_t)operand < (int32_t)old) == (request->op == MIN_SIGNED) ? operand : old;
    case MIN_UNSIGNED:
    case MAX_UNSIGNED:
        return (operand < old) == (request->op == MIN_UNSIGNED) ? operand : old;
    case COMPARE_SWAP:
        return old == request->strobe_or_expected ? operand : old;
    default:
        return operand;
    }
}

static uint8_t *expect(struct answers *answers, uint32_t id, uint32_t line) {
    struct answer *answer = &answers->expected[answers->asked++ % MOST_REQUESTS];
    *answer = (struct answer){.id = id, .line = line};
    return answer->data;
}

static void copy_bytes(uint8_t *to, const uint8_t *from, uint32_t strobe) {
    for (int i = 0; i < LINE; i++)
        if (strobe >> i & 1)
            to[i] = from[i];
}

/* Until its answer, a read may see later writes too. */
static void overtake_reads(uint32_t address, uint32_t strobe) {
    for (struct client *client = clients; client < clients + GATEWAY_CLIENTS; client++) {
        for (uint32_t i = client->reads.seen; i != client->reads.asked; i++) {
            struct answer *answer = &client->reads.expected[i % MOST_REQUESTS];
            answer->overtaken |= answer->line == address / LINE ? strobe : 0;
        }
    }
}

static void apply(struct client *client, const struct gateway_request *request) {
    uint8_t *line = model + (request->address & -LINE);
    if (request->kind == GATEWAY_READ) {
        for (size_t i = 0; i <= request->length; i++)
            copy_bytes(expect(&client->reads, request->id, request->address / LINE + i), line + i * LINE,
                       i == request->length ? request->strobe_or_expected : UINT32_MAX);
    } else if (request->kind == GATEWAY_WRITE) {
        copy_bytes(line, client->lines[client->lines_applied++], request->strobe_or_expected);
        client->unacked_lines++;
        overtake_reads(request->address, request->strobe_or_expected);
    } else {
        uint8_t *answer = expect(&client->atomics, request->id, 0);
        overtake_reads(request->address, UINT32_C(0xf) << request->address % LINE);
        uint32_t word = 0;
        memcpy(&word, model + request->address, sizeof word);
        for (size_t i = 0; i < LINE; i += sizeof word)
            memcpy(answer + i, &word, sizeof word);
        word = operate(request, word);
        memcpy(model + request->address, &word, sizeof word);
    }
}

static void offer(const struct client *client, struct gateway_offer *offered) {
    offered->valid =
        client->popped < client->count && (offered->valid || !random_chance(&chance, pause_percent));
    if (offered->valid) {
        offered->request = client->requests[client->popped];
        offered->keeps_turn = offered->request.kind == GATEWAY_WRITE && offered->request.length;
    }
    memcpy(offered->data, client->lines[client->lines_popped % MOST_REQUESTS], LINE);
}

/* Returns whether the client has all its answers and acknowledgements. */
static bool take_reply(struct client *client, uint32_t bit) {
    const struct gateway_reply *reply = pins.reply;
    if (reply->answered & bit) {
        struct answers *answers = reply->answer_id & ATOMIC_ID ? &client->atomics : &client->reads;
        assert_true(answers->seen < answers->asked);
        struct answer *answer = &answers->expected[answers->seen++ % MOST_REQUESTS];
        copy_bytes(answer->data, reply->data, answer->overtaken);
        assert_int_equal(reply->answer_id, answer->id);
        assert_memory_equal(reply->data, answer->data, LINE);
    }
    client->unacked_atomic_writes += (reply->atomics_written & bit) != 0;
    if (reply->acked & bit) {
        client->unacked_lines -= (int)reply->acked_lines;
        client->unacked_atomic_writes -= !reply->acked_lines;
        assert_true(client->unacked_lines >= 0 && client->unacked_atomic_writes >= 0);
    }
    return client->popped == client->count && client->reads.seen == client->reads.asked &&
           client->atomics.seen == client->atomics.asked && !client->unacked_lines &&
           !client->unacked_atomic_writes;
}

static void run_cycle(void) {
    for (int i = 0; i < GATEWAY_CLIENTS; i++)
        offer(&clients[i], &pins.offers[i]);
    gateway_evaluate(0);
    const struct gateway_reply before = *pins.reply;
    read_bursts += pins.memory.request->arvalid && pins.memory.response->arready;
    write_bursts += pins.memory.request->awvalid && pins.memory.response->awready;
    weft_axi_memory_sample(&bus, cycle);
    gateway_evaluate(1);
    weft_axi_memory_drive(&bus, ++cycle);
    *pins.dma_ends = 0;
    if (bus.checker.violation)
        fail_msg("%s", bus.checker.violation);
    for (int i = 0; i < GATEWAY_CLIENTS; i++) {
        if (before.request_pop >> i & 1) {
            apply(&clients[i], &clients[i].requests[clients[i].popped++]);
            pins.offers[i].valid = 0;
        }
        clients[i].lines_popped += before.store_pop >> i & 1;
    }
}

/* Runs the clients' requests, and returns the cycles. Memory must be complete as soon as the clients can
 * tell. */
static uint64_t run(void) {
    uint64_t first = cycle;
    read_bursts = write_bursts = 0;
    for (int i = 0; i < GATEWAY_CLIENTS; i++)
        clients[i].finished_at = 0;
    for (int finished = 0; finished < GATEWAY_CLIENTS;) {
        assert_true(cycle - first < 1000000);
        run_cycle();
        for (int i = 0; i < GATEWAY_CLIENTS; i++) {
            if (take_reply(&clients[i], 1 << i) && !clients[i].finished_at) {
                clients[i].finished_at = cycle - first;
                finished++;
            }
        }
    }
    assert_true(!memcmp(memory, model, CONSTANTS));
    for (struct client *client = clients; client < clients + GATEWAY_CLIENTS; client++)
        client->count = client->popped = client->line_count = client->lines_applied = client->lines_popped =
            0;
    return cycle - first;
}

/* Few lines, so that requests meet, and of those some that share their slots in the gateway's tables. */
static uint32_t draw_address(uint32_t spread) {
    uint32_t line = random_below(&chance, spread) ^ random_below(&chance, 4) * 0x101;
    return line * LINE + random_below(&chance, LINE / 4) * 4;
}

static void add_random_requests(struct client *client, uint32_t spread, uint32_t atomic_percent) {
    static const uint32_t ops[] = {ADD, SWAP,       XOR,        COMPARE_SWAP, OR,
                                   AND, MIN_SIGNED, MAX_SIGNED, MIN_UNSIGNED, MAX_UNSIGNED};
    uint32_t address = draw_address(spread);
    while (client->count < 200) {
        uint32_t step = random_below(&chance, 4);
        address = step == 0 ? draw_address(spread) : address + (step == 1 ? LINE : step == 2 ? 4 : 0);
        uint32_t room = BURST_LINES - address / LINE % BURST_LINES;
        uint32_t length = random_chance(&chance, 20) ? random_below(&chance, room) : 0;
        uint32_t strobe = random_chance(&chance, 50) ? UINT32_MAX : random_u32(&chance);
        /* Small values make comparisons come out either way. */
        if (random_chance(&chance, atomic_percent))
            add(client, (struct gateway_request){GATEWAY_ATOMIC, RANDOM_PICK(&chance, ops),
                                                 .address = address, .operand = random_below(&chance, 5) - 2,
                                                 .strobe_or_expected = random_below(&chance, 5) - 2});
        else if (random_chance(&chance, 50))
            add_write(client, address, length, strobe);
        else
            add_read(client, address + (random_chance(&chance, 25) ? CONSTANTS : 0), length, strobe);
    }
}

/* Returns the cycles. The host changes memory between rounds. */
static uint64_t run_random_rounds(uint64_t seed, int first_values) {
    static const uint32_t spreads[] = {1, 4, 64, 4096}, atomic_percents[] = {0, 20, 80, 100};
    chance = (struct random){seed};
    start(seed % 2, first_values,
          (struct weft_axi_timing){.latency = random_between(&chance, 1, LATENCY),
                                   .bandwidth = random_between(&chance, LINE / 2, 2 * LINE),
                                   .stall_seed = seed % 3 ? seed : 0});
    for (int round = 0; round < 8; round++) {
        uint32_t spread = RANDOM_PICK(&chance, spreads),
                 atomic_percent = RANDOM_PICK(&chance, atomic_percents);
        pause_percent = random_below(&chance, 2) * 40;
        for (uint32_t i = random_below(&chance, GATEWAY_CLIENTS); i < GATEWAY_CLIENTS; i++)
            add_random_requests(&clients[i], spread, atomic_percent);
        run();
        if (random_chance(&chance, 50)) {
            random_fill(&chance, memory, 4 * (size_t)LINE);
            memcpy(model, memory, 4 * (size_t)LINE);
            *pins.dma_ends = 1;
        }
    }
    return cycle;
}

static void requests_take_effect_in_order(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 24; seed++)
        run_random_rounds(seed, (int)seed);
}

static void first_values_move_no_cycle(void **state) {
    (void)state;
    for (uint64_t seed = 30; seed < 34; seed++)
        assert_int_equal(run_random_rounds(seed, 1), run_random_rounds(seed, 2));
}

static void atomics_on_one_word_take_a_cycle_each(void **state) {
    (void)state;
    start_plainly();
    for (int i = 0; i < MOST_REQUESTS; i++)
        add_increment(clients, 0);
    assert_in_range(run(), MOST_REQUESTS, MOST_REQUESTS + TWO_TRIPS);
    assert_int_equal(read_bursts, 1);
    assert_in_range(write_bursts, MOST_REQUESTS / 16, MOST_REQUESTS / 16 + 2);
}

/* A fetched line takes a cycle from the answers. */
static void atomics_on_successive_words_share_their_lines(void **state) {
    (void)state;
    enum {
        LINES = MOST_REQUESTS * 4 / LINE
    };
    start_plainly();
    for (uint32_t i = 0; i < MOST_REQUESTS; i++)
        add_increment(clients, 4 * i);
    assert_in_range(run(), MOST_REQUESTS, MOST_REQUESTS + LINES + TWO_TRIPS);
    assert_int_equal(read_bursts, LINES);
    assert_in_range(write_bursts, LINES, 2 * LINES);
}

static void the_misses_of_scattered_atomics_overlap(void **state) {
    (void)state;
    start_plainly();
    for (int i = 0; i < MOST_REQUESTS; i++)
        add_increment(clients, random_below(&chance, CONSTANTS / 4) * 4);
    assert_in_range(run(), MOST_REQUESTS, 7 * MOST_REQUESTS);
}

static void an_atomic_that_misses_holds_up_no_other_client(void **state) {
    (void)state;
    start_plainly();
    add_increment(&clients[0], 0);
    add_read(&clients[1], LINE, 0, UINT32_MAX);
    run();
    assert_in_range(clients[1].finished_at, LATENCY, LATENCY + 10);
}

/* Work-items that poll a word may keep memory's data coming in every cycle, until another's atomic is done.
 */
static void a_flood_of_reads_does_not_starve_an_atomic(void **state) {
    (void)state;
    start_plainly();
    for (uint32_t i = 0; i < MOST_REQUESTS; i++)
        add_read(&clients[0], CONSTANTS, i < BURST_LINES ? BURST_LINES - 1 : 0, UINT32_MAX);
    add_increment(&clients[1], 0);
    run();
    assert_in_range(clients[1].finished_at, LATENCY, BURST_LINES * BURST_LINES + 2 * TWO_TRIPS);
}

static void reads_behind_writes_to_other_lines_do_not_wait(void **state) {
    (void)state;
    start_plainly();
    for (int i = 0; i < MOST_REQUESTS / 2; i++) {
        add_write(clients, random_below(&chance, 4096) * LINE, 0, UINT32_MAX);
        add_read(clients, random_between(&chance, 4096, 8191) * LINE, 0, UINT32_MAX);
    }
    assert_in_range(run(), MOST_REQUESTS, MOST_REQUESTS * 11 / 10);
}

static void bursts_reach_the_bus_whole(void **state) {
    (void)state;
    enum {
        BURSTS = 20,
        BYTES = BURST_LINES * LINE
    };
    start_plainly();
    for (uint32_t i = 0; i < BURSTS; i++) {
        add_read(&clients[0], CONSTANTS + i * BYTES, BURST_LINES - 1, UINT32_MAX);
        add_read(&clients[1], i * BYTES, BURST_LINES - 1, UINT32_MAX);
        add_write(&clients[2], (BURSTS + i) * BYTES, BURST_LINES - 1, UINT32_MAX);
    }
    run();
    assert_int_equal(read_bursts, 2 * BURSTS);
    assert_int_equal(write_bursts, BURSTS);

    for (uint32_t line = 0; line < 4 * BURSTS; line++)
        add_read(clients, line * LINE, 0, UINT32_MAX);
    run();
    assert_int_equal(read_bursts, BURSTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_take_effect_in_order),
        cmocka_unit_test(first_values_move_no_cycle),
        cmocka_unit_test(atomics_on_one_word_take_a_cycle_each),
        cmocka_unit_test(atomics_on_successive_words_share_their_lines),
        cmocka_unit_test(the_misses_of_scattered_atomics_overlap),
        cmocka_unit_test(an_atomic_that_misses_holds_up_no_other_client),
        cmocka_unit_test(a_flood_of_reads_does_not_starve_an_atomic),
        cmocka_unit_test(reads_behind_writes_to_other_lines_do_not_wait),
        cmocka_unit_test(bursts_reach_the_bus_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
