// hls::task: a function that runs again and again, beside the rest of the kernel, as its streams bring it
// data. In a testbench each task is a thread.
#ifndef WEFT_HLS_TASK_H
#define WEFT_HLS_TASK_H

#include "hls_stream.h"

#ifdef __WEFT_HLS__

// A stream keeps its items between calls however it is declared, and a task starts only once.
#define hls_thread_local

extern "C" bool __weft_forever();
extern "C" void __weft_task_end();

namespace hls {

class task {
  public:
    task() {}
    template <class Function, class... Arguments> task(Function function, Arguments &&...arguments) {
        (*this)(function, arguments...);
    }
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments &&...arguments) {
        if (__weft_forever())
            for (;;)
                function(arguments...);
        __weft_task_end();
    }
};

} // namespace hls

#else

#include <functional>
#include <thread>
#include <type_traits>

#define hls_thread_local thread_local

namespace hls {

class task {
  public:
    task() {}
    template <class Function, class... Arguments> task(Function function, Arguments &&...arguments) {
        (*this)(function, arguments...);
    }
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments &&...arguments) {
        if (is_started)
            return;
        is_started = true;
        std::function<void()> body = std::bind(
            function, pass(arguments, std::is_copy_constructible<typename std::decay<Arguments>::type>())...);
        std::lock_guard<std::mutex> held(weft_stream::threads::all().lock);
        weft_stream::threads::all().tasks++;
        std::thread([body] {
            weft_stream::threads::is_task() = true;
            for (;;)
                body();
        }).detach();
    }

  private:
    bool is_started = false;

    // A stream is shared with the caller, and anything else is copied.
    template <class Item> static std::reference_wrapper<Item> pass(Item &stream, std::false_type) {
        return std::ref(stream);
    }
    template <class Item> static typename std::decay<Item &>::type pass(Item &value, std::true_type) {
        return value;
    }
};

} // namespace hls

#endif

#endif
