// libFuzzer's entry for every native decoder. FIDUCIAL_FUZZ_TARGET picks one; see build/tasks/fuzz.ts.
#include <bzlib.h>
#include <fuzzer/FuzzedDataProvider.h>
#include <lz4.h>
#include <png.h>
#include <zlib.h>
#include <zstd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "codecs/bitshuffle.hpp"
#include "codecs/bruker.hpp"
#include "codecs/byte_offset.hpp"
#include "codecs/chunk_codecs.hpp"
#include "codecs/deflate.hpp"
#include "codecs/mar345.hpp"
#include "codecs/png.hpp"
#include "codecs/rearrange.hpp"
#include "codecs/streams.hpp"
#include "support/error.hpp"

namespace {

using namespace fiducial;
using Input = FuzzedDataProvider;
// Every buffer has its exact size, so that AddressSanitizer sees one byte too many.
using Bytes = std::vector<std::byte>;

size_t upTo(Input& input, size_t most, size_t least = 1) { return input.ConsumeIntegralInRange(least, most); }
size_t sampleBytes(Input& input) { return input.PickValueInArray<size_t>({1, 2, 4, 8}); }
Bytes rest(Input& input) { return input.ConsumeRemainingBytes<std::byte>(); }
char* chars(Bytes& bytes) { return reinterpret_cast<char*>(bytes.data()); }

void appendBigEndian(Bytes& to, uint64_t value, int width) {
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

Bytes zlibOf(const Bytes& plain) {
  uLongf size = compressBound(plain.size());
  Bytes packed(size);
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()), plain.size());
  packed.resize(size);
  return packed;
}

Bytes bzip2Of(Bytes plain) {
  auto size = static_cast<unsigned>(2 * plain.size() + 600);
  Bytes packed(size);
  BZ2_bzBuffToBuffCompress(chars(packed), &size, chars(plain), static_cast<unsigned>(plain.size()), 1, 0, 0);
  packed.resize(size);
  return packed;
}

Bytes blockOf(Bytes plain, BlockCodec codec) {
  Bytes packed(2 * plain.size() + 600);
  packed.resize(codec == BlockCodec::Zstd
                    ? ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), 1)
                    : LZ4_compress_default(chars(plain), chars(packed), static_cast<int>(plain.size()),
                                           static_cast<int>(packed.size())));
  return packed;
}

// One bit at a time, as the format describes it.
Bytes bitPlanesOf(std::span<const std::byte> block, size_t elementBytes) {
  const size_t elements = block.size() / elementBytes;
  Bytes planes(block.size());
  for (size_t i = 0; i < elements; ++i) {
    for (size_t bit = 0; bit < 8 * elementBytes; ++bit) {
      planes[(bit * elements + i) / 8] |= (block[i * elementBytes + bit / 8] >> bit % 8 & std::byte{1}) << i % 8;
    }
  }
  return planes;
}

void bitshuffle(Input& input, BlockCodec codec) {
  const size_t element = sampleBytes(input);
  const size_t blockBytes = 8 * element * upTo(input, 80);
  const Damage damage(input);
  Bytes plain = rest(input);
  plain.resize((plain.size() / element + 1) * element);
  Bytes chunk;
  appendBigEndian(chunk, plain.size(), 8);
  appendBigEndian(chunk, blockBytes, 4);
  const size_t shuffled = plain.size() / (8 * element) * 8 * element;
  for (size_t at = 0; at < shuffled; at += blockBytes) {
    const auto block = std::span(plain).subspan(at, std::min(blockBytes, shuffled - at));
    const Bytes packed = blockOf(bitPlanesOf(block, element), codec);
    appendBigEndian(chunk, packed.size(), 4);
    chunk.insert(chunk.end(), packed.begin(), packed.end());
  }
  chunk.insert(chunk.end(), plain.begin() + static_cast<ptrdiff_t>(shuffled), plain.end());
  damage.check(chunk, plain, [&](const Bytes& from, Bytes& to) { decodeBitshuffle(from, element, codec, to); });
}

void byteOffset(Input& input) {
  const size_t sample = sampleBytes(input);
  Bytes output(sample * upTo(input, 600));
  const Bytes encoded = rest(input);
  decodeByteOffset(encoded, sample, output);
}

