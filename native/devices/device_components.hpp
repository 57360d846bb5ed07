#pragma once

#include <optional>

#include "devices/pinned_buffer.hpp"
#include "io/frame_reader.hpp"

namespace fiducial::opencl {

// Colour frames travel interleaved, and the device takes the wanted component out of them.
class DeviceComponents {
 public:
  // `stride` is in pixels, and `frames` is the most that a batch holds.
  DeviceComponents(Device& device, cl_command_queue queue, const FrameLayout& layout, size_t stride, size_t frames)
      : device_(device), queue_(queue), layout_(layout), stride_(stride), capacity_(frames) {}

  // False, and nothing is read, unless all the frames want the same component.
  bool read(std::span<const OpenFrame> frames);
  // Queues the work that puts their planes into `raw`. False if the last read() was.
  bool upload(cl_mem raw);

 private:
  Device& device_;
  cl_command_queue queue_;
  FrameLayout layout_;
  size_t stride_;
  size_t capacity_;
  size_t frames_ = 0;
  Component component_;
  std::optional<PinnedBuffer> host_;
  Owned<cl_mem> onDevice_;
  std::optional<Kernel> kernel_;
};

}  // namespace fiducial::opencl
