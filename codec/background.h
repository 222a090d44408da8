#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace fovea {

/// Runs a source of items on a thread of its own, a few items ahead of their consumer.
template <typename Item>
class Background {
 public:
  /// `source` returns nothing at its end. What it throws is thrown again by `next`, in its turn.
  Background(std::size_t capacity, std::function<std::optional<Item>()> source)
      : capacity_(capacity), thread_([this, source = std::move(source)] { fill(source); }) {}
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  ~Background() {
    update([&] { abandoned_ = true; });
    thread_.join();
  }

  std::optional<Item> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ended_ || !items_.empty(); });
    if (items_.empty()) {
      if (failure_) std::rethrow_exception(failure_);
      return std::nullopt;
    }
    std::optional<Item> item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

 private:
  void update(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  void fill(const std::function<std::optional<Item>()>& source) {
    try {
      while (std::optional<Item> item = source()) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return abandoned_ || items_.size() < capacity_; });
        if (abandoned_) return;
        items_.push_back(std::move(*item));
        changed_.notify_all();
      }
    } catch (...) {
      update([&] { failure_ = std::current_exception(); });
    }
    update([&] { ended_ = true; });
  }

  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  std::exception_ptr failure_;
  bool ended_ = false;
  bool abandoned_ = false;
  std::thread thread_;  // Last, so that it starts when all else is there.
};

}  // namespace fovea
