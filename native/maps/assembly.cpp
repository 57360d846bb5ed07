#include "maps/assembly.hpp"

#include "maps/image.hpp"

namespace fiducial::maps {
namespace {

template <typename T>
void place(const Assembly& assembly, std::span<const std::byte> frame, std::span<std::byte> assembled, T empty) {
  const std::span from(reinterpret_cast<const T*>(frame.data()), frame.size() / sizeof(T));
  T* to = reinterpret_cast<T*>(assembled.data());
  forEachPixel(assembly.source.size(), [&](size_t i) {
    const auto source = static_cast<size_t>(assembly.source[i]);
    to[i] = source < from.size() ? from[source] : empty;
    if constexpr (std::is_floating_point_v<T>) to[i] *= assembly.share[i];
  });
}

}  // namespace

void assemble(const Assembly& assembly, Plane plane, std::span<const std::byte> frame, std::span<std::byte> assembled) {
  if (plane == Counts) return place<int32_t>(assembly, frame, assembled, INT32_MIN);
  if (plane == Flags) return place<uint8_t>(assembly, frame, assembled, FLAG_MASKED);
  place<float>(assembly, frame, assembled, NAN);
}

}  // namespace fiducial::maps
