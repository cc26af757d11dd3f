/* Kernels, their runs, and lists of runs. */
#ifndef WEFT_XRT_KERNEL_H
#define WEFT_XRT_KERNEL_H

#include "xrt_bo.h"

#ifdef __cplusplus
#include <condition_variable>
#include <functional>
#include <type_traits>

namespace xrt {

/* 0 iterations go on until the run is stopped. */
struct autostart {
    unsigned int iterations = 0;
};

namespace detail {

inline weft_xrt_value value_of(const bo &buffer) {
    return {buffer.get_handle().get(), nullptr, 0};
}

template <typename Value, typename = std::enable_if_t<!std::is_base_of<bo, Value>::value>>
weft_xrt_value value_of(const Value &value) {
    return {nullptr, const_cast<const void *>(static_cast<const volatile void *>(std::addressof(value))),
            sizeof value};
}

/* The bytes of a nullptr are not defined. */
inline weft_xrt_value value_of(std::nullptr_t) {
    return {nullptr, "", 0};
}

inline int index_of(void *run, const std::string &name) {
    return get<int>("xrt::run::set_arg", weft_xrt_kernel_find_argument, run, name.c_str());
}

inline bool has_failed(ert_cmd_state state) {
    return state == ERT_CMD_STATE_ERROR || state == ERT_CMD_STATE_ABORT;
}

} // namespace detail

class kernel;

class run : public detail::handle {
  public:
    class command_error : public std::runtime_error {
      public:
        command_error(ert_cmd_state state, const std::string &text) : runtime_error(text), state_(state) {}
        ert_cmd_state get_command_state() const { return state_; }

      private:
        ert_cmd_state state_;
    };

    run() = default;
    explicit run(detail::adopted made) : handle(made) {}
    explicit run(const kernel &of);

    template <typename Value> void set_arg(int index, const Value &value) {
        set(index, detail::value_of(value));
    }
    template <typename Value> void set_arg(const std::string &name, const Value &value) {
        set_arg(detail::index_of(raw(), name), value);
    }
    void set_arg(int index, const void *data, size_t bytes) { set(index, {nullptr, data, bytes}); }
    template <typename Value> void update_arg(int index, const Value &value) {
        update(index, detail::value_of(value));
    }
    void update_arg(int index, const void *data, size_t bytes) { update(index, {nullptr, data, bytes}); }

    void start() { begin({false, 0, nullptr}); }
    void start(const autostart &count) { begin({true, count.iterations, nullptr}); }
    template <typename... Values> void operator()(const Values &...values) {
        set_all(values...);
        start();
    }
    template <typename... Values> void operator()(const autostart &count, const Values &...values) {
        set_all(values...);
        start(count);
    }
    void stop() { detail::check("xrt::run::stop", weft_xrt_run_stop(raw())); }
    ert_cmd_state abort() { return detail::get<ert_cmd_state>("xrt::run::abort", weft_xrt_run_abort, raw()); }

    /* A timeout is in the device's time, and 0 is none. */
    ert_cmd_state wait(const std::chrono::milliseconds &timeout = {}) const {
        return detail::get<ert_cmd_state>("xrt::run::wait", weft_xrt_run_wait, raw(),
                                          detail::count_of(timeout));
    }
    ert_cmd_state wait(unsigned int milliseconds) const {
        return wait(std::chrono::milliseconds(milliseconds));
    }
    std::cv_status wait2(const std::chrono::milliseconds &timeout = {}) const {
        ert_cmd_state end = wait(timeout);
        if (detail::has_failed(end))
            throw command_error(end, weft_xrt_error());
        return end == ERT_CMD_STATE_TIMEOUT ? std::cv_status::timeout : std::cv_status::no_timeout;
    }
    ert_cmd_state state() const {
        return detail::get<ert_cmd_state>("xrt::run::state", weft_xrt_run_poll, raw());
    }
    uint32_t return_code() const { detail::lack("xrt::run::return_code"); }

    void add_callback(ert_cmd_state when, std::function<void(const void *, ert_cmd_state, void *)> callback,
                      void *data) {
        using bound = std::pair<decltype(callback), void *>;
        auto call = [](void *self, ert_cmd_state end, void *with) {
            static_cast<bound *>(with)->first(self, end, static_cast<bound *>(with)->second);
        };
        auto forget = [](void *, void *with) { delete static_cast<bound *>(with); };
        std::unique_ptr<bound> with(new bound(std::move(callback), data));
        detail::check("xrt::run::add_callback",
                      weft_xrt_run_add_callback(raw(), when, call, with.get(), forget));
        with.release();
    }

  private:
    friend class runlist;

    void set(int index, const weft_xrt_value &value) {
        detail::check("xrt::run::set_arg", weft_xrt_run_set(raw(), index, &value, 1));
    }
    template <typename... Values> void set_all(const Values &...values) {
        const weft_xrt_value all[] = {detail::value_of(values)..., {}};
        detail::check("xrt::run", weft_xrt_run_set(raw(), 0, all, sizeof...(values)));
    }
    void update(int index, const weft_xrt_value &value) {
        detail::check("xrt::run::update_arg", weft_xrt_run_update(raw(), index, &value));
    }
    void begin(const weft_xrt_start &how) {
        detail::check("xrt::run::start", weft_xrt_run_start(raw(), &how));
    }
};

class kernel : public detail::handle {
  public:
    /* A device serves one process, so these are all alike. */
    enum class cu_access_mode : uint8_t {
        exclusive,
        shared,
        none
    };

