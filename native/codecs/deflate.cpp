#include "codecs/deflate.hpp"

#include <zlib.h>

#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fiducial {

void decodeDeflate(std::span<const std::byte> chunk, std::span<std::byte> output) {
  uLongf decoded = output.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(output.data()), &decoded,
                                reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  if (status != Z_OK || decoded != output.size()) throw CorruptData("the gzip chunk does not decode to one frame");
}

void unshuffleBytes(std::span<const std::byte> planes, size_t elementSize, std::span<std::byte> output) {
  const size_t elements = output.size() / elementSize;
  parallelRanges(elements, size_t{1} << 16, [&](size_t begin, size_t end) {
    for (size_t byte = 0; byte < elementSize; ++byte) {
      for (size_t i = begin; i < end; ++i) output[i * elementSize + byte] = planes[byte * elements + i];
    }
  });
}

}  // namespace fiducial
