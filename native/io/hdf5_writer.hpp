#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5_output_driver.hpp"

namespace fiducial::hdf5 {

// Where the writing of a file goes on. See reopenFile for the log.
struct Continuation {
  size_t framesBefore;
  std::string undoLog;
};

// A file that has some frames of a virtual dataset, at the same path.
struct VirtualSource {
  std::string file;
  std::string dataset;
  hsize_t frames;
};

// Writes a new file. Groups along a path are created as needed.
class Writer {
 public:
  // In a file that `grows`, so does each dataset that starts with no frames.
  explicit Writer(const std::string& file, bool grows = false);
  // Opens a file that was closed before all its frames were written. Frames are then counted from the first that is
  // left.
  Writer(const std::string& file, const Continuation& continuation);

  void addDataset(const std::string& path, SampleType type, const std::vector<hsize_t>& shape, bool compress = false);
  void addVirtual(const std::string& path, SampleType type, const std::vector<hsize_t>& shape,
                  const std::vector<VirtualSource>& sources);
  void addText(const std::string& path, const std::string& text);
  void setAttribute(const std::string& path, const std::string& name, const std::vector<hsize_t>& shape,
                    const std::vector<std::string>& texts);
  void setAttribute(const std::string& path, const std::string& name, SampleType type,
                    const std::vector<hsize_t>& shape, std::span<const double> values);
  void addLink(const std::string& path, const std::string& target);
  // Fills a range along a dataset's first axis, or a scalar.
  void write(const std::string& path, size_t firstFrame, size_t frames, std::span<const std::byte> data);
  // Copies frames of another file's dataset. Chunks that are laid out alike stay packed.
  // False if they cannot be read, or have another shape or type.
  bool copyFrames(const std::string& path, const Handle& source, size_t firstFrame, size_t frames);
  // From here on others can read the file in SWMR mode, and nothing but frames can be added.
  void share();
  // Adds frames at a dataset's end, where readers see them at once.
  void append(const std::string& path, size_t frames, std::span<const std::byte> data);
  // Only a file that closes without an error is complete.
  void close();

 private:
  void check(bool succeeded) const;
  Handle checked(hid_t id) const;
  void makeGroupsAbove(const std::string& path);
  Handle createDataset(const std::string& path, hid_t type, hid_t space, const std::vector<hsize_t>& chunk = {},
                       bool compress = false);
  Handle createAttribute(const std::string& path, const std::string& name, hid_t type,
                         const std::vector<hsize_t>& shape);

  std::string file_;
  bool grows_ = false;
  size_t framesBefore_ = 0;
  WriteFailure failure_ = std::make_shared<int>(0);
  Handle opened_;
};

}  // namespace fiducial::hdf5
