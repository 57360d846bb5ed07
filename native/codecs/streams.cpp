#include "codecs/streams.hpp"

#include <bzlib.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "support/error.hpp"

namespace fiducial {
namespace {

constexpr size_t kPieceBytes = size_t{64} << 10;

struct Zlib {
  static constexpr const char* kName = "gzip";
  static constexpr int kEnd = Z_STREAM_END;
  // 32 more than the window's bits lets zlib take either of its two headers.
  Zlib() {
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) throw std::bad_alloc();
  }
  Zlib(const Zlib&) = delete;
  ~Zlib() { inflateEnd(&stream); }
  int step() {
    const int status = inflate(&stream, Z_NO_FLUSH);
    return status == Z_BUF_ERROR ? Z_OK : status;
  }
  z_stream stream{};
};

struct Bzip2 {
  static constexpr const char* kName = "bzip2";
  static constexpr int kEnd = BZ_STREAM_END;
  Bzip2() {
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bzip2(const Bzip2&) = delete;
  ~Bzip2() { BZ2_bzDecompressEnd(&stream); }
  int step() { return BZ2_bzDecompress(&stream); }
  bz_stream stream{};
};

// Unpacks one member, and leaves what follows it in `input`. False if `take` has had enough.
template <typename Library>
bool unpackMember(std::span<const std::byte>& input, const NextBytes& next, const TakeBytes& take) {
  Library library;
  auto& stream = library.stream;
  const std::string data = std::string("its ") + Library::kName + " data";
  std::vector<std::byte> piece(kPieceBytes);
  for (;;) {
    if (input.empty()) input = next();
    const size_t offered = std::min(input.size(), kPieceBytes);
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<std::byte*>(input.data()));
    stream.avail_in = static_cast<unsigned>(offered);
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(piece.data());
    stream.avail_out = kPieceBytes;
    const int status = library.step();
    if (status != 0 && status != Library::kEnd) throw CorruptData(data + " are corrupt");
    input = input.subspan(offered - stream.avail_in);
    const size_t produced = kPieceBytes - stream.avail_out;
    if (!take({piece.data(), produced})) return false;
    if (status == Library::kEnd) return true;
    if (offered == 0 && produced == 0) throw CorruptData(data + " are cut short");
  }
}

}  // namespace

void unpackStream(const NextBytes& next, const TakeBytes& take) {
  std::span<const std::byte> input = next();
  if (input.empty()) throw CorruptData("its compressed data are absent");
  const std::byte first = input[0];
  // Anything else after a member is padding, which gzip and bzip2 pass over too.
  while (!input.empty() && input[0] == first) {
    const auto unpack = first == std::byte{'B'} ? unpackMember<Bzip2> : unpackMember<Zlib>;
    if (!unpack(input, next, take)) return;
    if (input.empty()) input = next();
  }
}

void unpackExactly(std::span<const std::byte> packed, std::span<std::byte> output) {
  unpackStream([&] { return std::exchange(packed, {}); },
               [&](std::span<const std::byte> piece) {
                 if (piece.size() > output.size()) throw CorruptData("it unpacks to more than one frame");
                 std::copy(piece.begin(), piece.end(), output.begin());
                 output = output.subspan(piece.size());
                 return true;
               });
  if (!output.empty()) throw CorruptData("it unpacks to less than one frame");
}

}  // namespace fiducial
