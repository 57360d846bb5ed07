// The decoders of HDF5's filters, and of packed files.
#include "codecs/filters.hpp"

#include <blosc.h>
#include <bzlib.h>
#include <lz4.h>
#include <zlib.h>
#include <zstd.h>

#include <cstdio>

// It needs <cstdio> before it.
#include <jpeglib.h>

#include "codecs/bitshuffle.hpp"
#include "codecs/chunk_codecs.hpp"
#include "codecs/streams.hpp"
#include "targets.hpp"

namespace fiducial::fuzz {
namespace {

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
  const size_t kind = upTo(input, 4, 0);
  const Damage damage(input);
  Bytes plain = rest(input);
  plain.emplace_back();
  if (kind == 0) damage.check(zlibOf(plain), plain, unpackExactly);
  if (kind == 1) damage.check(bzip2Of(plain), plain, unpackExactly);
  if (kind == 2) damage.check(zlibOf(plain), plain, decodeDeflateChunk);
  if (kind == 3) damage.check(blockOf(plain, BlockCodec::Zstd), plain, decodeZstdChunk);
  if (kind == 4) damage.check(bzip2Of(plain), plain, decodeBzip2Chunk);
}

Bytes bloscOf(const Bytes& plain, Input& input) {
  const char* codec = input.PickValueInArray({"blosclz", "lz4", "snappy", "zlib", "zstd"});
  Bytes packed(plain.size() + BLOSC_MAX_OVERHEAD);
  packed.resize(blosc_compress_ctx(1, static_cast<int>(upTo(input, 2, 0)), sampleBytes(input), plain.size(),
                                   plain.data(), packed.data(), packed.size(), codec, upTo(input, 1000, 0), 1));
  return packed;
}

void blosc(Input& input) {
  const Damage damage(input);
  const Bytes plain = repeated(input);
  damage.check(bloscOf(plain, input), plain, decodeBloscChunk);
}

void jpeg(Input& input) {
  jpeg_compress_struct image{};
  jpeg_error_mgr errors{};
  image.err = jpeg_std_error(&errors);
  jpeg_create_compress(&image);
  image.image_width = static_cast<JDIMENSION>(upTo(input, 40));
  image.image_height = static_cast<JDIMENSION>(upTo(input, 40));
  image.input_components = input.PickValueInArray({1, 3});
  image.in_color_space = image.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&image);
  const Damage damage(input);
  const size_t rowBytes = size_t{image.image_width} * image.input_components;
  Bytes pixels = rest(input);
  pixels.resize(rowBytes * image.image_height);
  Bytes chunk(4 * pixels.size() + 4000);
  auto* start = reinterpret_cast<unsigned char*>(chunk.data());
  unsigned long size = chunk.size();
  jpeg_mem_dest(&image, &start, &size);
  jpeg_start_compress(&image, TRUE);
  for (size_t at = 0; at < pixels.size(); at += rowBytes) {
    auto* row = reinterpret_cast<JSAMPLE*>(&pixels[at]);
    jpeg_write_scanlines(&image, &row, 1);
  }
  jpeg_finish_compress(&image);
  jpeg_destroy_compress(&image);
  chunk.resize(size);
  // The compression loses something, so the original is what the intact chunk gives.
  Bytes decoded(pixels.size());
  if (decodeJpegChunk(chunk, decoded) != decoded.size()) std::abort();
  damage.check(chunk, decoded, decodeJpegChunk);
}

// A byte at a time, as the format describes it.
Bytes withChecksum(Bytes bytes) {
  uint32_t words = 0, sums = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    words = (words + (static_cast<uint32_t>(bytes[at]) << (at % 2 ? 0 : 8))) % 65535;
    if (at % 2 == 1 || at + 1 == bytes.size()) sums = (sums + words) % 65535;
  }
  for (const uint32_t part : {words, words >> 8, sums, sums >> 8}) bytes.push_back(static_cast<std::byte>(part));
  return bytes;
}

Bytes shuffled(const Bytes& plain, size_t element) {
  Bytes planes = plain;
  const size_t count = plain.size() / element;
  for (size_t at = 0; at < count * element; ++at) planes[at % element * count + at / element] = plain[at];
  return planes;
}

Bytes bitshuffled(Bytes bytes, size_t element, size_t blockElements) {
  const size_t end = bytes.size() / (8 * element) * 8 * element, blockBytes = blockElements * element;
  for (size_t at = 0; at < end; at += blockBytes) {
    const auto block = std::span(bytes).subspan(at, std::min(blockBytes, end - at));
    std::ranges::copy(bitPlanesOf(block, element), block.begin());
  }
  return bytes;
}

// Up to five filters in any order, of which some may have been skipped.
void pipeline(Input& input) {
  const Damage damage(input);
  const Bytes plain = repeated(input);
  const auto skipped = static_cast<uint32_t>(input.ConsumeBool() ? upTo(input, 31) : 0);
  std::vector<Filter> filters(upTo(input, 5, 0));
  Bytes chunk = plain;
  for (size_t i = 0; i < filters.size(); ++i) {
    const int id = input.PickValueInArray(
        {kDeflateFilter, kShuffleFilter, kChecksumFilter, kBloscFilter, kBitshuffleFilter, kZstdFilter});
    const auto wanted = static_cast<unsigned>(sampleBytes(input));
    const unsigned element = id == kBitshuffleFilter && chunk.size() % wanted != 0 ? 1 : wanted;
    const auto blockElements = static_cast<unsigned>(8 * upTo(input, 40));
    filters[i] = {id, {element, 0, element, blockElements}};
    if (skipped >> i & 1) continue;
    chunk = id == kDeflateFilter      ? zlibOf(chunk)
            : id == kShuffleFilter    ? shuffled(chunk, element)
            : id == kChecksumFilter   ? withChecksum(chunk)
            : id == kBloscFilter      ? bloscOf(chunk, input)
            : id == kBitshuffleFilter ? bitshuffled(chunk, element, blockElements)
                                      : blockOf(chunk, BlockCodec::Zstd);
  }
  damage.check(chunk, plain, [&](const Bytes& from, Bytes& to) { undoFilters(filters, skipped, from, to); });
}

}  // namespace

Targets filterTargets() {
  return {{"bitshuffle-lz4", [](Input& input) { bitshuffle(input, BlockCodec::Lz4); }},
          {"bitshuffle-zstd", [](Input& input) { bitshuffle(input, BlockCodec::Zstd); }},
          {"blosc", blosc},
          {"jpeg", jpeg},
          {"lz4", lz4},
          {"lzf", lzf},
          {"pipeline", pipeline},
          {"streams", streams}};
}

}  // namespace fiducial::fuzz
