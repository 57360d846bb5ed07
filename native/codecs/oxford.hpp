#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The compressions of Oxford Diffraction's and Rigaku's CrysAlis. Each stores the differences between neighbours,
// and throws CorruptData on bad bytes.
namespace fiducial {

// A byte for each pixel, then a table of the `shortCount` differences of 16 bits, then one of those of 32 bits.
void decodeOxfordTy1(std::span<const std::byte> encoded, size_t shortCount, std::span<int32_t> pixels);
// Each wide difference follows its byte, and each row starts from 0.
void decodeOxfordTy5(std::span<const std::byte> encoded, size_t columns, std::span<int32_t> pixels);
// The length of the rows' data, those data with blocks of few bits, and the place of each row in them.
void decodeOxfordTy6(std::span<const std::byte> encoded, size_t columns, std::span<int32_t> pixels);

}  // namespace fiducial
