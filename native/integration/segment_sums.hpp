#pragma once

#include "integration/integrator.hpp"
#include "integration/strip.hpp"
#include "kernels/steady_variance.h"

namespace fiducial::integration {

// The CPU's arithmetic on a matrix's segments and slots, for N frames at once.
template <size_t N>
struct SegmentSums {
  using F = LaneFormulas<N>;
  using Floats = typename Lanes<N>::Floats;
  using Sample = typename Strip<N>::Sample;
  using Sums = typename F::Sums;

  [[gnu::always_inline]] static inline float shareOf(uint32_t entry) {
    return static_cast<float>(static_cast<int>(SHARE_OF(entry))) * (1.0F / WHOLE_SHARE);
  }

  [[gnu::always_inline]] static inline Floats inAllLanes(float value) { return value - Floats{}; }

  [[gnu::always_inline]] static inline float& lane(Floats& values, size_t index) {
    return reinterpret_cast<float*>(&values)[index];
  }

  [[gnu::always_inline]] static inline std::span<const uint32_t> entriesOf(const Matrix& matrix, size_t segment) {
    const size_t first = matrix.segmentStarts[segment];
    return {&matrix.entries[first * ENTRIES_PER_QUAD], (matrix.segmentStarts[segment + 1] - first) * ENTRIES_PER_QUAD};
  }

  // Adds up one bin's slots. Its sums in the frames go `step` apart.
  [[gnu::always_inline]] static inline void total(std::span<Sums> slots, bool isMeasured, size_t frames, BinSums* into,
                                                  size_t step) {
    typename F::Total signal{}, variance{}, divisor{}, count{}, saturated{};
    for (const Sums& slot : slots) {
      signal = F::addToTotal(signal, slot.signal);
      variance = F::addToTotal(variance, slot.variance);
      divisor = F::addToTotal(divisor, slot.divisor);
      count = F::addToTotal(count, slot.count);
      saturated = F::addToTotal(saturated, slot.saturated);
    }
    Sums sums{signal.sum + signal.error, variance.sum + variance.error, divisor.sum + divisor.error,
              count.sum + count.error, saturated.sum + saturated.error};
    for (size_t frame = 0; frame < frames; ++frame) {
      BinSums& bin = into[frame * step];
      bin = {lane(sums.signal, frame), lane(sums.variance, frame), lane(sums.divisor, frame), lane(sums.count, frame),
             lane(sums.saturated, frame)};
      if (!isMeasured || slots.empty()) continue;
      const SlotSums of{&lane(slots[0].signal, frame), &lane(slots[0].variance, frame), &lane(slots[0].count, frame),
                        sizeof(Sums) / sizeof(float), static_cast<unsigned>(slots.size())};
      bin.variance = steadyVarianceOf(of, bin.variance);
    }
  }
};

}  // namespace fiducial::integration
