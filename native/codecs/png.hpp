#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

// Gives the stored samples, interleaved and with no gamma or scaling. A palette's entries come as RGB, and
// samples of less than a byte as bytes. Throws CorruptData unless they fill `output` exactly.
void decodePng(std::span<const std::byte> file, std::span<std::byte> output);

}  // namespace fiducial
