#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace fiducial {

// Gives the next compressed bytes, and none at the end.
using NextBytes = std::function<std::span<const std::byte>()>;
// Takes unpacked bytes, and says whether it wants more.
using TakeBytes = std::function<bool(std::span<const std::byte>)>;

// Unpacks gzip, zlib or bzip2 data, told apart by their first byte, and any further members that follow.
// Throws CorruptData where they are damaged or cut short.
void unpackStream(const NextBytes& next, const TakeBytes& take);

// The same for data in memory, which must fill `output` exactly.
void unpackExactly(std::span<const std::byte> packed, std::span<std::byte> output);

}  // namespace fiducial
