/* XRT's C++ API. */
#include <experimental/xrt_ip.h>
#include <experimental/xrt_mailbox.h>
#include <experimental/xrt_queue.h>
#include <xrt/experimental/xrt_system.h>
#include <xrt/xrt_kernel.h>

#include <numeric>

extern "C" {
#include "tests/support/check.h"
}

namespace {

enum {
    WORDS = 256,
    BYTES = WORDS * sizeof(unsigned),
    /* Modes of the kernel `broken`. */
    WORKS = 0,
    WRITES_NULL = 3,
    SPINS = 13,
};

const xclBOSyncDirection TO_DEVICE = XCL_BO_SYNC_BO_TO_DEVICE, FROM_DEVICE = XCL_BO_SYNC_BO_FROM_DEVICE;

xrt::device device;
xrt::uuid uuid;

int setup(void **) {
    device = xrt::device(0);
    uuid = device.load_xclbin(getenv("IMAGE"));
    return 0;
}

#define assert_throws(statement, text) assert_contains(thrown_by([&] { statement; }), text)

const char *thrown_by(const std::function<void()> &action) {
    static std::string text;
    try {
        action();
        text = "nothing was thrown";
    } catch (const std::exception &error) {
        text = error.what();
    }
    return text.c_str();
}

xrt::kernel kernel(const char *name) {
    return xrt::kernel(device, uuid, name);
}

/* Its words count up from `first`, on both sides. */
xrt::bo counting(unsigned first, xrt::bo::flags flags = xrt::bo::flags::normal, size_t words = WORDS) {
    xrt::bo buffer(device, words * sizeof first, flags, 0);
    std::iota(buffer.map<unsigned *>(), buffer.map<unsigned *>() + words, first);
    buffer.sync(TO_DEVICE);
    return buffer;
}

void assert_steps(const unsigned *words, unsigned first, unsigned step, unsigned count = WORDS) {
    for (unsigned i = 0; i < count; i++)
        assert_int_equal(words[i], first + i * step);
}

void assert_fetches(xrt::bo buffer, unsigned first, unsigned step) {
    buffer.sync(FROM_DEVICE);
    assert_steps(buffer.map<unsigned *>(), first, step, buffer.size() / sizeof first);
}

void copies_stay_apart_until_a_sync(void **) {
    xrt::bo a = counting(1), b = counting(10), c = counting(0);
    a.map<unsigned *>()[0] = 999;
    assert_int_equal(kernel("vadd")(a, b, c, WORDS).wait(), ERT_CMD_STATE_COMPLETED);
    assert_steps(c.map<unsigned *>(), 0, 1);
    c.sync(FROM_DEVICE, 8, 4);
    const unsigned partly[] = {0, 13, 15, 3};
    assert_memory_equal(c.map(), partly, sizeof partly);
    assert_fetches(c, 11, 2);
    assert_int_equal(reinterpret_cast<uintptr_t>(c.map()) % 4096, 0);
}

void parts_start_at_any_word_and_outlive_their_whole(void **) {
    xrt::bo whole = counting(0, xrt::bo::flags::normal, 4 * WORDS), rest(whole, 3 * BYTES, 4);
    xrt::bo a(rest, BYTES, 0), b(rest, BYTES, BYTES), c(rest, BYTES, 2 * BYTES);
    assert_ptr_equal(c.map(), whole.map<unsigned *>() + 1 + 2 * WORDS);
    assert_int_equal(c.address(), whole.address() + 4 + 2 * BYTES);
    assert_throws(xrt::bo(rest, BYTES, 2 * BYTES + 1), "do not fit in a buffer of 3072 bytes");
    whole = rest = xrt::bo();
    kernel("vadd")(a, b, c, WORDS).wait();
    assert_fetches(c, 2 + WORDS, 2);
}

void the_hosts_own_memory_serves_as_its_copy(void **) {
    std::vector<unsigned> words(WORDS, 5);
    xrt::bo a(device, words.data(), BYTES, 0);
    a.async(TO_DEVICE).wait();
    kernel("vadd")(a, counting(0), a, WORDS).wait();
    assert_steps(words.data(), 5, 0);
    /* A buffer that goes waits for its transfer. */
    a.async(FROM_DEVICE);
    a = xrt::bo();
    assert_steps(words.data(), 5, 1);
}

void shared_memory_needs_no_sync(void **) {
    for (xrt::bo::flags flags : {xrt::bo::flags::host_only, xrt::bo::flags::p2p}) {
        xrt::bo a = counting(0, flags), c(device, BYTES, flags, 0);
        for (unsigned round = 1; round <= 2; round++) {
            std::fill_n(a.map<unsigned *>(), WORDS, round);
            kernel("vadd")(a, counting(0), c, WORDS).wait();
            assert_steps(c.map<unsigned *>(), round, 1);
        }
        assert_true(c.get_flags() == flags);
    }
}

void copies_go_between_devices_and_kinds(void **) {
    xrt::bo hidden(device, BYTES, xrt::bo::flags::device_only, 0), far(xrt::device(1), BYTES, 0);
    hidden.copy(counting(7));
    const unsigned mark = 1234;
    hidden.write(&mark, sizeof mark, 0);
    far.copy(hidden, BYTES - 4, 0, 4);
    far.sync(FROM_DEVICE);
    assert_int_equal(far.map<unsigned *>()[1], mark);
    assert_steps(far.map<unsigned *>() + 2, 8, 1, WORDS - 2);
    assert_throws(hidden.map(), "xrt::bo::map: a device_only buffer has no copy on the host");
    assert_throws(hidden.copy(hidden, 8, 0, 4), "overlaps");
    assert_throws(kernel("vadd")(far), "argument 0 (a) of kernel vadd is another device's");

    xrt::bo imported(device, far.export_buffer()), sum = counting(0);
    kernel("vadd")(imported, imported, sum, 2).wait();
    sum.sync(FROM_DEVICE);
    assert_int_equal(sum.map<unsigned *>()[1], 2 * mark);
}

void arguments_are_taken_as_xrt_takes_them(void **) {
    xrt::bo a = counting(0, xrt::bo::flags::normal, 2 * WORDS), c = counting(0);
    xrt::run run(kernel("vadd"));
    assert_int_equal(run.state(), ERT_CMD_STATE_NEW);
    run.set_arg("a", a.address() + 40);
    run.set_arg(1, a);
    run.set_arg(2, c);
    run.set_arg("count", (uint64_t{1} << 32) + WORDS);
    run.start();
    while (run.state() != ERT_CMD_STATE_COMPLETED) {
    }
    assert_fetches(c, 10, 2);
    run(counting(1), a, c, uint8_t{100});
    run.wait2();
    c.sync(FROM_DEVICE);
    assert_steps(c.map<unsigned *>(), 1, 2, 100);
    assert_int_equal(c.map<unsigned *>()[100], 210);

    /* A new run has zeros, whatever an earlier one was given. */
    xrt::kernel vadd = kernel("vadd");
    vadd(a, a, c, WORDS).wait();
    vadd(c, c, c).wait2();
    assert_fetches(c, 0, 2);

    assert_throws(run.set_arg(4, 0), "kernel vadd has no argument 4");
    assert_throws(run.set_arg("d", 0), "kernel vadd has no argument \"d\"");
    assert_throws(run.set_arg(0, 77), "0x4d is not the address of one");
    assert_throws(run.set_arg(0, xrt::bo()), "is empty");
    assert_throws(run.set_arg(3, a), "takes a value of 4 bytes, not a buffer");
    assert_throws(xrt::run().start(), "xrt::run::start: the run is empty");
}

/* The address of a buffer must outlast the many others that launches give addresses to. */
void an_address_is_for_life(void **) {
    xrt::kernel vadd = kernel("vadd");
    xrt::bo a = counting(0), c = counting(0);
    uint64_t address = a.address();
    std::vector<xrt::bo> others;
    while (others.size() < 900) {
        for (int i = 0; i < 3; i++)
            others.emplace_back(device, 4, 0);
        vadd(others.end()[-1], others.end()[-2], others.end()[-3], 1).wait();
    }
    vadd(a, a, c, 1).wait();
    assert_int_equal(vadd.read_register(vadd.offset(0)), address);
}

void kernels_that_stream_run_together(void **) {
    xrt::bo from = counting(0), to = counting(0);
    kernel("feed")(from, WORDS / 8, nullptr);
    kernel("drain")(nullptr, to, WORDS / 8).wait();
    assert_fetches(to, 0, 3);
}

void a_kernel_waits_for_its_stream_while_the_host_syncs(void **) {
    xrt::bo to = counting(0);
    xrt::run drain = kernel("drain")(nullptr, to, WORDS / 8);
    assert_int_equal(drain.wait(1), ERT_CMD_STATE_TIMEOUT);
    xrt::bo from = counting(0, xrt::bo::flags::normal, 1 << 17);
    kernel("feed")(from, WORDS / 8, nullptr);
    drain.wait2();
    assert_fetches(to, 0, 3);
}

void a_fault_reaches_the_host(void **) {
    xrt::bo data = counting(0);
    xrt::kernel broken = kernel("broken:{second}");
    xrt::run run = broken(data, WRITES_NULL);
    assert_int_equal(run.wait(), ERT_CMD_STATE_ERROR);
    assert_throws(run.wait2(), "kernel broken failed: write outside its buffers");
    assert_throws(data.sync(FROM_DEVICE), "the buffer's last run failed: kernel broken");
    data.sync(FROM_DEVICE);

    broken(data, WRITES_NULL).wait();
    assert_int_equal(broken(data, WORKS).wait(), ERT_CMD_STATE_COMPLETED);
    data.sync(FROM_DEVICE);

    /* Nobody can ask this run about itself. */
    broken(data, WRITES_NULL);
    assert_throws(broken(counting(0), WORKS).wait(), "an earlier failure has not been reported yet");
}

void a_wait_times_out_and_a_run_is_aborted(void **) {
    xrt::bo data = counting(0);
    xrt::run run = kernel("broken:first")(data, SPINS);
    assert_int_equal(run.wait(1), ERT_CMD_STATE_TIMEOUT);
    assert_int_equal(run.state(), ERT_CMD_STATE_RUNNING);
    assert_int_equal(run.abort(), ERT_CMD_STATE_ABORT);
    data.sync(FROM_DEVICE);
    run(data, WORKS);
    assert_int_equal(run.wait(), ERT_CMD_STATE_COMPLETED);
}

void a_list_runs_in_order_until_one_fails(void **) {
    xrt::hw_context context(device, device.register_xclbin(xrt::xclbin(getenv("IMAGE"))));
    xrt::bo a = counting(0), b(context, BYTES, 0), c(context, BYTES, 0);
    xrt::run add(xrt::kernel(context, "vadd")), copy(xrt::kernel(context, "copy_wide"));
    add(a, a, b, WORDS);
    copy(a, c, BYTES);
    copy.set_arg(0, b);
    add.set_arg(1, counting(5));
    xrt::runlist list(context);
    list.add(add);
    list.add(copy);
    list.execute();
    list.wait();
    assert_fetches(c, 5, 2);

    add.set_arg(3, 2 * WORDS);
    list.execute();
    assert_throws(list.wait(), "kernel vadd");
    assert_int_equal(copy.state(), ERT_CMD_STATE_ABORT);
}

/* The host makes no call while it waits here. */
void a_callback_may_start_its_run_again(void **) {
    xrt::bo sum = counting(0), ones = counting(0);
    std::promise<void> done;
    int rounds = 0;
    xrt::run run(kernel("vadd"));
    auto again = [&](const void *, ert_cmd_state state, void *counter) {
        if (state == ERT_CMD_STATE_COMPLETED && ++*static_cast<int *>(counter) < 3)
            run.start();
        else
            done.set_value();
    };
    run.add_callback(ERT_CMD_STATE_COMPLETED, again, &rounds);
    run(sum, ones, sum, WORDS);
    done.get_future().wait();
    assert_fetches(sum, 0, 4);
}

void queues_work_in_order_and_wait_for_each_other(void **) {
    xrt::bo a = counting(0), c = counting(0);
    xrt::queue first, second;
    std::promise<void> go;
    first.enqueue(go.get_future().share());
    auto added = first.enqueue([&] { return kernel("vadd")(a, a, c, WORDS).wait(); });
    second.enqueue(added);
    xrt::queue::event fetched = second.enqueue([&] { c.sync(FROM_DEVICE); });
    go.set_value();
    fetched.wait();
    assert_int_equal(added.get(), ERT_CMD_STATE_COMPLETED);
    assert_steps(c.map<unsigned *>(), 0, 2);
    assert_throws(first.enqueue([] { kernel("none"); }).get(), "no kernel \"none\"; it has broken:{first}, ");
}

xrt::hw_context context_of(const char *variable) {
    return xrt::hw_context(device, device.register_xclbin(xrt::xclbin(getenv(variable))));
}

/* The kernel `copier` is user-managed. */
void start_copy(xrt::ip &copier, uint64_t from, uint64_t to) {
    const std::pair<uint32_t, uint32_t> writes[] = {
        {0x10, from}, {0x18, to}, {0x20, WORDS}, {0x04, 1}, {0x00, 1}};
    for (const auto &write : writes)
        copier.write_register(write.first, write.second);
}

void an_ip_reaches_buffers_by_their_addresses(void **) {
    xrt::ip copier(context_of("CONTRACT"), "copier");
    xrt::ip::interrupt interrupt = copier.create_interrupt_notify();
    assert_true(interrupt.wait(std::chrono::milliseconds(1)) == std::cv_status::timeout);
    xrt::bo from = counting(3, xrt::bo::flags::normal, 2 * WORDS), to(device, BYTES, 0);
    start_copy(copier, xrt::bo(from, BYTES, 64).address(), to.address());
    interrupt.wait();
    assert_fetches(to, 19, 1);

    /* A host that polls learns of a fault, and does not go on for ever. */
    start_copy(copier, from.address(), to.address() + BYTES);
    assert_throws(for (int i = 0; i < 1000; i++) copier.read_register(0), "xrt::ip::read_register: ");
    assert_throws(copier.read_register(0x1000), "where the registers of kernel copier end");
    assert_throws(xrt::ip(context_of("CONTRACT"), "summer"), "has 2 instances");
}

void an_ip_goes_on_with_the_arguments_of_a_run(void **) {
    const uint32_t start = 1, done = 2;
    xrt::bo sum = counting(0), step = counting(0);
    kernel("vadd")(sum, step, sum, WORDS).wait2();
    xrt::ip vadd(device, uuid, "vadd");
    vadd.write_register(0, start);
    while (!(vadd.read_register(0) & done)) {
    }
    assert_fetches(sum, 0, 3);
}

void a_kernel_restarts_as_often_as_it_is_told(void **) {
    const uint32_t sum = 0x30;
    xrt::kernel summer(context_of("CONTRACT"), "summer:{usual}");
    uint32_t before = summer.read_register(sum);
    summer(xrt::autostart{5}, 7).wait2();
    assert_int_equal(summer.read_register(sum) - before, 35);
    assert_throws(xrt::mailbox(xrt::run(summer)).read(), "kernel summer has no mailbox for outputs");
    assert_throws(xrt::mailbox(xrt::run(kernel("vadd"))), "kernel vadd has no mailbox");
}

void a_mailbox_carries_scalars_both_ways(void **) {
    xrt::kernel tally(context_of("TALLY"), "tally");
    xrt::bo data = counting(0), part(data, 12, 33);
    xrt::run run = tally(xrt::autostart{0}, part, 3, 1);
    xrt::mailbox mailbox(run);
    /* New inputs count from some later iteration on. */
    auto await_sum = [&](int expected) {
        int sum = 0;
        for (int tries = 0; sum != expected && tries < 100; tries++) {
            mailbox.read();
            sum = *static_cast<const int *>(mailbox.get_arg(3).first);
        }
        assert_int_equal(sum, expected);
    };
    await_sum(9 + 10 + 11);
    mailbox.set_arg("factor", 5);
    mailbox.write();
    await_sum(150);
    run.update_arg(1, 2);
    await_sum(95);
    assert_throws(run.start(), "is still restarting itself");
    assert_throws(run.update_arg(0, data), "only scalars");
    run.stop();
    assert_int_equal(run.state(), ERT_CMD_STATE_COMPLETED);
}

void the_usual_interrupt_needs_no_setting_up(void **) {
    const uint32_t status = 0x0c;
    xrt::kernel tally(context_of("TALLY"), "tally");
    xrt::ip ip(context_of("TALLY"), "tally");
    xrt::bo data = counting(0);
    xrt::ip::interrupt interrupt = ip.create_interrupt_notify();
    ip.write_register(tally.offset(0), data.address() + 5);
    ip.write_register(tally.offset(1), 2);
    ip.write_register(tally.offset(2), 1);
    ip.write_register(0, 1);
    interrupt.wait();
    ip.write_register(status, ip.read_register(status));
    assert_true(interrupt.wait(std::chrono::milliseconds(1)) == std::cv_status::timeout);
}

void an_xclbin_describes_itself(void **) {
    xrt::xclbin xclbin = kernel("vadd").get_xclbin();
    assert_true(xclbin.get_uuid() == device.get_xclbin_uuid() && uuid);
    assert_true(xrt::uuid(uuid.to_string()) == xclbin.get_axlf()->m_header.uuid);
    assert_true(xrt::xclbin(xclbin.get_axlf()).get_uuid() == uuid);
    assert_int_equal(xclbin.get_kernels().size() + 1, xclbin.get_ips().size());
    assert_int_equal(xclbin.get_kernel("broken").get_cus().size(), 2);
    assert_true(!xclbin.get_kernel("none"));
    std::string name = xclbin.get_ip("broken:{second}").get_name();
    assert_string_equal(name.c_str(), "broken:second");
    assert_true(xclbin.get_ip("copy_wide").get_control_type() == xrt::xclbin::ip::control_type::chain);

    xrt::xclbin::arg from = xclbin.get_kernel("feed").get_arg(0);
    assert_true(from.get_name() == "from" && from.get_port() == "m_axi" && from.get_host_type() == "int*");
    assert_true(from.get_offset() == 0x10 && from.get_size() == 8);
    xrt::xclbin::mem bank = xclbin.get_mems().at(kernel("feed").group_id(0));
    assert_true(bank.get_tag() == "DDR[1]" && bank.get_used());
    assert_int_equal(from.get_mems().at(0).get_index(), bank.get_index());
    assert_int_equal(kernel("vadd").offset(3), 0x34);

    assert_throws(xrt::xclbin("missing.xclbin"), "missing.xclbin");
    assert_throws(xrt::xclbin(std::string_view("xclbin2\0....", 12)), "is from AMD's tools");
    assert_throws(xrt::kernel(device, xrt::uuid(), "vadd"), "knows no xclbin with that uuid");
}

void devices_are_found_by_index_and_address(void **) {
    assert_int_equal(xrt::system::enumerate_devices(), 2);
    xrt::device second(1);
    assert_true(xrt::device(second.get_info<xrt::info::device::bdf>()) == second && second != device);
    assert_true(!second.get_xclbin_uuid());
    assert_true(second.get_info<xrt::info::device::name>() == "Weft simulator");
    assert_throws(xrt::device(2), "there is no device 2");
    assert_throws(xrt::device("0000:af:00.1"), "no device has the address");
    assert_throws(second.get_info<xrt::info::device::thermal>(),
                  "does not support xrt::info::device::thermal");
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(copies_stay_apart_until_a_sync),
        cmocka_unit_test(parts_start_at_any_word_and_outlive_their_whole),
        cmocka_unit_test(the_hosts_own_memory_serves_as_its_copy),
        cmocka_unit_test(shared_memory_needs_no_sync),
        cmocka_unit_test(copies_go_between_devices_and_kinds),
        cmocka_unit_test(arguments_are_taken_as_xrt_takes_them),
        cmocka_unit_test(an_address_is_for_life),
        cmocka_unit_test(kernels_that_stream_run_together),
        cmocka_unit_test(a_kernel_waits_for_its_stream_while_the_host_syncs),
        cmocka_unit_test(a_fault_reaches_the_host),
        cmocka_unit_test(a_wait_times_out_and_a_run_is_aborted),
        cmocka_unit_test(a_list_runs_in_order_until_one_fails),
        cmocka_unit_test(a_callback_may_start_its_run_again),
        cmocka_unit_test(queues_work_in_order_and_wait_for_each_other),
        cmocka_unit_test(an_xclbin_describes_itself),
        cmocka_unit_test(devices_are_found_by_index_and_address),
        cmocka_unit_test(an_ip_reaches_buffers_by_their_addresses),
        cmocka_unit_test(an_ip_goes_on_with_the_arguments_of_a_run),
        cmocka_unit_test(a_kernel_restarts_as_often_as_it_is_told),
        cmocka_unit_test(a_mailbox_carries_scalars_both_ways),
        cmocka_unit_test(the_usual_interrupt_needs_no_setting_up),
    };
    return cmocka_run_group_tests(tests, setup, nullptr);
}