    kernel() = default;
    explicit kernel(detail::adopted made) : handle(made) {}
    kernel(xclDeviceHandle on, const uuid &id, const std::string &name,
           cu_access_mode = cu_access_mode::shared)
        : handle(detail::make("xrt::kernel", weft_xrt_kernel_open, on, id.get(), name.c_str(), false)) {}
    kernel(xclDeviceHandle on, const uuid &id, const std::string &name, bool) : kernel(on, id, name) {}
    kernel(const hw_context &context, const std::string &name)
        : kernel(context.get_device(), context.get_xclbin_uuid(), name) {}

    template <typename... Values> run operator()(const Values &...values) const {
        return call({false, 0, nullptr}, values...);
    }
    template <typename... Values> run operator()(const autostart &count, const Values &...values) const {
        return call({true, count.iterations, nullptr}, values...);
    }

    int group_id(int index) const { return argument("xrt::kernel::group_id", index).bank; }
    uint32_t offset(int index) const { return argument("xrt::kernel::offset", index).offset; }
    uint32_t read_register(uint32_t at) const {
        return detail::get<uint32_t>("xrt::kernel::read_register", weft_xrt_kernel_read_register, raw(), at);
    }
    void write_register(uint32_t at, uint32_t value) {
        detail::check("xrt::kernel::write_register", weft_xrt_kernel_write_register(raw(), at, value));
    }
    std::string get_name() const { return info().name; }
    xclbin get_xclbin() const { return xclbin(std::shared_ptr<void>(shared_, info().xclbin)); }

  private:
    template <typename... Values> run call(const weft_xrt_start &how, const Values &...values) const {
        const weft_xrt_value all[] = {detail::value_of(values)..., {}};
        return run(detail::make("xrt::kernel", weft_xrt_run_open, raw(), all, sizeof...(values), &how));
    }
    weft_xrt_argument_info argument(const char *call, int index) const {
        return detail::get<weft_xrt_argument_info>(call, weft_xrt_kernel_argument, raw(), index);
    }
    weft_xrt_kernel_info info() const {
        return detail::get<weft_xrt_kernel_info>("xrt::kernel", weft_xrt_kernel_query, raw());
    }
};

inline run::run(const kernel &of)
    : handle(
          detail::make("xrt::run", weft_xrt_run_open, of.get_handle().get(), nullptr, size_t{0}, nullptr)) {}

/* Every register can be read here. */
inline void set_read_range(const kernel &, uint32_t, uint32_t) {}

/* Its runs go one after another, and those behind one that fails are aborted. */
class runlist {
  public:
    class command_error : public run::command_error {
      public:
        command_error(const run &failed, ert_cmd_state state, const std::string &text)
            : run::command_error(state, text), run_(failed) {}
        run get_run() const { return run_; }

      private:
        run run_;
    };

    runlist() = default;
    explicit runlist(const hw_context &) {}

    void add(const run &next) { runs_->push_back(next); }
    void reset() { runs_->clear(); }
    void execute() {
        void *last = nullptr;
        for (run &next : *runs_) {
            next.begin({false, 0, last});
            last = next.raw();
        }
    }
    std::cv_status wait(const std::chrono::milliseconds &timeout = {}) const {
        if (!runs_->empty() && runs_->back().wait(timeout) == ERT_CMD_STATE_TIMEOUT)
            return std::cv_status::timeout;
        for (const run &each : *runs_)
            if (detail::has_failed(each.state()))
                throw command_error(each, each.state(), weft_xrt_error());
        return std::cv_status::no_timeout;
    }
    ert_cmd_state state() const {
        ert_cmd_state last = runs_->empty() ? ERT_CMD_STATE_NEW : runs_->back().state();
        return detail::has_failed(last) ? ERT_CMD_STATE_ERROR : last;
    }
    int poll() const {
        ert_cmd_state last = state();
        return last != ERT_CMD_STATE_QUEUED && last != ERT_CMD_STATE_RUNNING;
    }

  private:
    std::shared_ptr<std::vector<run>> runs_ = std::make_shared<std::vector<run>>();
};

} // namespace xrt

extern "C" {
#endif

xrtKernelHandle xrtPLKernelOpen(xrtDeviceHandle device, const xuid_t uuid, const char *name);
xrtKernelHandle xrtPLKernelOpenExclusive(xrtDeviceHandle device, const xuid_t uuid, const char *name);
int xrtKernelClose(xrtKernelHandle kernel);
int xrtKernelArgGroupId(xrtKernelHandle kernel, int index);
uint32_t xrtKernelArgOffset(xrtKernelHandle kernel, int index);
int xrtKernelReadRegister(xrtKernelHandle kernel, uint32_t offset, uint32_t *value);
int xrtKernelWriteRegister(xrtKernelHandle kernel, uint32_t offset, uint32_t value);

/* An argument is an xrtBufferHandle, NULL for a stream, a scalar, or a pointer to one of more than 8 bytes.
 */
xrtRunHandle xrtKernelRun(xrtKernelHandle kernel, ...);
xrtRunHandle xrtRunOpen(xrtKernelHandle kernel);
int xrtRunSetArg(xrtRunHandle run, int index, ...);
int xrtRunUpdateArg(xrtRunHandle run, int index, ...);
int xrtRunStart(xrtRunHandle run);
enum ert_cmd_state xrtRunWait(xrtRunHandle run);
enum ert_cmd_state xrtRunWaitFor(xrtRunHandle run, unsigned int milliseconds);
enum ert_cmd_state xrtRunState(xrtRunHandle run);
int xrtRunSetCallback(xrtRunHandle run, enum ert_cmd_state state,
                      void (*callback)(xrtRunHandle, enum ert_cmd_state, void *), void *data);
int xrtRunClose(xrtRunHandle run);

#ifdef __cplusplus
}
#endif

#endif
