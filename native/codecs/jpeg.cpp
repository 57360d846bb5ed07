#include <csetjmp>
#include <cstdio>
#include <string>

// It needs <cstdio> before it.
#include <jpeglib.h>

#include "codecs/chunk_codecs.hpp"

namespace fiducial {
namespace {

// libjpeg leaves by longjmp, so nothing that it passes over may have a destructor.
struct Reading {
  jpeg_decompress_struct image{};
  jpeg_error_mgr errors{};
  std::jmp_buf exit{};
  char failure[JMSG_LENGTH_MAX] = "it is not a baseline image";
  size_t bytes = 0;
};

[[noreturn]] void fail(j_common_ptr image) {
  auto* reading = static_cast<Reading*>(image->client_data);
  image->err->format_message(image, reading->failure);
  std::longjmp(reading->exit, 1);
}

// After a warning, libjpeg would make up the pixels that are lost.
void failOnWarning(j_common_ptr image, int level) {
  if (level < 0) fail(image);
}

bool readImage(Reading& reading, std::span<const std::byte> chunk, std::span<std::byte> room) {
  jpeg_decompress_struct* const image = &reading.image;
  if (setjmp(reading.exit)) return false;
  jpeg_create_decompress(image);
  jpeg_mem_src(image, reinterpret_cast<const unsigned char*>(chunk.data()), chunk.size());
  jpeg_read_header(image, TRUE);
  if (jpeg_has_multiple_scans(image)) return false;
  jpeg_calc_output_dimensions(image);
  const size_t rowBytes = size_t{image->output_width} * static_cast<size_t>(image->output_components);
  reading.bytes = rowBytes * image->output_height;
  if (reading.bytes > room.size()) return false;
  jpeg_start_decompress(image);
  while (image->output_scanline < image->output_height) {
    auto* row = reinterpret_cast<JSAMPLE*>(&room[image->output_scanline * rowBytes]);
    jpeg_read_scanlines(image, &row, 1);
  }
  jpeg_finish_decompress(image);
  return true;
}

}  // namespace

size_t decodeJpegChunk(std::span<const std::byte> chunk, std::span<std::byte> room) {
  Reading reading;
  reading.image.err = jpeg_std_error(&reading.errors);
  reading.image.client_data = &reading;
  reading.errors.error_exit = fail;
  reading.errors.emit_message = failOnWarning;
  const bool isRead = readImage(reading, chunk, room);
  jpeg_destroy_decompress(&reading.image);
  claim(room, reading.bytes);
  if (!isRead) throw CorruptData(std::string("its JPEG chunk does not decode (") + reading.failure + ")");
  return reading.bytes;
}

}  // namespace fiducial
