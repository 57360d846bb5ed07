#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace fiducial::fuzz {

using Input = FuzzedDataProvider;
// Every buffer has its exact size, so that AddressSanitizer sees one byte too many.
using Bytes = std::vector<std::byte>;

inline size_t upTo(Input& input, size_t most, size_t least = 1) { return input.ConsumeIntegralInRange(least, most); }
inline size_t sampleBytes(Input& input) { return input.PickValueInArray<size_t>({1, 2, 4, 8}); }
inline Bytes rest(Input& input) { return input.ConsumeRemainingBytes<std::byte>(); }
inline char* chars(Bytes& bytes) { return reinterpret_cast<char*>(bytes.data()); }

// Something that compresses, in whole samples of any type.
inline Bytes repeated(Input& input) {
  Bytes pattern = input.ConsumeBytes<std::byte>(upTo(input, 200));
  pattern.emplace_back();
  Bytes bytes(8 * upTo(input, 400));
  for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = pattern[at % pattern.size()];
  return bytes;
}

inline void appendBigEndian(Bytes& to, uint64_t value, int width) {
  while (width-- > 0) to.push_back(static_cast<std::byte>(value >> (8 * width)));
}

// Checksums stop random bytes at the door. So some targets compress their input properly, and then damage that.
class Damage {
 public:
  explicit Damage(Input& input) : cut_(input.ConsumeBool() ? upTo(input, 65535) : 0), changes_(upTo(input, 4, 0)) {
    for (auto& change : changes_) change = {upTo(input, 65535, 0), upTo(input, 255)};
  }

  Bytes operator()(Bytes bytes) const {
    for (const auto& [at, bits] : changes_) bytes[at % bytes.size()] ^= static_cast<std::byte>(bits);
    return {bytes.begin(), bytes.end() - static_cast<ptrdiff_t>(cut_ % bytes.size())};
  }

  // What was not damaged has to decode to the original.
  template <typename Decode>
  void check(const Bytes& encoded, const Bytes& original, Decode decode) const {
    const bool isIntact = cut_ == 0 && changes_.empty();
    Bytes output(original.size());
    try {
      decode((*this)(encoded), output);
    } catch (const CorruptData&) {
      if (isIntact) std::abort();
    }
    if (isIntact && output != original) std::abort();
  }

 private:
  size_t cut_;
  std::vector<std::pair<size_t, size_t>> changes_;
};

using Targets = std::map<std::string, void (*)(Input&)>;

Targets filterTargets();
Targets blosc2Targets();
Targets formatTargets();

}  // namespace fiducial::fuzz
