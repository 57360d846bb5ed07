#pragma once

#include <cstdint>
#include <span>

#include "io/frame_plan.hpp"
#include "kernels/formulas.hpp"
#include "support/job_control.hpp"

namespace fiducial {

// Each pixel's mean over its valid samples, NaN where it has none. `varianceOfMean` may be empty; it is NaN
// where a pixel has fewer than two samples.
void averageFrames(const FramePlan& plan, const Validity& validity, std::span<float> mean,
                   std::span<float> varianceOfMean, const JobControl& control);

// Sets `mask` to 1 where the plan's first frame has any of `bits` set. With no bits, where it is not zero.
void readMask(const FramePlan& plan, uint32_t bits, std::span<uint8_t> mask);

}  // namespace fiducial
