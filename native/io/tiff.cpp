#include "io/tiff.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <system_error>

#include "codecs/rearrange.hpp"
#include "io/input_file.hpp"
#include "io/on_disk.hpp"
#include "support/buffer.hpp"
#include "support/error.hpp"

namespace fiducial::tiff {
namespace {

// libtiff reports through process-wide handlers, on the thread that made the call.
thread_local std::vector<std::string> messages;

void keepMessage(const char*, const char* format, va_list arguments) {
  char text[512];
  vsnprintf(text, sizeof text, format, arguments);
  if (messages.size() < 100) messages.emplace_back(text);
}

std::string lastMessage() { return messages.empty() ? "libtiff gave no reason" : messages.back(); }

using File = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

File open(const std::string& file, const char* mode) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    TIFFSetErrorHandler(keepMessage);
    TIFFSetWarningHandler(keepMessage);
  });
  messages.clear();
  return {TIFFOpen(file.c_str(), mode), TIFFClose};
}

// No memory mapping, which would turn a file that shrinks into a crash, and strips as they are stored.
File openForReading(const std::string& file) {
  const auto input = InputFile::open(file);
  File opened = open(input->isUnpacked() ? input->alias() : onDisk(file), "rmc");
  if (!opened) throw unreadable(file, "cannot be opened as TIFF (" + lastMessage() + ").");
  return opened;
}

template <typename T>
T field(TIFF* file, uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(file, tag, &value);
  return value;
}

std::string textField(TIFF* file, uint32_t tag) {
  const char* text = field<const char*>(file, tag);
  return text ? text : "";
}

const char* kindOf(uint16_t sampleFormat) {
  if (sampleFormat == SAMPLEFORMAT_UINT || sampleFormat == SAMPLEFORMAT_VOID) return "uint";
  return sampleFormat == SAMPLEFORMAT_INT ? "int" : sampleFormat == SAMPLEFORMAT_IEEEFP ? "float" : "complex";
}

bool hasSeparatePlanes(TIFF* file) {
  return field<uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
         field<uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL) > 1;
}

