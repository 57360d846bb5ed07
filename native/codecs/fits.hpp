#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "support/sample_type.hpp"

namespace fiducial {

// A FITS pixel means `zero + scale * stored`.
struct FitsScaling {
  SampleType stored = SampleType::Int16;
  double scale = 1;
  double zero = 0;
  std::optional<double> blank;  // The stored value of a pixel that has none.
};

// Big-endian samples become floats, with NaN for a blank. An integer `type` is the stored one with the other sign,
// which FITS writes as an offset of half the range. Throws CorruptData.
void decodeFits(std::span<const std::byte> encoded, const FitsScaling& scaling, SampleType type,
                std::span<std::byte> output);

}  // namespace fiducial
