#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "io/hdf5_fill.hpp"
#include "io/hdf5_storage.hpp"

namespace fiducial::hdf5 {

using Values = std::variant<std::vector<double>, std::vector<std::string>>;

struct Link {
  std::string name;
  std::string externalFile;  // Empty unless the link leads to another file.
  std::string externalPath;
};

struct Node {
  bool isGroup = false;
  std::string identity;  // The same for every path to one object.
  std::vector<hsize_t> shape;
  std::optional<SampleType> type;
  std::map<std::string, Values> attributes;
  Values values;          // Filled for small datasets only.
  std::string otherFile;  // That of a dataset to which a link has led out of this one.
};

// The structure and metadata of one file. Pixels are read through hdf5_frames.hpp.
class Inspector {
 public:
  explicit Inspector(const std::string& file);

  std::vector<Link> links(const std::string& group) const;
  // Empty where the path leads nowhere.
  std::optional<Node> node(const std::string& path) const;
  // All of a dataset. Empty if it is absent, holds no plain numbers, holds more than `most` or cannot be read.
  std::vector<double> numbers(const std::string& path, size_t most) const;
  // All of a dataset that has as many numbers as `into`.
  void readFloats(const std::string& path, std::span<float> into) const;
  Storage storage(const std::string& path, size_t frameAxes, size_t mostFrames) const;
  // Empty if the images cannot be read.
  std::vector<size_t> countWritten(const std::string& path, const ImageSteps& images, size_t enough) const;

 private:
  std::string file_;
  Handle opened_;
};

}  // namespace fiducial::hdf5
