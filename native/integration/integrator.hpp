#pragma once

#include <optional>

#include "correct/correction.hpp"
#include "devices/stream.hpp"
#include "integration/formulas.hpp"
#include "integration/matrix.hpp"

namespace fiducial::integration {

// What is the same for all frames. The correction is undivided, with its value and variance planes.
struct Task {
  const Matrix& matrix;
  const Correction& correction;
  std::optional<float> clip;  // In σ.
  size_t frames;
  std::span<const Ranked> neighbours;  // Empty unless the variances come from the scatter.

  template <typename Cut>
  Cut cut() const {
    return {clip.value_or(0), !neighbours.empty()};
  }
};

// Some frames and their bins.
class IntegratingBatch : public Batch {
 public:
  // [frame][bin], after wait(). The frames' scales are not in them.
  virtual const BinSums* sums() const = 0;
};

// A back end, set up for one Task, which must outlive it and its batches.
class Integrator {
 public:
  virtual ~Integrator() = default;
  virtual size_t mostFramesPerBatch() const = 0;
  virtual size_t batchesUnderWay() const { return Stream().batchesEach; }
  virtual std::unique_ptr<IntegratingBatch> makeBatch(size_t frames) = 0;
};

// Takes the sums of some frames, as [frame][bin]. Frames come in order, counted from the start of the plan.
using SumsSink = std::function<void(size_t firstFrame, size_t frames, std::span<const BinSums> sums)>;

void integrateSeries(const FramePlan& plan, const Task& task, std::span<const std::unique_ptr<Integrator>> integrators,
                     const SumsSink& sink, const JobControl& control);

}  // namespace fiducial::integration
