#include "codecs/png.hpp"

#include <png.h>

#include <cstdio>
#include <cstring>
#include <string>

#include "support/error.hpp"

namespace fiducial {
namespace {

// libpng leaves by longjmp, so nothing that it passes over may have a destructor.
struct Reading {
  std::span<const std::byte> rest;
  char failure[128] = "there is no memory for it";
};

void fail(png_structp png, png_const_charp cause) {
  auto* reading = static_cast<Reading*>(png_get_error_ptr(png));
  snprintf(reading->failure, sizeof reading->failure, "%s", cause);
  png_longjmp(png, 1);
}

void feed(png_structp png, png_bytep into, size_t count) {
  auto* reading = static_cast<Reading*>(png_get_io_ptr(png));
  if (count > reading->rest.size()) png_error(png, "it is cut short");
  std::memcpy(into, reading->rest.data(), count);
  reading->rest = reading->rest.subspan(count);
}

bool readImage(png_structp png, png_infop info, std::span<std::byte> output) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(png, info);
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
    png_set_palette_to_rgb(png);
    png_set_strip_alpha(png);
  }
  png_set_packing(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const size_t rowBytes = png_get_rowbytes(png, info);
  if (rowBytes * png_get_image_height(png, info) != output.size()) png_error(png, "it is not the size of a frame");
  for (int pass = 0; pass < passes; ++pass) {
    for (size_t at = 0; at < output.size(); at += rowBytes) {
      png_read_row(png, reinterpret_cast<png_bytep>(&output[at]), nullptr);
    }
  }
  png_read_end(png, nullptr);
  return true;
}

}  // namespace

void decodePng(std::span<const std::byte> file, std::span<std::byte> output) {
  Reading reading{file};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, fail, [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &reading, feed);
  const bool isRead = info && readImage(png, info, output);
  png_destroy_read_struct(&png, &info, nullptr);
  if (!isRead) throw CorruptData(std::string("its PNG data cannot be decoded (") + reading.failure + ")");
}

}  // namespace fiducial
