#include "devices/pinned_buffer.hpp"

#include <algorithm>
#include <list>

#include "support/parallel.hpp"

namespace fiducial::opencl {
namespace {

using Block = PinnedBuffer::Block;

constexpr size_t kMostSpareBytes = size_t{320} << 20;
constexpr size_t kMostSpareBlocks = 24;
constexpr size_t kBytesAhead = size_t{176} << 20;
constexpr size_t kPage = 4096;

std::mutex spareMutex;

// Oldest first. Never destroyed: drivers may be unloaded before static destructors run.
std::list<Block>& spareBlocks() {
  static auto& blocks = *new std::list<Block>;
  return blocks;
}

Block pin(const Device& device, cl_command_queue queue, size_t bytes) {
  Block block{&device, bytes, device.makeBuffer(bytes, CL_MEM_ALLOC_HOST_PTR)};
  block.data =
      static_cast<std::byte*>(create("pin memory", api().clEnqueueMapBuffer, queue, block.buffer.get(), CL_TRUE,
                                     CL_MAP_WRITE_INVALIDATE_REGION, 0U, bytes, 0U, nullptr, nullptr));
  return block;
}

// What is left of the memory that was pinned ahead. The blocks that are cut from it have no buffer of their own.
Block& blockAhead() {
  static Block& block = *new Block;
  return block;
}

Block takeBlock(const Device& device, cl_command_queue queue, size_t bytes) {
  {
    const std::lock_guard lock(spareMutex);
    const auto fits = [&](const Block& block) { return block.device == &device && block.bytes == bytes; };
    if (const auto spare = std::ranges::find_if(spareBlocks(), fits); spare != spareBlocks().end()) {
      Block block = std::move(*spare);
      spareBlocks().erase(spare);
      return block;
    }
    const size_t taken = divideUp(bytes, kPage) * kPage;
    if (Block& ahead = blockAhead(); ahead.device == &device && taken <= ahead.bytes) {
      ahead.bytes -= taken;
      return {&device, bytes, nullptr, ahead.data + ahead.bytes};
    }
  }
  return pin(device, queue, bytes);
}

}  // namespace

void pinAhead(const Device& device) {
  const std::lock_guard lock(spareMutex);
  if (!blockAhead().device) blockAhead() = pin(device, device.makeQueue().get(), kBytesAhead);
}

PinnedBuffer::PinnedBuffer(const Device& device, cl_command_queue queue, size_t bytes)
    : queue_(queue), block_(takeBlock(device, queue, bytes)) {}

PinnedBuffer::~PinnedBuffer() {
  // After a failure or a cancel, copies may still be using the memory.
  api().clFinish(queue_);
  const Device* device = block_.device;
  const std::lock_guard lock(spareMutex);
  std::list<Block>& spare = spareBlocks();
  spare.push_back(std::move(block_));

  // This queue can unmap only its own device's blocks, so each device has its own allowance.
  size_t bytes = 0;
  size_t blocks = 0;
  for (auto block = spare.end(); block != spare.begin();) {
    if ((--block)->device != device) continue;
    if (bytes + block->bytes <= kMostSpareBytes && blocks < kMostSpareBlocks) {
      bytes += block->bytes;
      ++blocks;
      continue;
    }
    if (block->buffer) api().clEnqueueUnmapMemObject(queue_, block->buffer.get(), block->data, 0, nullptr, nullptr);
    api().clFinish(queue_);
    block = spare.erase(block);
  }
}

}  // namespace fiducial::opencl
