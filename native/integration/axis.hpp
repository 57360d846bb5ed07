#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "integration/footprints.hpp"

namespace fiducial::integration {

// The bins that one pixel reaches along an axis. Its footprint runs from `start` on, in bins.
struct Span {
  int first = 0;
  int last = -1;
  double start = 0;
  double perBin = 0;  // The share of a bin that the footprint covers whole. Zero for a point.

  bool isEmpty() const { return last < first; }
};

// Equal bins over a range. What lies outside is dropped, unless that end is where the coordinate itself ends:
// the footprint of the pixel under the beam reaches below a radius of zero, and others across the azimuth's seam.
class Axis {
 public:
  Axis(Interval range, size_t bins, bool keepsBelow, bool keepsAbove)
      : range_(range),
        bins_(static_cast<int>(bins)),
        scale_(static_cast<double>(bins) / (range.high - range.low)),
        keepsBelow_(keepsBelow),
        keepsAbove_(keepsAbove) {}

  Interval range() const { return range_; }
  size_t bins() const { return static_cast<size_t>(bins_); }

  Span spanOf(double centre, double reach) const {
    const double low = centre - reach;
    const double high = centre + reach;
    // Written so that NaN lies outside.
    if (!(high >= range_.low && low <= range_.high)) return {};
    const double start = (low - range_.low) * scale_;
    const double end = (high - range_.low) * scale_;
    return {binAt(start), binAt(end), start, end > start ? 1 / (end - start) : 0};
  }

  // The share of a pixel that lies before the lower edge of `bin`, which runs from span.first to span.last + 1.
  double shareBefore(const Span& span, int bin) const {
    if (bin == span.first && (keepsBelow_ || span.perBin == 0)) return 0;
    if (bin > span.last && (keepsAbove_ || span.perBin == 0)) return 1;
    return std::min(std::max((bin - span.start) * span.perBin, 0.0), 1.0);
  }

 private:
  int binAt(double position) const { return static_cast<int>(std::min(std::max(position, 0.0), bins_ - 1.0)); }

  Interval range_;
  int bins_;
  double scale_;
  bool keepsBelow_;
  bool keepsAbove_;
};

}  // namespace fiducial::integration
