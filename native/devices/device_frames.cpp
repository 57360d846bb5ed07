#include "devices/device_frames.hpp"

#include <algorithm>
#include <bit>
#include <climits>

#include "codecs/bitshuffle.hpp"
#include "decode_source.hpp"
#include "support/parallel.hpp"

namespace fiducial::opencl {
namespace {

constexpr size_t kUsualBlockBytes = 8192;
constexpr size_t kLargestBlockBytes = 32768;
constexpr size_t kChunkAlignment = 64;
constexpr cl_uint kNoneDamaged = UINT_MAX;

}  // namespace

void DeviceFrames::Staging::reserve(const Device& device, cl_command_queue queue, size_t bytes) {
  if (bytes <= room) return;
  // Few sizes, so that pinned memory is found again in the pool, and room for chunks that are a little larger.
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 4, 4096);
  room = (bytes / step + 1) * step;
  host.emplace(device, queue, room);
  onDevice = device.makeBuffer(room);
}

DeviceFrames::DeviceFrames(Device& device, cl_command_queue queue, const FrameLayout& layout, size_t stride,
                           size_t frames)
    : device_(device),
      queue_(queue),
      layout_(layout),
      stride_(stride),
      capacity_(frames),
      raw_(device.makeBuffer(frames * stride * sizeOf(layout.type))),
      components_(device, queue, layout, stride, frames) {}

void DeviceFrames::read(FrameReader& reader, size_t frames) {
  const std::vector<OpenFrame> opened = reader.openNext(frames);
  packedFrames_.clear();
  if (components_.read(opened) || readPacked(opened)) return;
  const size_t frameBytes = stride_ * sizeOf(layout_.type);
  if (!plain_) plain_.emplace(device_, queue_, capacity_ * frameBytes);
  decodeFrames(opened, layout_, plain_->data(), frameBytes);
  uploadBytes_ = frames * frameBytes;
}

bool DeviceFrames::readPacked(std::span<const OpenFrame> frames) {
  const size_t elementBytes = sizeOf(layout_.type);
  std::vector<std::span<std::byte>> chunks;
  std::vector<size_t> sizes;
  uploadBytes_ = 0;
  for (const OpenFrame& frame : frames) {
    try {
      sizes.push_back(frame.source->packedBytes(frame.index));
    } catch (const CorruptData& cause) {
      throw frame.damaged(cause.what());
    }
    // A chunk that claims to be far larger than its frame is left to the host, which refuses it.
    if (sizes.back() == 0 || sizes.back() > 2 * layout_.bytes() + 64) return false;
    uploadBytes_ += divideUp(sizes.back(), kChunkAlignment) * kChunkAlignment;
  }
  // The kernel counts in 32 bits.
  if (std::max(uploadBytes_, frames.size() * stride_) > INT_MAX) return false;

  packed_.reserve(device_, queue_, uploadBytes_);
  std::byte* next = packed_.host->data();
  for (const size_t size : sizes) {
    chunks.emplace_back(next, size);
    next += divideUp(size, kChunkAlignment) * kChunkAlignment;
  }
  std::vector<std::vector<BitshuffleBlock>> blocks(frames.size());
  forEachFrame(frames, [&](size_t i) {
    frames[i].source->readPacked(frames[i].index, chunks[i]);
    blocks[i] = findBitshuffleBlocks(chunks[i], elementBytes, layout_.bytes());
  });

  size_t largest = 0;
  size_t count = 0;
  for (const auto& ofFrame : blocks) {
    largest = std::max(largest, ofFrame[0].bytes);
    count += ofFrame.size();
  }
  largest = std::max(kUsualBlockBytes, std::bit_ceil(largest));
  if (largest > kLargestBlockBytes || largest >= device_.info().localMemoryBytes) return false;
  prepareDecoder(largest);

  blocks_.reserve(device_, queue_, count * sizeof(cl_uint4));
  auto* const table = reinterpret_cast<cl_uint4*>(blocks_.host->data());
  count = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    const auto start = static_cast<size_t>(chunks[i].data() - packed_.host->data());
    const int shift = std::countr_zero(elementBytes);
    for (const BitshuffleBlock& block : blocks[i]) {
      table[count++] = {{static_cast<cl_uint>(start + block.offset), static_cast<cl_uint>(block.length),
                         static_cast<cl_uint>(i * stride_ + (block.target >> shift)),
                         static_cast<cl_uint>(block.bytes)}};
    }
    packedFrames_.emplace_back(OpenFrame{nullptr, frames[i].stretch, frames[i].index}, count);
  }
  return true;
}

void DeviceFrames::prepareDecoder(size_t largestBlock) {
  if (largestBlock <= decoderBlockBytes_) return;
  const std::string element = std::array{"uchar", "ushort", "uint", "ulong"}[std::countr_zero(sizeOf(layout_.type))];
  const std::string options = "-cl-std=CL1.2 -w -Delement_t=" + element + " -Delement8_t=" + element +
                              "8 -DLARGEST_BLOCK=" + std::to_string(largestBlock);
  // On a CPU the items of a group take turns, and each of them follows all of a block's sequences.
  const SizedProgram sized =
      device_.sizedProgram(kDecodeSource, options, device_.info().isGpu ? 32 : 2, {"decodeBlocks"});
  decoder_.emplace(device_, sized.program, "decodeBlocks");
  decoderGroupSize_ = sized.groupSize;
  decoderBlockBytes_ = largestBlock;
  firstDamaged_.reserve(device_, queue_, sizeof(cl_uint));
}

void DeviceFrames::upload() {
  if (components_.upload(raw_.get())) return;
  if (packedFrames_.empty()) return enqueueUpload(queue_, raw_.get(), plain_->data(), uploadBytes_);
  const size_t count = packedFrames_.back().second;
  *reinterpret_cast<cl_uint*>(firstDamaged_.host->data()) = kNoneDamaged;
  enqueueUpload(queue_, firstDamaged_.onDevice.get(), firstDamaged_.host->data(), sizeof(cl_uint));
  enqueueUpload(queue_, blocks_.onDevice.get(), blocks_.host->data(), count * sizeof(cl_uint4));
  enqueueUpload(queue_, packed_.onDevice.get(), packed_.host->data(), uploadBytes_);
  decoder_->launch(queue_, count, decoderGroupSize_, packed_.onDevice.get(), blocks_.onDevice.get(), raw_.get(),
                   firstDamaged_.onDevice.get());
}

void DeviceFrames::verify() const {
  if (packedFrames_.empty()) return;
  enqueueDownload(queue_, firstDamaged_.onDevice.get(), firstDamaged_.host->data(), sizeof(cl_uint));
  finish(queue_);
  const cl_uint damaged = *reinterpret_cast<const cl_uint*>(firstDamaged_.host->data());
  size_t first = 0;
  for (const auto& [frame, end] : packedFrames_) {
    if (damaged < end) throw frame.damaged("LZ4 block " + std::to_string(damaged - first) + " does not decode");
    first = end;
  }
}

}  // namespace fiducial::opencl
