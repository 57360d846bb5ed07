#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

// Compiles a function for AVX2 and for the baseline; the loader picks one.
#if defined(__x86_64__) && !defined(__clang__)
#define FIDUCIAL_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define FIDUCIAL_VECTORISED
#endif

namespace fiducial {

constexpr size_t divideUp(size_t count, size_t size) { return (count + size - 1) / size; }

// The cores this process may use.
size_t threadCount();

// Runs task(0) ... task(count - 1) on the shared pool and rethrows the failure with the lowest index.
// The caller takes part, so calls may nest and may come from several threads at once.
void parallelFor(size_t count, const std::function<void(size_t)>& task);

// Runs task(begin, end) over consecutive ranges of at most `grain` items.
template <typename Task>
void parallelRanges(size_t count, size_t grain, Task&& task) {
  parallelFor(divideUp(count, grain), [&](size_t i) { task(i * grain, std::min(count, (i + 1) * grain)); });
}

// One core cannot saturate the memory bus.
void parallelCopy(std::byte* destination, const std::byte* source, size_t bytes);

}  // namespace fiducial
