#include "integration/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace fiducial::integration {

void fillQuantity(Quantity quantity, std::span<const BinSums> sums, std::span<float> into) {
  const auto fill = [&](const auto& formula) { std::ranges::transform(sums, into.begin(), formula); };
  if (quantity == Intensity) {
    fill([](const BinSums& bin) { return bin.divisor != 0 ? bin.signal / bin.divisor : NAN; });
  } else if (quantity == Sigma) {
    fill([](const BinSums& bin) { return bin.divisor != 0 ? std::sqrt(bin.variance) / std::fabs(bin.divisor) : NAN; });
  } else {
    fill([](const BinSums& bin) { return bin.count; });
  }
}

Overview::Overview(std::span<const uint32_t> rowOfFrame, size_t radialBins, std::span<float> intensity)
    : rowOfFrame_(rowOfFrame), intensity_(intensity), row_(radialBins) {
  if (std::ranges::any_of(rowOfFrame, [&](size_t row) { return row >= intensity.size() / radialBins; })) {
    throw std::invalid_argument("a frame's row lies outside the overview");
  }
  std::ranges::fill(intensity, NAN);
}

void Overview::add(size_t frame, std::span<const BinSums> sums) {
  for (size_t sector = 0; sector < sums.size(); sector += row_.size()) {
    for (size_t bin = 0; bin < row_.size(); ++bin) {
      row_[bin] = {row_[bin].signal + sums[sector + bin].signal, row_[bin].divisor + sums[sector + bin].divisor};
    }
  }
  if (frame + 1 < rowOfFrame_.size() && rowOfFrame_[frame + 1] == rowOfFrame_[frame]) return;
  std::ranges::transform(row_, &intensity_[rowOfFrame_[frame] * row_.size()], [](const Ratio& bin) {
    return bin.divisor != 0 ? static_cast<float>(bin.signal / bin.divisor) : NAN;
  });
  std::ranges::fill(row_, Ratio{});
}

void Emptiness::add(std::span<const BinSums> frame) {
  uint8_t* isFilled = isFilled_.data();
  uint8_t anyFilled = 0;
  for (size_t bin = 0; bin < frame.size(); ++bin) {
    isFilled[bin] |= frame[bin].count > 0;
    anyFilled |= frame[bin].count > 0;
  }
  frames_ += !anyFilled;
}

size_t Emptiness::bins() const { return static_cast<size_t>(std::ranges::count(isFilled_, 0)); }

}  // namespace fiducial::integration
