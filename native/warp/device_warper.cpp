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

constexpr size_t kGroupSize = 256;

const char* kernelOf(const Table& table) { return table.taps ? "interpolateFrames" : "redistributeFrames"; }

// A table's sources, starts and overlaps for some of its rows.
std::array<std::span<const std::byte>, 3> partOf(const Table& table, Range rows) {
  const size_t first = rows.begin * static_cast<size_t>(table.columns);
  const size_t pixels = rows.size() * static_cast<size_t>(table.columns);
  if (table.taps) return {std::as_bytes(table.sources.subspan(first, pixels)), {}, {}};
  const std::span<const uint32_t> starts = table.starts.subspan(first, pixels + 1);
  return {{{}, std::as_bytes(starts), std::as_bytes(table.overlaps.subspan(starts[0], starts.back() - starts[0]))}};
}

// A table and its kernel on one device, shared by all its batches.
struct DeviceTable {
  struct Band {
    Range rows;
    Owned<cl_mem> sources;
    Owned<cl_mem> starts;
    Owned<cl_mem> overlaps;
  };

  DeviceTable(Device& device, const Table& hostTable)
      : table(hostTable),
        sized(device.sizedProgram(kWarpSource, "-DTAPS=" + std::to_string(std::max(table.taps, 1)), kGroupSize,
                                  {kernelOf(table)})) {
    const auto bytesOf = [&](Range rows) {
      return std::ranges::max(partOf(table, rows), {}, [](auto part) { return part.size(); }).size();
    };
    for (const Range rows : device.fittingRanges(static_cast<size_t>(table.rows), bytesOf)) {
      const auto [sources, starts, overlaps] = partOf(table, rows);
      bands.push_back({rows, device.makeMap(sources), device.makeMap(starts), device.makeMap(overlaps)});
    }
  }

  const Table& table;
  const SizedProgram sized;
  std::vector<Band> bands;
};

class DeviceBatch final : public CorrectedBatch {
 public:
  DeviceBatch(const DeviceMaps& maps, const DeviceTable& table, size_t frames)
      : table_(table),
        stride_(maps.correction.stride),
        corrected_(maps, frames),
        kernel_(maps.device, table.sized.program, kernelOf(table.table)) {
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
    const size_t groupSize = table_.sized.groupSize;
    const size_t tileWidth = std::min<size_t>(groupSize, WIDEST_TILE);
    for (const DeviceTable::Band& band : table_.bands) {
      const size_t tiles = divideUp(band.rows.size(), groupSize / tileWidth) * divideUp(table.columns, tileWidth);
      const auto launch = [&](const auto&... arguments) {
        kernel_.launch(queue(), tiles, groupSize, corrected_.plane(Value), corrected_.plane(Variance),
                       corrected_.plane(Flags), planes_[Value].get(), planes_[Variance].get(), planes_[Flags].get(),
                       table.rows, table.columns, static_cast<cl_uint>(stride_), static_cast<cl_uint>(frames),
                       static_cast<cl_int>(band.rows.begin), static_cast<cl_int>(band.rows.end), arguments...);
      };
      if (table.taps) {
        launch(band.sources.get(), table.flagTaps);
      } else {
        launch(band.starts.get(), band.overlaps.get());
      }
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
