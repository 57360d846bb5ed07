// The decoders of the image formats.
#include <png.h>

#include <cstring>

#include "codecs/bruker.hpp"
#include "codecs/byte_offset.hpp"
#include "codecs/fits.hpp"
#include "codecs/mar345.hpp"
#include "codecs/oxford.hpp"
#include "codecs/packed_cbf.hpp"
#include "codecs/png.hpp"
#include "codecs/rearrange.hpp"
#include "codecs/spreadsheet.hpp"
#include "targets.hpp"

namespace fiducial::fuzz {
namespace {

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
  const size_t kind = upTo(input, 4, 0);
  const size_t first = upTo(input, 5, 0);
  const size_t second = upTo(input, 5, 0);
  Bytes stored = rest(input);
  Bytes output(layout.bytes());
  if (kind == 0) return expandBits(stored, layout.columns, first, second % 2, output);
  if (kind == 1) return gatherColumnMajor(stored, layout, first, second, output);
  std::vector<uint16_t> narrow(layout.pixels());
  std::vector<int32_t> sums(layout.pixels());
  if (kind == 2) return expandTwelveBits(stored, narrow);
  if (kind == 3) return addImages(stored, sums);
  stored.resize(output.size());
  unshuffleBytes(Bytes(stored), first + 1, output);
}

void packedCbf(Input& input) {
  const PackedCbfLayout layout{input.PickValueInArray<size_t>({1, 2, 4}),
                               upTo(input, 20),
                               upTo(input, 8),
                               input.ConsumeBool(),
                               input.ConsumeBool(),
                               input.ConsumeBool()};
  const uint64_t pixels = layout.columns * layout.layerRows * upTo(input, 4);
  const bool hasRightCount = input.ConsumeBool();
  Bytes encoded = rest(input);
  if (hasRightCount && encoded.size() >= sizeof pixels) std::memcpy(encoded.data(), &pixels, sizeof pixels);
  Bytes output(pixels * layout.sampleBytes);
  decodePackedCbf(encoded, layout, output);
}

void oxford(Input& input) {
  const size_t columns = upTo(input, 60), shortCount = upTo(input, 20, 0), kind = upTo(input, 2, 0);
  std::vector<int32_t> pixels(columns * upTo(input, 6));
  const Bytes encoded = rest(input);
  if (kind == 0) return decodeOxfordTy1(encoded, shortCount, pixels);
  (kind == 1 ? decodeOxfordTy5 : decodeOxfordTy6)(encoded, columns, pixels);
}

void fits(Input& input) {
  const auto anyType = [&] { return static_cast<SampleType>(upTo(input, 9, 0)); };
  const auto anyNumber = [&] { return input.ConsumeFloatingPoint<double>(); };
  const FitsScaling scaling{anyType(), anyNumber(), anyNumber(),
                            input.ConsumeBool() ? std::optional<double>(upTo(input, 300, 0)) : std::nullopt};
  const SampleType type = anyType();
  Bytes output(sizeOf(type) * upTo(input, 200));
  decodeFits(rest(input), scaling, type, output);
}

void spreadsheet(Input& input) {
  const SpreadsheetLayout layout{upTo(input, 8), upTo(input, 3, 0), upTo(input, 2), input.ConsumeBool()};
  std::vector<float> pixels(layout.columns * upTo(input, 8));
  decodeSpreadsheet(rest(input), layout, pixels);
}

}  // namespace

Targets formatTargets() {
  return {{"bruker", bruker}, {"byte-offset", byteOffset}, {"fits", fits},
          {"mar345", mar345}, {"oxford", oxford},          {"packed-cbf", packedCbf},
          {"png", png},       {"rearrange", rearrange},    {"spreadsheet", spreadsheet}};
}

}  // namespace fiducial::fuzz
