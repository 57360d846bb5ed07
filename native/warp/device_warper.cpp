#include <algorithm>
#include <string>

#include "correct/device_correction.hpp"
#include "correct/kernel_timing.hpp"
#include "support/parallel.hpp"
#include "warp/warpers.hpp"
#include "warp_source.hpp"

namespace fiducial::warp {
namespace {

using namespace opencl;

constexpr size_t kTileWidth = 32;
constexpr size_t kTileHeight = 8;

// A table and its kernel on one device, shared by all its batches.
struct DeviceTable {
  DeviceTable(Device& device, const Table& hostTable)
      : table(hostTable),
        tileWidth(std::min(kTileWidth, device.info().largestGroup)),
        tileHeight(std::min(kTileHeight, device.info().largestGroup / tileWidth)),
        program(device.program(kWarpSource, "-DTAPS=" + std::to_string(std::max(table.taps, 1)) +
                                                " -DTILE_WIDTH=" + std::to_string(tileWidth))),
        sources(device.makeMap(std::as_bytes(table.sources))),
        starts(device.makeMap(std::as_bytes(table.starts))),
        overlaps(device.makeMap(std::as_bytes(table.overlaps))) {}

  const Table& table;
  const size_t tileWidth;
  const size_t tileHeight;
  const cl_program program;
  const Owned<cl_mem> sources;
  const Owned<cl_mem> starts;
  const Owned<cl_mem> overlaps;
};

class DeviceBatch final : public CorrectedBatch {
 public:
  DeviceBatch(const DeviceMaps& maps, const DeviceTable& table, size_t frames)
      : table_(table),
        stride_(maps.correction.stride),
        corrected_(maps, frames),
        kernel_(table.program, table.table.taps ? "interpolateFrames" : "redistributeFrames") {
    for (const Plane plane : kWarpedPlanes) {
      planes_[plane] = maps.device.makeBuffer(bytesOf(plane, frames));
      hostPlanes_[plane].emplace(maps.device, queue(), bytesOf(plane, frames));
    }
  }

  void read(FrameReader& reader, size_t frames) override { corrected_.read(reader, frames); }

  void start(size_t firstFrame, size_t frames) override {
    corrected_.upload();
    corrected_.compute(firstFrame, frames);
    corrected_.fetchStatistics(frames);
    warp(frames);
    for (const Plane plane : kWarpedPlanes) {
      enqueueDownload(queue(), planes_[plane].get(), hostPlanes_[plane]->data(), bytesOf(plane, frames));
    }
    flush(queue());
  }

  void wait() override { corrected_.wait(); }
  const std::byte* plane(Plane plane) const override { return hostPlanes_[plane]->data(); }
  FrameStatistics statistics(size_t frame) const override { return corrected_.statistics(frame); }
  cl_command_queue queue() const { return corrected_.queue(); }

  void warp(size_t frames) {
    const Table& table = table_.table;
    const size_t tiles = divideUp(table.rows, table_.tileHeight) * divideUp(table.columns, table_.tileWidth);
    const auto launch = [&](const auto&... arguments) {
      kernel_.launch(queue(), tiles, table_.tileWidth * table_.tileHeight, corrected_.plane(Value),
                     corrected_.plane(Variance), corrected_.plane(Flags), planes_[Value].get(), planes_[Variance].get(),
                     planes_[Flags].get(), table.rows, table.columns, static_cast<cl_uint>(stride_),
                     static_cast<cl_uint>(frames), arguments...);
    };
    if (table.taps) {
      launch(table_.sources.get(), table.flagTaps);
    } else {
      launch(table_.starts.get(), table_.overlaps.get());
    }
  }

 private:
  size_t bytesOf(Plane plane, size_t frames) const { return frames * stride_ * kPlanePixelBytes[plane]; }

  const DeviceTable& table_;
  size_t stride_;
  DeviceCorrection corrected_;
  Kernel kernel_;
  std::array<Owned<cl_mem>, kPlaneCount> planes_;
  std::array<std::optional<PinnedBuffer>, kPlaneCount> hostPlanes_;
};

class DeviceWarper final : public Corrector {
 public:
  DeviceWarper(Device& device, const Table& table, const Correction& correction)
      : maps_(device, correction), table_(device, table) {}

  // The device holds each plane twice.
  size_t batchBytes(size_t jobBytes) const override { return batchBytesOn(maps_.device.info(), jobBytes) / 2; }

  std::unique_ptr<CorrectedBatch> makeBatch(size_t frames) override {
    return std::make_unique<DeviceBatch>(maps_, table_, frames);
  }

 private:
  DeviceMaps maps_;
  DeviceTable table_;
};

}  // namespace

std::unique_ptr<Corrector> makeDeviceWarper(size_t openclIndex, const Table& table, const Correction& correction) {
  return std::make_unique<DeviceWarper>(Device::at(openclIndex), table, correction);
}

double timeWarp(size_t openclIndex, const Table& table, const Correction& correction, const FramePlan& plan) {
  Device& device = Device::at(openclIndex);
  const DeviceMaps maps(device, correction);
  const DeviceTable deviceTable(device, table);
  DeviceBatch batch(maps, deviceTable, 1);
  FrameReader reader(plan);
  batch.read(reader, 1);
  batch.start(0, 1);
  batch.wait();
  return medianSeconds(batch.queue(), device.info().isGpu ? 20 : 1, {[&] { batch.warp(1); }})[0];
}

}  // namespace fiducial::warp
