#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "support/error.hpp"

namespace fiducial {

// How a running job reports the frames it has finished and learns that it should stop.
struct JobControl {
  const std::atomic<bool>& cancelled;
  std::function<void(size_t)> reportProgress;

  void throwIfCancelled() const {
    if (cancelled) throw Error("cancelled", "The job was cancelled.");
  }
};

}  // namespace fiducial
