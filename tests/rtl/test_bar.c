/* The BAR at its pins, under a master that uses the freedom of AXI4-Lite: address and data in either order,
   several writes open, reads among them, and answers taken late. */
#include "tests/rtl/rig.h"

enum {
    WRITES = 3000,
    DEADLINE = 100 * WRITES,
};

/* Write n puts n + 1 in the scratch register, or in the ring's upper half if n is odd. */
static uint16_t offset_of(uint32_t write) {
    return write % 2 ? WEFT_REG_RING_HI : WEFT_REG_SCRATCH;
}

/* Transfers so far on each channel, and what an open read may return. */
struct master {
    uint32_t addresses, words, responses, reads, answers;
    uint32_t data_first, address_first;
    uint16_t read_offset;
    uint32_t least_answer;
    bool response_stands, answer_stands;
    uint32_t standing_answer;
};

static void check_write_response(struct master *master, const struct weft_bar_pins *bar) {
    assert_true(bar->response->bvalid || !master->response_stands);
    assert_true(!bar->response->bvalid ||
                (master->responses < master->addresses && master->responses < master->words));
    master->response_stands = bar->response->bvalid && !bar->request->bready;
    master->responses += bar->response->bvalid && bar->request->bready;
}

/* A read sees every write that was answered before it, and none that has not been made. */
static void check_read_answer(struct master *master, const struct weft_bar_pins *bar) {
    assert_true(!master->answer_stands ||
                (bar->response->rvalid && bar->response->rdata == master->standing_answer));
    if (bar->response->rvalid) {
        assert_true(master->answers < master->reads);
        assert_in_range(bar->response->rdata, master->least_answer, master->words);
        assert_true(!bar->response->rdata || offset_of(bar->response->rdata - 1) == master->read_offset);
    }
    master->standing_answer = bar->response->rdata;
    master->answer_stands = bar->response->rvalid && !bar->request->rready;
    master->answers += bar->response->rvalid && bar->request->rready;
}

static void run_cycle(struct master *master, struct weft_machine *machine, struct random *random) {
    const struct weft_bar_pins *bar = &machine->pins.bar;
    bar->request->awvalid |= master->addresses < WRITES && random_chance(random, 25);
    bar->request->wvalid |= master->words < WRITES && random_chance(random, 25);
    bar->request->awaddr =
        bar->request->awvalid ? offset_of(master->addresses) : random_below(random, WEFT_REG_END);
    bar->request->wdata = bar->request->wvalid ? master->words + 1 : random_u32(random);
    if (!bar->request->arvalid) {
        bar->request->arvalid = random_chance(random, 30);
        bar->request->araddr = offset_of(random_u32(random));
    }
    /* A ready may wait for its valid. */
    bar->request->bready = bar->response->bvalid && random_chance(random, 50);
    bar->request->rready = bar->response->rvalid && random_chance(random, 50);

    check_read_answer(master, bar);
    bool takes_address = bar->request->awvalid && bar->response->awready,
         takes_word = bar->request->wvalid && bar->response->wready;
    bool takes_read = bar->request->arvalid && bar->response->arready;
    if (takes_read) {
        assert_int_equal(master->reads++, master->answers);
        master->read_offset = bar->request->araddr;
        master->least_answer = master->responses - (master->responses &&
                                                    offset_of(master->responses - 1) != bar->request->araddr);
    }
    check_write_response(master, bar);
    weft_machine_tick(machine);

    master->addresses += takes_address;
    master->words += takes_word;
    master->data_first += master->words > master->addresses;
    master->address_first += master->addresses > master->words;
    bar->request->awvalid &= !takes_address;
    bar->request->wvalid &= !takes_word;
    bar->request->arvalid &= !takes_read;
}

static void the_bar_takes_its_channels_in_any_order(void **state) {
    (void)state;
    struct rig rig;
    struct master master = {0};
    struct random random = {1};
    rig_open(&rig, 0);
    weft_machine_write(rig.machine, WEFT_REG_RING_HI, 0);
    weft_machine_tick(rig.machine);
    for (int cycle = 0; master.responses < WRITES; cycle++) {
        assert_true(cycle < DEADLINE);
        run_cycle(&master, rig.machine, &random);
    }
    assert_true(master.data_first > WRITES / 4 && master.address_first > WRITES / 4 &&
                master.answers > WRITES / 4);
    rig_close(&rig);
}

/* The reset pin takes two edges to reach the masters, and one to reach the BAR. */
static void a_reset_lowers_every_valid(void **state) {
    (void)state;
    struct rig rig;
    rig_open(&rig, 0);
    const struct weft_pins *pins = &rig.machine->pins;
    struct weft_packet fill = fill_packet(WEFT_ADDRESS_GLOBAL, 1 << 20);
    weft_channel_send(&rig.channel, &fill);
    pins->bar.request->rready = 0;
    pins->bar.request->arvalid = 1;
    for (int cycle = 0; !pins->memory.request->wvalid || !pins->bar.response->rvalid; cycle++) {
        assert_true(cycle < 1000);
        weft_machine_tick(rig.machine);
    }
    pins->bar.request->arvalid = 0;
    *pins->rst = 1;
    weft_machine_tick(rig.machine);
    for (int cycle = 0; cycle < 8; cycle++) {
        assert_false(pins->bar.response->rvalid | pins->bar.response->bvalid);
        weft_machine_tick(rig.machine);
        assert_false(pins->memory.request->awvalid | pins->memory.request->wvalid |
                     pins->memory.request->arvalid);
        assert_false(pins->host.request->awvalid | pins->host.request->wvalid | pins->host.request->arvalid);
    }
    weft_machine_reset(rig.machine);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bar_takes_its_channels_in_any_order),
        cmocka_unit_test(a_reset_lowers_every_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
