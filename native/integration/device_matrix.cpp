#include "integration/device_matrix.hpp"

#include "devices/sample_options.hpp"
#include "integrate_raw_source.hpp"
#include "integrate_source.hpp"
#include "support/parallel.hpp"

namespace fiducial::integration {
namespace {

using namespace opencl;

// Four signals, or the signal and the variance of two frames, and the divisor.
constexpr size_t kLocalBytes = TILE_PIXELS * 5 * sizeof(float);

bool varianceFollowsSignal(const Task& task) {
  const Correction& c = task.correction;
  const bool hasVarianceMaps = !c.darkVariance.empty() || c.divisorVariance.size() > 0 || c.storedVariance;
  const bool needsCounts = c.noise.pyfai && !c.dark.empty();
  return task.neighbours.empty() && !hasVarianceMaps && !needsCounts && c.scale.size() == 0 && !c.convertsJungfrau() &&
         !c.linearises() && !c.subtractsBackground();
}

SizedProgram programFor(const DeviceMatrix& matrix, int pass) {
  const Correction& correction = matrix.task.correction;
  const auto defined = [](const char* name, size_t value) {
    return std::string(" -D") + name + "=" + std::to_string(value);
  };
  const std::string options = "-cl-std=CL1.2 -w" + defined("PASS", static_cast<size_t>(pass)) +
                              defined("HAS_DIVISOR", correction.divisor.size() > 0);
  if (matrix.maps) {
    return matrix.device.sizedProgram(kIntegrateSource, options + defined("GROUP_FRAMES", matrix.groupFrames()), 256,
                                      {"sumSegments"});
  }
  const std::string ofRaw = sampleOptions(matrix.device.info(), correction.layout.type) +
                            defined("ERROR_RANGES", correction.validity.errorRanges.size()) +
                            defined("COUNTS_PHOTONS", correction.noise.gain == 1 && correction.noise.readNoise == 0) +
                            defined("HAS_DARK", !correction.dark.empty());
  return matrix.device.sizedProgram(kIntegrateRawSource, options + ofRaw, 256, {"sumSegments"});
}

}  // namespace

DeviceMatrix::DeviceMatrix(Device& openedDevice, const Task& jobTask) : device(openedDevice), task(jobTask) {
  const Matrix& matrix = task.matrix;
  const auto upload = [&](auto values) { return device.makeMap(std::as_bytes(values)); };
  if (varianceFollowsSignal(task) && device.info().localMemoryBytes >= kLocalBytes) {
    fixedFlags = upload(task.correction.fixedFlags.span());
    dark = upload(task.correction.dark);
  } else {
    maps.emplace(device, task.correction);
  }
  for (const int pass : {PASS_ALL, PASS_KEPT, PASS_SCATTER}) {
    if (pass == PASS_ALL || task.clip) programs.push_back(programFor(*this, pass));
  }
  divisor = upload(task.correction.divisor.span());
  tileStarts = upload(matrix.tileStarts.span());
  segmentStarts = upload(matrix.segmentStarts.span());
  slots = upload(matrix.slots.span());
  if (task.clip) segmentBins = upload(matrix.segmentBins.span());
  binStarts = upload(matrix.binStarts.span());
  rankCounts = upload(matrix.order.counts.span());

  const auto entriesOf = [&](Range tiles) {
    const auto startOf = [&](size_t tile) {
      return size_t{matrix.segmentStarts[matrix.tileStarts[tile]]} * ENTRIES_PER_QUAD;
    };
    return matrix.entries.span().subspan(startOf(tiles.begin), startOf(tiles.end) - startOf(tiles.begin));
  };
  const auto neighboursOf = [&](Range tiles) {
    return task.neighbours.empty() ? task.neighbours
                                   : task.neighbours.subspan(tiles.begin * TILE_PIXELS, tiles.size() * TILE_PIXELS);
  };
  const auto bytesOf = [&](Range tiles) {
    return std::max(entriesOf(tiles).size_bytes(), neighboursOf(tiles).size_bytes());
  };
  for (const Range tiles : device.fittingRanges(matrix.tiles(), bytesOf)) {
    pieces.push_back({tiles, upload(entriesOf(tiles)), upload(neighboursOf(tiles))});
  }
}

size_t DeviceMatrix::groupFrames() const {
  return !maps ? RAW_GROUP_FRAMES : device.info().localMemoryBytes >= kLocalBytes ? 2 : 1;
}

size_t DeviceMatrix::slotFrames(size_t frames) const {
  return maps ? frames : divideUp(frames, RAW_GROUP_FRAMES) * RAW_GROUP_FRAMES;
}

}  // namespace fiducial::integration
