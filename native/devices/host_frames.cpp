#include "devices/host_frames.hpp"

#include <algorithm>

namespace fiducial::cpu {
namespace {

// Neighbouring parts both decode the block between them, so larger blocks are better decoded once.
constexpr size_t kLargestBlockBytes = size_t{32} << 10;

// With room to spare, since the next chunk may be a little larger.
std::span<std::byte> reserve(Buffer<std::byte>& buffer, size_t bytes) {
  if (buffer.size() < bytes) buffer = Buffer<std::byte>(bytes + bytes / 8);
  return buffer.span().first(bytes);
}

}  // namespace

void HostFrames::read(FrameReader& reader, size_t frames) {
  const std::vector<OpenFrame> opened = reader.openNext(frames);
  forEachFrame(opened, [&](size_t i) { load(opened[i], frames_.at(i)); });
}

void HostFrames::load(const OpenFrame& opened, Frame& frame) const {
  frame.opened = {nullptr, opened.stretch, opened.index};
  if (const size_t packed = opened.source->packedBytes(opened.index); packed > 0 && packed <= layout_.bytes()) {
    const std::span<std::byte> chunk = reserve(frame.bytes, packed);
    opened.source->readPacked(opened.index, chunk);
    frame.blocks = findBitshuffleBlocks(chunk, sizeOf(layout_.type), layout_.bytes());
    if (frame.blocks.front().bytes <= kLargestBlockBytes) return;
  }
  frame.blocks.clear();
  opened.source->read(opened.index, reserve(frame.bytes, layout_.bytes()));
}

const std::byte* HostFrames::pixels(size_t frame, size_t begin, size_t end, Scratch& scratch) const {
  const auto& [opened, bytes, blocks] = frames_[frame];
  const size_t size = sizeOf(layout_.type);
  if (blocks.empty()) return &bytes[begin * size];

  const auto after = [&](size_t byte) { return std::ranges::upper_bound(blocks, byte, {}, &BitshuffleBlock::target); };
  const std::span<const BitshuffleBlock> wanted(after(begin * size) - 1, after(end * size - 1));
  const size_t start = wanted.front().target;
  const std::span<std::byte> decoded = reserve(scratch, wanted.back().target + wanted.back().bytes - start);
  try {
    decodeBitshuffleBlocks(bytes.span(), size, BlockCodec::Lz4, wanted, decoded.data());
  } catch (const CorruptData& cause) {
    throw opened.damaged(cause.what());
  }
  return &decoded[begin * size - start];
}

}  // namespace fiducial::cpu