void mar345(Input& input) {
  const Mar345Layout layout{upTo(input, 40), upTo(input, 9, 0), upTo(input, 100, 0), input.ConsumeBool()};
  std::vector<uint32_t> pixels(layout.columns * upTo(input, 40));
  decodeMar345(rest(input), layout, pixels);
}

void bruker(Input& input) {
  const auto width = [&] { return input.PickValueInArray<size_t>({1, 2, 4}); };
  const size_t count = upTo(input, 200);
  if (input.ConsumeBool()) {
    const Bruker86Layout layout{width(), upTo(input, 9, 0)};
    std::vector<uint32_t> pixels(count);
    return decodeBruker86(rest(input), layout, pixels);
  }
  const Bruker100Layout layout{
      width(), width(), upTo(input, 20, 0), upTo(input, 20, 0), upTo(input, 20, 0), input.ConsumeIntegral<int32_t>()};
  std::vector<int32_t> pixels(count);
  decodeBruker100(rest(input), layout, pixels);
}

void lz4(Input& input) {
  Bytes output(upTo(input, 3000));
  Bytes chunk;
  if (input.ConsumeBool()) appendBigEndian(chunk, output.size(), 8);
  const Bytes tail = rest(input);
  chunk.insert(chunk.end(), tail.begin(), tail.end());
  decodeLz4Chunk(Bytes(chunk), output);
}

void lzf(Input& input) {
  Bytes output(upTo(input, 3000));
  decodeLzfChunk(rest(input), output);
}

void streams(Input& input) {
  const size_t kind = upTo(input, 3, 0);
  const Damage damage(input);
  Bytes plain = rest(input);
  plain.emplace_back();
  if (kind == 0) damage.check(zlibOf(plain), plain, unpackExactly);
  if (kind == 1) damage.check(bzip2Of(plain), plain, unpackExactly);
  if (kind == 2) damage.check(zlibOf(plain), plain, decodeDeflate);
  if (kind == 3) damage.check(blockOf(plain, BlockCodec::Zstd), plain, decodeZstdChunk);
}

void png(Input& input) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(upTo(input, 30));
  image.height = static_cast<png_uint_32>(upTo(input, 30));
  image.format = input.PickValueInArray<png_uint_32>({PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA});
  const Damage damage(input);
  Bytes plain = rest(input);
  plain.resize(PNG_IMAGE_SIZE(image));
  png_alloc_size_t size = 2 * plain.size() + 1000;
  Bytes file(size);
  png_image_write_to_memory(&image, file.data(), &size, 0, plain.data(), 0, nullptr);
  file.resize(size);
  damage.check(file, plain, decodePng);
}

void rearrange(Input& input) {
  const FrameLayout layout{static_cast<SampleType>(upTo(input, 9, 0)), upTo(input, 12), upTo(input, 20)};
  const size_t kind = upTo(input, 2, 0);
  const size_t first = upTo(input, 5, 0);
  const size_t second = upTo(input, 5, 0);
  Bytes stored = rest(input);
  Bytes output(layout.bytes());
  if (kind == 0) return expandBits(stored, layout.columns, first, second % 2, output);
  if (kind == 1) return gatherColumnMajor(stored, layout, first, second, output);
  stored.resize(output.size());
  unshuffleBytes(Bytes(stored), sizeOf(layout.type), output);
}

const std::map<std::string, void (*)(Input&)> kTargets{
    {"bitshuffle-lz4", [](Input& input) { bitshuffle(input, BlockCodec::Lz4); }},
    {"bitshuffle-zstd", [](Input& input) { bitshuffle(input, BlockCodec::Zstd); }},
    {"bruker", bruker},
    {"byte-offset", byteOffset},
    {"lz4", lz4},
    {"lzf", lzf},
    {"mar345", mar345},
    {"png", png},
    {"rearrange", rearrange},
    {"streams", streams}};

void (*chosen)(Input&) = nullptr;

}  // namespace

// Without a target that it knows, the program lists them.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* name = std::getenv("FIDUCIAL_FUZZ_TARGET");
  if (const auto found = kTargets.find(name ? name : ""); found != kTargets.end()) chosen = found->second;
  if (chosen) return 0;
  for (const auto& target : kTargets) std::puts(target.first.c_str());
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Input input(data, size);
  try {
    chosen(input);
  } catch (const CorruptData&) {
    // A refusal is the right answer to most inputs.
  }
  return 0;
}
