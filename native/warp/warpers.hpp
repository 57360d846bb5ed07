#pragma once

#include <optional>

#include "correct/corrector.hpp"
#include "io/frame_plan.hpp"
#include "warp/table.hpp"

// Back ends whose batches give warped planes. The table and the correction must outlive them.
namespace fiducial::warp {

inline constexpr std::array kWarpedPlanes{Value, Variance, Flags};
// What the correction has to give, whichever planes are kept.
inline constexpr std::array<bool, kPlaneCount> kPlanesRead{false, true, true, true};

std::unique_ptr<Corrector> makeCpuWarper(const Table& table, const Correction& correction);
std::unique_ptr<Corrector> makeDeviceWarper(size_t openclIndex, const Table& table, const Correction& correction);

inline std::unique_ptr<Corrector> makeWarper(std::optional<size_t> openclIndex, const Table& table,
                                             const Correction& correction) {
  return openclIndex ? makeDeviceWarper(*openclIndex, table, correction) : makeCpuWarper(table, correction);
}

// For the benchmark: the median seconds to warp the plan's first frame, which lies corrected on the device.
double timeWarp(size_t openclIndex, const Table& table, const Correction& correction, const FramePlan& plan);

}  // namespace fiducial::warp
