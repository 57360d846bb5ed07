#pragma once

#include "codecs/bitshuffle.hpp"
#include "io/frame_reader.hpp"
#include "support/buffer.hpp"

namespace fiducial::cpu {

// A batch of raw frames for the CPU. Bitshuffle-LZ4 chunks stay as they are stored, and each thread decodes the part
// that it is about to use: whole frames would go out to memory and back, which takes longer than decoding them.
class HostFrames {
 public:
  // Where one thread's decoded pixels lie. It grows when it must.
  using Scratch = Buffer<std::byte>;

  HostFrames(const FrameLayout& layout, size_t frames) : layout_(layout), frames_(frames) {}

  void read(FrameReader& reader, size_t frames);

  // The raw value of pixel `begin` of a frame, followed by the others up to `end`. Any number of threads may ask.
  const std::byte* pixels(size_t frame, size_t begin, size_t end, Scratch& scratch) const;

 private:
  struct Frame {
    OpenFrame opened;  // Without its source.
    Buffer<std::byte> bytes;
    std::vector<BitshuffleBlock> blocks;  // Empty where `bytes` are the pixels.
  };

  void load(const OpenFrame& opened, Frame& frame) const;

  FrameLayout layout_;
  std::vector<Frame> frames_;
};

}  // namespace fiducial::cpu
