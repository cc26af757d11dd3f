// hls::stream: a queue between two processes of a kernel, or an AXI-Stream port of it.
// In a testbench or a host it is a queue without a bound, which threads may share.
#ifndef WEFT_HLS_STREAM_H
#define WEFT_HLS_STREAM_H

#include <assert.h>
#include <stddef.h>

#ifdef __WEFT_HLS__

extern "C" {
int __weft_stream_read(const void *stream, void *item, int bytes, int mode);
int __weft_stream_write(const void *stream, const void *item, int bytes, int mode);
void __weft_declare_depth(const void *stream, int depth);
// The lowest bit in an item, and the width, of TDATA, TKEEP, TSTRB, TUSER, TLAST, TID and TDEST.
void __weft_declare_format(const void *stream, ...);
}

namespace weft_stream {

// As in the compiler's streams.h.
enum {
    tries,
    waits,
    peeks
};

template <class Item, class = void> struct data_bits {
    enum {
        value = 8 * sizeof(Item)
    };
};
template <class Item> struct data_bits<Item, decltype(void(sizeof(char[Item::width])))> {
    enum {
        value = (Item::width + 7) / 8 * 8
    };
};

template <class Item, class = void> struct format {
    static void declare(const void *stream) {
        __weft_declare_format(stream, 0, int(data_bits<Item>::value), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }
};
template <class Item> struct format<Item, decltype(void(Item::has_last))> {
    template <size_t Count> struct constant {
        enum {
            value = Count
        };
    };
#define WEFT_SIGNAL(name, unit)                                                                              \
    int(8 * __builtin_offsetof(Item, name)),                                                                 \
        int(constant < Item::has_##name ? (Item::width_##name + unit - 1) / unit * unit : 0 > ::value)
    static void declare(const void *stream) {
        __weft_declare_format(stream, WEFT_SIGNAL(data, 8), WEFT_SIGNAL(keep, 1), WEFT_SIGNAL(strb, 1),
                              WEFT_SIGNAL(user, 1), WEFT_SIGNAL(last, 1), WEFT_SIGNAL(id, 1),
                              WEFT_SIGNAL(dest, 1));
    }
#undef WEFT_SIGNAL
};

// It holds nothing: the compiler knows a stream by its address.
template <class Item> class queue {
  public:
    constexpr queue() {}
    constexpr explicit queue(const char *) {}

    bool empty() const {
        return !receive<peeks>(item().bytes);
    }
    bool full() const {
        return !send<peeks>(item().bytes);
    }
    void read(Item &value) {
        receive<waits>(__builtin_addressof(value));
    }
    void write(const Item &value) {
        send<waits>(__builtin_addressof(value));
    }
    bool write_nb(const Item &value) {
        return send<tries>(__builtin_addressof(value));
    }
    bool read_nb(Item &value) {
        item taken;
        bool moved = receive<tries>(taken.bytes);
        if (moved)
            __builtin_memcpy((void *)__builtin_addressof(value), taken.bytes, sizeof(Item));
        return moved;
    }
    size_t size() const {
        static_assert(!sizeof(Item), "a circuit cannot count a stream's items; use empty() or full()");
        return 0;
    }
    void set_name(const char *) {}

  private:
    struct item {
        alignas(Item) char bytes[sizeof(Item)];
    };
    template <int Mode> bool receive(void *to) const {
        format<Item>::declare(this);
        return __weft_stream_read(this, to, sizeof(Item), Mode);
    }
    template <int Mode> bool send(const void *from) const {
        format<Item>::declare(this);
        return __weft_stream_write(this, from, sizeof(Item), Mode);
    }
};

template <int Depth> void declare_depth(const void *stream) {
    __weft_declare_depth(stream, Depth);
}

} // namespace weft_stream

#else

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <memory>
#include <mutex>
#include <string>

namespace weft_stream {

// What hls_task.h shares with the streams. One lock serves all, so that a deadlock can be seen.
struct threads {
    std::mutex lock;
    std::condition_variable changed;
    int tasks = 0, starved_tasks = 0;

    // It is never destroyed, as tasks outlive `main`.
    static threads &all() {
        static threads *instance = new threads;
        return *instance;
    }
    static bool &is_task() {
        static thread_local bool flag;
        return flag;
    }
};

template <class Item> class queue {
  public:
    queue() {}
    explicit queue(const char *name) {
        set_name(name);
    }

    bool empty() const {
        return !size();
    }
    bool full() const {
        return false;
    }
    size_t size() const {
        std::lock_guard<std::mutex> held(threads::all().lock);
        return state->items.size();
    }
    void read(Item &value) {
        take(value, true);
    }
    bool read_nb(Item &value) {
        return take(value, false);
    }
    void write(const Item &value) {
        threads &all = threads::all();
        std::lock_guard<std::mutex> held(all.lock);
        state->items.push_back(value);
        all.starved_tasks -= state->starved_tasks;
        state->starved_tasks = 0;
        if (all.tasks)
            all.changed.notify_all();
    }
    bool write_nb(const Item &value) {
        return write(value), true;
    }
    void set_name(const char *name) {
        state->name = name;
    }

  private:
    struct contents {
        std::deque<Item> items;
        std::string name = "hls::stream";
        int starved_tasks = 0;
    };
    // A task may still wait for a stream that has been destroyed.
    std::shared_ptr<contents> state = std::make_shared<contents>();

    bool take(Item &value, bool waits) {
        std::shared_ptr<contents> own = state;
        threads &all = threads::all();
        std::unique_lock<std::mutex> held(all.lock);
        while (own->items.empty()) {
            if (!waits)
                return false;
            if (threads::is_task() && !own->starved_tasks) {
                own->starved_tasks++;
                all.starved_tasks++;
                all.changed.notify_all();
            } else if (!threads::is_task() && all.starved_tasks == all.tasks) {
                std::fprintf(stderr, "error: the stream '%s' is read while it is empty\n", own->name.c_str());
#ifdef ALLOW_EMPTY_HLS_STREAM_READS
                value = Item();
                return false;
#else
                std::abort();
#endif
            }
            all.changed.wait(held);
        }
        value = own->items.front();
        own->items.pop_front();
        return true;
    }
};

template <int Depth> void declare_depth(const void *) {}

} // namespace weft_stream

#endif

namespace hls {

template <class Item, int Depth = 0> class stream;

template <class Item> class stream<Item, 0> : public weft_stream::queue<Item> {
  public:
    typedef Item value_type;
    using weft_stream::queue<Item>::read;

    stream() = default;
#ifdef __WEFT_HLS__
    constexpr
#endif
        stream(const char *name)
        : weft_stream::queue<Item>(name) {
    }
    stream(const stream &) = delete;
    stream &operator=(const stream &) = delete;

    Item read() {
        Item value;
        read(value);
        return value;
    }
    void operator>>(Item &value) {
        read(value);
    }
    void operator<<(const Item &value) {
        this->write(value);
    }
};

template <class Item, int Depth> class stream : public stream<Item, 0> {
  public:
    stream(const char *name = "hls::stream") : stream<Item, 0>(name) {
        weft_stream::declare_depth<Depth>(this);
    }
    size_t capacity() const {
        return Depth;
    }
};

} // namespace hls

#endif
