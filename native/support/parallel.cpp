#include "support/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <list>
#include <mutex>
#include <thread>

namespace fiducial {
namespace {

class Loop {
 public:
  Loop(size_t count, const std::function<void(size_t)>& task) : count_(count), task_(task) {}

  void work() {
    for (size_t i = next_++; i < count_; i = next_++) {
      try {
        task_(i);
      } catch (...) {
        const std::lock_guard lock(failureMutex_);
        next_ = count_;
        if (!failure_ || i < failedIndex_) {
          failure_ = std::current_exception();
          failedIndex_ = i;
        }
      }
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  size_t helpers = 0;  // Guarded by the pool's mutex.

 private:
  const size_t count_;
  const std::function<void(size_t)>& task_;
  std::atomic<size_t> next_ = 0;
  std::mutex failureMutex_;
  std::exception_ptr failure_;
  size_t failedIndex_ = 0;
};

class Pool {
 public:
  Pool() {
    for (size_t i = 1; i < threadCount(); ++i) std::thread([this] { serve(); }).detach();
  }

  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    lock.unlock();
    opened_.notify_all();
    loop.work();
    lock.lock();
    open_.remove(&loop);
    left_.wait(lock, [&] { return loop.helpers == 0; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      opened_.wait(lock, [&] { return !open_.empty(); });
      Loop* loop = open_.front();
      ++loop->helpers;
      lock.unlock();
      loop->work();
      lock.lock();
      open_.remove(loop);
      if (--loop->helpers == 0) left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable opened_;
  std::condition_variable left_;
  std::list<Loop*> open_;
};

}  // namespace

size_t threadCount() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<size_t>(CPU_COUNT(&allowed));
  return std::max(1U, std::thread::hardware_concurrency());
}

void parallelFor(size_t count, const std::function<void(size_t)>& task) {
  if (count == 1) return task(0);
  // Never destroyed: its threads wait on it until the process ends.
  static Pool& pool = *new Pool;
  Loop loop(count, task);
  pool.run(loop);
  loop.rethrow();
}

void parallelCopy(std::byte* destination, const std::byte* source, size_t bytes) {
  parallelRanges(bytes, size_t{1} << 20,
                 [&](size_t begin, size_t end) { std::memcpy(destination + begin, source + begin, end - begin); });
}

}  // namespace fiducial