Page describePage(TIFF* file) {
  Page page;
  page.directoryOffset = TIFFCurrentDirOffset(file);
  page.rows = field<uint32_t>(file, TIFFTAG_IMAGELENGTH);
  page.columns = field<uint32_t>(file, TIFFTAG_IMAGEWIDTH);
  page.bitsPerSample = field<uint16_t>(file, TIFFTAG_BITSPERSAMPLE);
  page.samplesPerPixel = field<uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL);
  page.type = findSampleType(kindOf(field<uint16_t>(file, TIFFTAG_SAMPLEFORMAT)) + std::to_string(page.bitsPerSample));
  if (page.bitsPerSample == 1 && page.samplesPerPixel == 1) page.type = SampleType::Uint8;
  page.compression = field<uint16_t>(file, TIFFTAG_COMPRESSION);
  page.hasCodec = TIFFIsCODECConfigured(static_cast<uint16_t>(page.compression));
  const auto photometric = field<uint16_t>(file, TIFFTAG_PHOTOMETRIC);
  // libtiff turns YCbCr into RGB only as a part of decoding JPEG.
  const bool becomesRgb = photometric == PHOTOMETRIC_YCBCR && page.compression == COMPRESSION_JPEG && page.hasCodec &&
                          TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  page.isColour = photometric == PHOTOMETRIC_RGB || becomesRgb;
  page.isPreview = field<uint32_t>(file, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE;
  page.description = textField(file, TIFFTAG_IMAGEDESCRIPTION);
  page.model = textField(file, TIFFTAG_MODEL);

  const bool tiled = TIFFIsTiled(file);
  const uint32_t pieces = tiled ? TIFFNumberOfTiles(file) : TIFFNumberOfStrips(file);
  const auto* offsets = field<const uint64_t*>(file, tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
  const auto* lengths = field<const uint64_t*>(file, tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
  if (!offsets || !lengths || pieces == 0) return page;
  const uint64_t stripBytes = tiled ? 0 : TIFFStripSize64(file);
  const uint64_t imageBytes = TIFFScanlineSize64(file) * page.rows;
  bool plain = !tiled && !hasSeparatePlanes(file) && page.bitsPerSample > 1 && page.compression == COMPRESSION_NONE &&
               field<uint16_t>(file, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB && offsets[0] > 0;
  uint64_t end = 0;
  for (uint32_t i = 0; i < pieces; ++i) {
    plain = plain && offsets[i] == offsets[0] + i * stripBytes;
    plain = plain && lengths[i] >= std::min(stripBytes, imageBytes - i * stripBytes);
    end = std::max(end, offsets[i] + lengths[i]);
  }
  // For plain pixels the image's size decides, because libtiff repairs byte counts that overrun the file.
  page.dataEnd = plain ? offsets[0] + imageBytes : end;
  if (plain) page.plainOffset = offsets[0];
  return page;
}

void readStrips(TIFF* file, uint16_t plane, std::span<std::byte> image) {
  const auto stripBytes = static_cast<size_t>(TIFFStripSize64(file));
  if (stripBytes == 0) throw CorruptData(lastMessage());
  uint32_t strip = TIFFComputeStrip(file, 0, plane);
  for (size_t start = 0; start < image.size(); start += stripBytes, ++strip) {
    const auto bytes = static_cast<tmsize_t>(std::min(stripBytes, image.size() - start));
    // libtiff takes a short uncompressed strip's missing bytes from whatever follows it.
    const bool isShort = field<uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                         TIFFGetStrileByteCount(file, strip) < static_cast<uint64_t>(bytes);
    if (isShort) throw CorruptData("a strip is shorter than its pixels");
    if (TIFFReadEncodedStrip(file, strip, &image[start], bytes) != bytes) throw CorruptData(lastMessage());
  }
}

void readTiles(TIFF* file, uint16_t plane, size_t rows, std::span<std::byte> image) {
  const size_t width = field<uint32_t>(file, TIFFTAG_TILEWIDTH);
  const size_t height = field<uint32_t>(file, TIFFTAG_TILELENGTH);
  const size_t tileRowBytes = TIFFTileRowSize64(file);
  if (tileRowBytes == 0 || height == 0 || width * height > (size_t{1} << 30)) {
    throw CorruptData("its tile size is impossible");
  }
  const size_t rowBytes = image.size() / rows;
  const Buffer<std::byte> tile(tileRowBytes * height);
  const auto bytes = static_cast<tmsize_t>(tile.size());
  for (size_t top = 0; top < rows; top += height) {
    for (size_t left = 0, at = 0; at < rowBytes; left += width, at += tileRowBytes) {
      const uint32_t index = TIFFComputeTile(file, static_cast<uint32_t>(left), static_cast<uint32_t>(top), 0, plane);
      if (TIFFGetStrileByteCount(file, index) == 0) throw CorruptData("a tile was never written");
      if (TIFFReadEncodedTile(file, index, tile.data(), bytes) != bytes) throw CorruptData(lastMessage());
      for (size_t row = 0; row < std::min(height, rows - top); ++row) {
        std::memcpy(&image[(top + row) * rowBytes + at], &tile[row * tileRowBytes],
                    std::min(tileRowBytes, rowBytes - at));
      }
    }
  }
}

void readPage(TIFF* file, const Page& page, std::span<std::byte> frame) {
  const auto readPlane = [&](uint16_t plane, std::span<std::byte> image) {
    return TIFFIsTiled(file) ? readTiles(file, plane, page.rows, image) : readStrips(file, plane, image);
  };
  if (page.bitsPerSample == 1) {
    const size_t rowBytes = (page.columns + 7) / 8;
    const Buffer<std::byte> bits(page.rows * rowBytes);
    readPlane(0, bits.span());
    return expandBits(bits.span(), page.columns, rowBytes, false, frame);
  }
  if (!hasSeparatePlanes(file)) return readPlane(0, frame);
  // Only frames of bytes have several samples.
  const Buffer<std::byte> image(frame.size() / page.samplesPerPixel);
  for (uint16_t plane = 0; plane < page.samplesPerPixel; ++plane) {
    readPlane(plane, image.span());
    for (size_t i = 0; i < image.size(); ++i) frame[i * page.samplesPerPixel + plane] = image[i];
  }
}

class PageReader final : public SourceReader {
 public:
  PageReader(const std::string& file, uint64_t directoryOffset, const FrameLayout& layout)
      : file_(file), directoryOffset_(directoryOffset), layout_(layout) {}

  void read(size_t, std::span<std::byte> destination) const override {
    const File opened = openForReading(file_);
    if (!TIFFSetSubDirectory(opened.get(), directoryOffset_)) throw CorruptData(lastMessage());
    const Page page = describePage(opened.get());
    if (page.rows != layout_.rows || page.columns * page.samplesPerPixel != layout_.columns ||
        page.type != layout_.type) {
      throw unreadable(file_, "changed after it was opened. Open the series again.");
    }
    readPage(opened.get(), page, destination);
  }

 private:
  std::string file_;
  uint64_t directoryOffset_;
  FrameLayout layout_;
};

}  // namespace

Contents inspect(const std::string& file, size_t mostPages) {
  const File opened = openForReading(file);
  Contents contents;
  contents.bigEndian = TIFFIsBigEndian(opened.get());
  for (;;) {
    contents.pages.push_back(describePage(opened.get()));
    std::ranges::move(std::exchange(messages, {}), std::back_inserter(contents.warnings));
    contents.pageCount = contents.pages.size();
    if (TIFFLastDirectory(opened.get())) return contents;
    if (contents.pageCount == mostPages) {
      contents.pageCount = std::max<size_t>(mostPages + 1, TIFFNumberOfDirectories(opened.get()));
      return contents;
    }
    if (!TIFFReadDirectory(opened.get())) {
      throw unreadable(
          file, "page " + std::to_string(contents.pages.size()) + " is damaged or cut off (" + lastMessage() + ").");
    }
  }
}

std::unique_ptr<SourceReader> openFrames(const std::string& file, const TiffSource& source, const FrameLayout& layout) {
  return std::make_unique<PageReader>(file, source.directoryOffset, layout);
}

void write(const std::string& file, const FrameLayout& layout, std::span<const std::byte> pixels,
           const std::string& description) {
  const char kind = nameOf(layout.type).front();
  const int format = kind == 'f' ? SAMPLEFORMAT_IEEEFP : kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
  const File opened = open(file, "w");
  errno = 0;
  const auto set = [&](uint32_t tag, size_t value) {
    return TIFFSetField(opened.get(), tag, static_cast<uint32_t>(value));
  };
  const bool written =
      opened && set(TIFFTAG_IMAGELENGTH, layout.rows) && set(TIFFTAG_IMAGEWIDTH, layout.columns) &&
      set(TIFFTAG_ROWSPERSTRIP, layout.rows) && set(TIFFTAG_BITSPERSAMPLE, 8 * sizeOf(layout.type)) &&
      set(TIFFTAG_SAMPLEFORMAT, static_cast<size_t>(format)) && set(TIFFTAG_SAMPLESPERPIXEL, 1) &&
      set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) &&
      (description.empty() || TIFFSetField(opened.get(), TIFFTAG_IMAGEDESCRIPTION, description.c_str())) &&
      TIFFWriteRawStrip(opened.get(), 0, const_cast<std::byte*>(pixels.data()), static_cast<tmsize_t>(pixels.size())) >=
          0 &&
      TIFFFlush(opened.get());
  if (written) return;
  // libtiff's own words leave out that the disk is full.
  const std::string cause = opened && errno != 0 ? std::generic_category().message(errno) : lastMessage();
  throw unwritable(file, "cannot be written (" + cause + ").");
}

}  // namespace fiducial::tiff
