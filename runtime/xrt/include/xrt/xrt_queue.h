/* A thread that calls a host's functions in order. */
#ifndef WEFT_XRT_QUEUE_H
#define WEFT_XRT_QUEUE_H

#ifdef __cplusplus
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <thread>

namespace xrt {

class queue {
  public:
    /* A future of any type. */
    class event {
      public:
        event() = default;
        template <typename Value>
        event(std::shared_future<Value> future) : wait_([future] { future.wait(); }) {}
        operator bool() const { return static_cast<bool>(wait_); }
        void wait() const {
            if (wait_)
                wait_();
        }

      private:
        std::function<void()> wait_;
    };

    template <typename Callable, typename Result = decltype(std::declval<Callable &>()())>
    std::shared_future<Result> enqueue(Callable &&callable) {
        auto task = std::make_shared<std::packaged_task<Result()>>(std::forward<Callable>(callable));
        std::shared_future<Result> future = task->get_future();
        worker_->add([task] { (*task)(); });
        return future;
    }
    /* What follows in this queue waits for the event. */
    std::shared_future<void> enqueue(event awaited) {
        return enqueue([awaited] { awaited.wait(); });
    }

  private:
    /* Does all that it was given before it ends. An empty task is the last. */
    class worker {
      public:
        ~worker() {
            add(nullptr);
            thread_.join();
        }
        void add(std::function<void()> task) {
            std::lock_guard<std::mutex> held(mutex_);
            tasks_.push_back(std::move(task));
            has_tasks_.notify_one();
        }

      private:
        std::function<void()> take() {
            std::unique_lock<std::mutex> held(mutex_);
            has_tasks_.wait(held, [this] { return !tasks_.empty(); });
            std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            return task;
        }

        std::mutex mutex_;
        std::condition_variable has_tasks_;
        std::deque<std::function<void()>> tasks_;
        std::thread thread_{[this] {
            while (std::function<void()> task = take())
                task();
        }};
    };

    std::shared_ptr<worker> worker_ = std::make_shared<worker>();
};

} // namespace xrt
#endif

#endif
