#include "codecs/md5.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace fiducial {
namespace {

constexpr size_t kBlockBytes = 64;
constexpr int kRotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

std::array<uint32_t, 64> sineTable() {
  std::array<uint32_t, 64> sines{};
  for (size_t i = 0; i < 64; ++i) sines[i] = static_cast<uint32_t>(std::ldexp(std::abs(std::sin(i + 1.0)), 32));
  return sines;
}

const std::array<uint32_t, 64> kSines = sineTable();

void addBlock(std::array<uint32_t, 4>& state, const std::byte* block) {
  uint32_t words[16];
  std::memcpy(words, block, sizeof words);
  auto [a, b, c, d] = state;
#pragma GCC unroll 64
  for (size_t i = 0; i < 64; ++i) {
    const uint32_t mixed[] = {d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d)};
    const size_t word[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
    const size_t round = i / 16;
    const uint32_t sum = a + kSines[i] + words[word[round] % 16] + mixed[round];
    a = d;
    d = c;
    c = b;
    b += std::rotl(sum, kRotations[round][i % 4]);
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

}  // namespace

std::array<std::byte, 16> md5(std::span<const std::byte> bytes) {
  std::array<uint32_t, 4> state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  const uint64_t bits = 8 * bytes.size();
  for (; bytes.size() >= kBlockBytes; bytes = bytes.subspan(kBlockBytes)) addBlock(state, bytes.data());

  std::array<std::byte, 2 * kBlockBytes> tail{};
  *std::copy(bytes.begin(), bytes.end(), tail.begin()) = std::byte{0x80};
  const size_t tailBytes = bytes.size() + 1 + sizeof bits > kBlockBytes ? 2 * kBlockBytes : kBlockBytes;
  std::memcpy(&tail[tailBytes - sizeof bits], &bits, sizeof bits);
  for (size_t at = 0; at < tailBytes; at += kBlockBytes) addBlock(state, &tail[at]);
  return std::bit_cast<std::array<std::byte, 16>>(state);
}

}  // namespace fiducial
