#include "binding/frame_decoders.hpp"

#include <nettle/md5.h>
#include <nettle/version.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "codecs/bruker.hpp"
#include "codecs/byte_offset.hpp"
#include "codecs/byte_order.hpp"
#include "codecs/fits.hpp"
#include "codecs/mar345.hpp"
#include "codecs/oxford.hpp"
#include "codecs/packed_cbf.hpp"
#include "codecs/png.hpp"
#include "codecs/rearrange.hpp"
#include "codecs/spreadsheet.hpp"
#include "codecs/streams.hpp"

namespace fiducial::binding {
namespace {

using Encoded = std::span<const std::byte>;
using Frame = std::span<std::byte>;

// From Nettle, because Electron and Node.js each export symbols that would clash with those of a linked libcrypto.
std::array<std::byte, MD5_DIGEST_SIZE> md5(Encoded bytes) {
  md5_ctx context;
  md5_init(&context);
  md5_update(&context, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  std::array<uint8_t, MD5_DIGEST_SIZE> digest;
#if NETTLE_VERSION_MAJOR < 4
  md5_digest(&context, digest.size(), digest.data());
#else
  md5_digest(&context, digest.data());
#endif
  return std::bit_cast<std::array<std::byte, MD5_DIGEST_SIZE>>(digest);
}

FrameDecoder withMd5(const Fields& encoding, FrameDecoder decode) {
  const auto stated = encoding.has("md5") ? encoding.bytes("md5") : Frame();
  return [checksum = std::vector(stated.begin(), stated.end()), decode](Encoded encoded, size_t index, Frame frame) {
    if (!checksum.empty() && !std::ranges::equal(checksum, md5(encoded))) {
      throw CorruptData("its data do not match their MD5 checksum");
    }
    decode(encoded, index, frame);
  };
}

FrameDecoder byteOffset(const Fields& encoding, const FrameLayout& layout) {
  return withMd5(encoding, [layout](Encoded encoded, size_t, Frame frame) {
    decodeByteOffset(encoded, sizeOf(layout.type), frame);
  });
}

FrameDecoder packedCbf(const Fields& encoding, const FrameLayout& layout) {
  const PackedCbfLayout stored{sizeOf(layout.type),         layout.columns,
                               encoding.index("layerRows"), encoding.flag("isVersion2"),
                               encoding.flag("isFlat"),     encoding.flag("areLayersIndependent")};
  return withMd5(encoding, [stored](Encoded encoded, size_t, Frame frame) { decodePackedCbf(encoded, stored, frame); });
}

FrameDecoder oxford(const Fields& encoding, const FrameLayout& layout) {
  const size_t version = encoding.index("version");
  return [version, shortCount = encoding.index("shortCount"), layout](Encoded encoded, size_t, Frame frame) {
    if (version == 1) return decodeOxfordTy1(encoded, shortCount, samplesOf<int32_t>(frame));
    (version == 5 ? decodeOxfordTy5 : decodeOxfordTy6)(encoded, layout.columns, samplesOf<int32_t>(frame));
  };
}

FrameDecoder readouts(const Fields&, const FrameLayout&) {
  return [](Encoded encoded, size_t, Frame frame) { addImages(encoded, samplesOf<int32_t>(frame)); };
}

FrameDecoder fits(const Fields& encoding, const FrameLayout& layout) {
  const FitsScaling scaling{encoding.sampleType("stored"), encoding.number("scale"), encoding.number("zero"),
                            encoding.has("blank") ? std::optional(encoding.number("blank")) : std::nullopt};
  return [scaling, layout](Encoded encoded, size_t, Frame frame) { decodeFits(encoded, scaling, layout.type, frame); };
}

FrameDecoder spreadsheet(const Fields& encoding, const FrameLayout& layout) {
  const SpreadsheetLayout stored{layout.columns, encoding.index("headerLines"), encoding.index("characterBytes"),
                                 encoding.flag("commaSeparates")};
  return
      [stored](Encoded encoded, size_t, Frame frame) { decodeSpreadsheet(encoded, stored, samplesOf<float>(frame)); };
}

FrameDecoder mar345(const Fields& encoding, const FrameLayout& layout) {
  const Mar345Layout stored{layout.columns, encoding.index("overflows"), encoding.index("packedOffset"),
                            encoding.flag("bigEndian")};
  return [stored](Encoded encoded, size_t, Frame frame) { decodeMar345(encoded, stored, samplesOf<uint32_t>(frame)); };
}

FrameDecoder bruker86(const Fields& encoding, const FrameLayout& layout) {
  const Bruker86Layout stored{encoding.index("pixelBytes"), encoding.index("overflows")};
  const double slope = encoding.number("slope");
  const double intercept = encoding.number("intercept");
  return [=](Encoded encoded, size_t, Frame frame) {
    const auto pixels = samplesOf<uint32_t>(frame);
    decodeBruker86(encoded, stored, pixels);
    if (layout.type != SampleType::Float32) return;
    for (uint32_t& pixel : pixels) pixel = std::bit_cast<uint32_t>(static_cast<float>(pixel * slope + intercept));
  };
}

FrameDecoder bruker100(const Fields& encoding, const FrameLayout&) {
  const Bruker100Layout stored{encoding.index("pixelBytes"),    encoding.index("underflowBytes"),
                               encoding.index("underflows"),    encoding.index("shortOverflows"),
                               encoding.index("longOverflows"), static_cast<int32_t>(encoding.number("baseline"))};
  return
      [stored](Encoded encoded, size_t, Frame frame) { decodeBruker100(encoded, stored, samplesOf<int32_t>(frame)); };
}

FrameDecoder stream(const Fields& encoding, const FrameLayout& layout) {
  return [bigEndian = encoding.flag("bigEndian"), layout](Encoded encoded, size_t, Frame frame) {
    unpackExactly(encoded, frame);
    if (bigEndian) reverseSamples(frame, sizeOf(layout.type));
  };
}

FrameDecoder bits(const Fields& encoding, const FrameLayout& layout) {
  return [rowBytes = encoding.index("rowBytes"), layout](Encoded encoded, size_t, Frame frame) {
    expandBits(encoded, layout.columns, rowBytes, true, frame);
  };
}

FrameDecoder columnMajor(const Fields& encoding, const FrameLayout& layout) {
  const size_t frames = encoding.index("frames");
  return [frames, bigEndian = encoding.flag("bigEndian"), layout](Encoded encoded, size_t index, Frame frame) {
    gatherColumnMajor(encoded, layout, index, frames, frame);
    if (bigEndian) reverseSamples(frame, sizeOf(layout.type));
  };
}

FrameDecoder png(const Fields&, const FrameLayout&) {
  return [](Encoded encoded, size_t, Frame frame) { decodePng(encoded, frame); };
}

}  // namespace

FrameDecoder decoderFrom(const Fields& encoding, const FrameLayout& layout) {
  static const std::map<std::string, decltype(&png)> makers{
      {"byteOffset", byteOffset},  {"mar345", mar345}, {"bruker86", bruker86},       {"bruker100", bruker100},
      {"stream", stream},          {"bits", bits},     {"columnMajor", columnMajor}, {"png", png},
      {"packedCbf", packedCbf},    {"oxford", oxford}, {"readouts", readouts},       {"fits", fits},
      {"spreadsheet", spreadsheet}};
  return makers.at(encoding.text("codec"))(encoding, layout);
}

}  // namespace fiducial::binding
