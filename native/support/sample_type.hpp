#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fiducial {

enum class SampleType { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32, Int64, Uint64, Float64 };

// NumPy's names, in the order of the enum.
inline constexpr std::array<std::string_view, 10> kSampleTypeNames{"int8",   "uint8",   "int16", "uint16", "int32",
                                                                   "uint32", "float32", "int64", "uint64", "float64"};

inline std::string nameOf(SampleType type) { return std::string(kSampleTypeNames[static_cast<size_t>(type)]); }

inline std::optional<SampleType> findSampleType(std::string_view name) {
  for (size_t i = 0; i < kSampleTypeNames.size(); ++i) {
    if (kSampleTypeNames[i] == name) return static_cast<SampleType>(i);
  }
  return std::nullopt;
}

// Calls `visit` with a value of the C++ type.
template <typename Visitor>
decltype(auto) withSampleType(SampleType type, Visitor&& visit) {
  switch (type) {
    case SampleType::Int8:
      return visit(int8_t{});
    case SampleType::Uint8:
      return visit(uint8_t{});
    case SampleType::Int16:
      return visit(int16_t{});
    case SampleType::Uint16:
      return visit(uint16_t{});
    case SampleType::Int32:
      return visit(int32_t{});
    case SampleType::Uint32:
      return visit(uint32_t{});
    case SampleType::Float32:
      return visit(float{});
    case SampleType::Int64:
      return visit(int64_t{});
    case SampleType::Uint64:
      return visit(uint64_t{});
    case SampleType::Float64:
      break;
  }
  return visit(double{});
}

inline size_t sizeOf(SampleType type) {
  return withSampleType(type, [](auto sample) { return sizeof(sample); });
}

struct FrameLayout {
  SampleType type = SampleType::Uint8;
  size_t rows = 0;
  size_t columns = 0;

  size_t pixels() const { return rows * columns; }
  size_t bytes() const { return pixels() * sizeOf(type); }
};

}  // namespace fiducial
