#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace fiducial {

// The checksum of RFC 1321, which CBF files carry.
std::array<std::byte, 16> md5(std::span<const std::byte> bytes);

}  // namespace fiducial
