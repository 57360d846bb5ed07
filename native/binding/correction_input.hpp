#pragma once

#include "binding/values.hpp"
#include "correct/correction.hpp"

namespace fiducial::binding {

// OpenCL indices; an empty one is the CPU.
std::vector<std::optional<size_t>> devicesFrom(const Fields& fields);

// What every job on corrected frames is given: CorrectionInput in electron/core/base/native/correction.ts.
struct CorrectionInput {
  explicit CorrectionInput(const Fields& fields);

  Correction correction(std::array<bool, kPlaneCount> wanted, bool undivided = false) const {
    return {plan.layout, maps, validity, noise, wanted, undivided};
  }

  FramePlan plan;
  Validity validity;
  CorrectionMaps maps;
  NoiseModel noise;
  std::vector<std::optional<size_t>> devices;
};

}  // namespace fiducial::binding
