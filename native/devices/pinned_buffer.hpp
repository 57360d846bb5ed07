#pragma once

#include "devices/device.hpp"

namespace fiducial::opencl {

// Page-locked host memory, which the device can copy to and from while it computes. Its contents start undefined.
// Pinning is slow, so a released buffer is kept for the next job that needs the same size.
class PinnedBuffer {
 public:
  // `queue` is the one whose copies will use the memory. It must outlive the buffer.
  PinnedBuffer(const Device& device, cl_command_queue queue, size_t bytes);
  PinnedBuffer(const PinnedBuffer&) = delete;
  PinnedBuffer& operator=(const PinnedBuffer&) = delete;
  ~PinnedBuffer();

  std::byte* data() const { return block_.data; }

  struct Block {
    const Device* device = nullptr;
    size_t bytes = 0;
    Owned<cl_mem> buffer;
    std::byte* data = nullptr;
  };

 private:
  cl_command_queue queue_;
  Block block_;
};

// Pins memory for the first buffers of the process's job while that is still being prepared. It is never given back.
void pinAhead(const Device& device);

}  // namespace fiducial::opencl
