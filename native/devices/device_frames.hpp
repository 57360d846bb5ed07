#pragma once

#include <optional>

#include "devices/device_components.hpp"
#include "devices/pinned_buffer.hpp"
#include "io/frame_reader.hpp"

namespace fiducial::opencl {

// A batch of raw frames on their way from the files to a device. Bitshuffle-LZ4 chunks travel as they are stored
// and are decoded there, and colour frames are split there. All else is decoded by the host, straight into pinned
// memory.
class DeviceFrames {
 public:
  // `stride` is in pixels, and a multiple of 8. The padding behind each frame is undefined.
  DeviceFrames(Device& device, cl_command_queue queue, const FrameLayout& layout, size_t stride, size_t frames);

  // The host's part. It must wait until the queue has finished with the batch before.
  void read(FrameReader& reader, size_t frames);
  // Queues the work that puts those frames into buffer().
  void upload();
  // Once the queue has finished, and before any result is used: throws if a frame did not decode. It asks the
  // device only now, because a download that waits for a kernel holds up the uploads of other batches.
  void verify() const;

  cl_mem buffer() const { return raw_.get(); }

 private:
  // Memory on both sides, which grows when it must.
  struct Staging {
    void reserve(const Device& device, cl_command_queue queue, size_t bytes);

    size_t room = 0;
    std::optional<PinnedBuffer> host;
    Owned<cl_mem> onDevice;
  };

  bool readPacked(std::span<const OpenFrame> frames);
  void prepareDecoder(size_t largestBlock);

  Device& device_;
  cl_command_queue queue_;
  FrameLayout layout_;
  size_t stride_;
  size_t capacity_;
  Owned<cl_mem> raw_;
  std::optional<PinnedBuffer> plain_;
  size_t uploadBytes_ = 0;
  DeviceComponents components_;

  Staging packed_;
  Staging blocks_;
  Staging firstDamaged_;
  std::optional<Kernel> decoder_;
  size_t decoderGroupSize_ = 0;
  size_t decoderBlockBytes_ = 0;
  // Of a packed batch: each frame, without its source, and the number of blocks up to its end.
  std::vector<std::pair<OpenFrame, size_t>> packedFrames_;
};

}  // namespace fiducial::opencl
