#include "integration/combiner.hpp"

#include <algorithm>

namespace fiducial::integration {

Combiner::Combiner(std::span<const uint32_t> groupOfFrame, std::vector<SharedError> shared, size_t bins,
                   std::span<double> carried)
    : groupOfFrame_(groupOfFrame), shared_(std::move(shared)), carried_(carried), totals_(bins), finished_(bins) {
  static_assert(sizeof(Totals) == kSumsInBin * sizeof(double));
  std::ranges::copy(std::as_bytes(carried_), std::as_writable_bytes(std::span(totals_)).begin());
}

std::span<const BinSums> Combiner::add(size_t frame, std::span<const BinSums> scaledSums, float scale) {
  const double weight = 1.0 / scale;
  for (size_t bin = 0; bin < totals_.size(); ++bin) {
    const BinSums& part = scaledSums[bin];
    const auto [signal, variance, divisor, count, saturated] = totals_[bin];
    totals_[bin] = {signal + part.signal * weight, variance + part.variance * weight * weight,
                    divisor + part.divisor * weight, count + part.count, saturated + part.saturated};
  }
  if (frame + 1 < groupOfFrame_.size() && groupOfFrame_[frame + 1] == groupOfFrame_[frame]) return {};

  for (const auto& [variances, shares] : shared_) {
    double sum = 0;
    double squares = 0;
    for (const double share : shares.subspan(firstFrame_, frame + 1 - firstFrame_)) {
      sum += share;
      squares += share * share;
    }
    // Each frame's variance holds its own square already.
    for (size_t bin = 0; bin < totals_.size(); ++bin) totals_[bin].variance += (sum * sum - squares) * variances[bin];
  }
  std::ranges::transform(totals_, finished_.begin(), [](const Totals& bin) {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return BinSums{narrow(bin.signal), narrow(bin.variance), narrow(bin.divisor), narrow(bin.count),
                   narrow(bin.saturated)};
  });
  if (!carried_.empty()) std::ranges::copy(std::as_bytes(std::span(totals_)), std::as_writable_bytes(carried_).begin());
  std::ranges::fill(totals_, Totals{});
  firstFrame_ = frame + 1;
  return finished_;
}

}  // namespace fiducial::integration
