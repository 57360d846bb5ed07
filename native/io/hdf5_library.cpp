#include "io/hdf5_library.hpp"

#include <array>
#include <cstring>

#include "io/hdf5_filters.hpp"
#include "io/input_file.hpp"
#include "io/on_disk.hpp"
#include "support/error.hpp"

namespace fiducial::hdf5 {
namespace {

// Superblocks of version 3 have flags, of which 4 says that a SWMR writer has the file open.
bool hasSwmrWriter(const InputFile& file) {
  std::array<unsigned char, 12> block{};
  for (uint64_t at = 0; at + block.size() <= file.size(); at = std::max<uint64_t>(512, 2 * at)) {
    file.read(at, std::as_writable_bytes(std::span(block)));
    if (std::memcmp(block.data(), "\x89HDF", 4) == 0) return block[8] >= 3 && (block[11] & 4) != 0;
  }
  return false;
}

void initialise() {
  // The library's exit handler crashes on a file that could not be closed, and races with running jobs.
  H5dont_atexit();
  // Results must not depend on what HDF5_PLUGIN_PATH happens to hold.
  H5PLset_loading_state(0);
  registerFilters();
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock() {
  static std::recursive_mutex mutex;
  static std::once_flag initialised;
  thread_local bool silenced = false;
  std::unique_lock held(mutex);
  std::call_once(initialised, initialise);
  if (!std::exchange(silenced, true)) H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return held;
}

std::string lastError() {
  std::string cause = "libhdf5 gave no reason";
  const auto keepInnermost = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
    if (error->desc) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keepInnermost, &cause);
  // A failed system call is described with a dump of its arguments; only the system's own words help.
  const std::string marker = "error message = '";
  const size_t at = cause.find(marker);
  if (at == std::string::npos) return cause;
  const size_t start = at + marker.size();
  return cause.substr(start, cause.find('\'', start) - start);
}

bool Handle::close() {
  if (id_ < 0) return true;
  const auto held = lock();
  return H5Idec_ref(std::exchange(id_, -1)) >= 0;
}

Handle unlockedAccess() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access.id(), false, true);
  return access;
}

Handle openForReading(const std::string& file) {
  const Handle access = unlockedAccess();
  const auto input = InputFile::open(file);
  // The default driver looks a file's name up again, and an unpacked file has none.
  if (input->isUnpacked()) H5Pset_fapl_stdio(access.id());
  const std::string name = input->isUnpacked() ? input->alias() : onDisk(file);
  const bool follows = !input->isUnpacked() && hasSwmrWriter(*input);
  Handle opened(follows ? H5Fopen(name.c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access.id()) : -1);
  if (!opened) opened = Handle(H5Fopen(name.c_str(), H5F_ACC_RDONLY, access.id()));
  if (!opened) throw unreadable(file, "cannot be opened as HDF5 (" + lastError() + ").");
  return opened;
}

Handle datasetAccess() {
  constexpr hsize_t kLongestGap = 16;
  Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_virtual_printf_gap(access.id(), kLongestGap);
  return access;
}

Handle openDataset(const Handle& opened, const std::string& file, const std::string& path, const Handle& access) {
  Handle dataset(H5Dopen2(opened.id(), path.c_str(), access.id()));
  if (!dataset) throw unreadable(file, "the dataset " + path + " cannot be opened (" + lastError() + ").");
  return dataset;
}

hid_t memoryType(SampleType type) {
  const std::array types{H5T_NATIVE_INT8,   H5T_NATIVE_UINT8, H5T_NATIVE_INT16, H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
                         H5T_NATIVE_UINT32, H5T_NATIVE_FLOAT, H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_DOUBLE};
  return types[static_cast<size_t>(type)];
}

std::optional<SampleType> sampleTypeOf(hid_t type) {
  // h5py stores booleans, and so many masks, as an enumeration.
  if (H5Tget_class(type) == H5T_ENUM) return sampleTypeOf(Handle(H5Tget_super(type)).id());
  const bool isFloat = H5Tget_class(type) == H5T_FLOAT;
  if (!isFloat && H5Tget_class(type) != H5T_INTEGER) return std::nullopt;
  const char* kind = isFloat ? "float" : H5Tget_sign(type) == H5T_SGN_NONE ? "uint" : "int";
  return findSampleType(kind + std::to_string(8 * H5Tget_size(type)));
}

std::vector<hsize_t> extentOf(hid_t space) {
  std::vector<hsize_t> extent(static_cast<size_t>(std::max(0, H5Sget_simple_extent_ndims(space))));
  H5Sget_simple_extent_dims(space, extent.data(), nullptr);
  return extent;
}

std::vector<hsize_t> chunkShapeOf(hid_t creation) {
  if (H5Pget_layout(creation) != H5D_CHUNKED) return {};
  std::vector<hsize_t> shape(H5S_MAX_RANK);
  shape.resize(static_cast<size_t>(std::max(0, H5Pget_chunk(creation, H5S_MAX_RANK, shape.data()))));
  return shape;
}

Handle selectFrames(hid_t fileSpace, hsize_t first, hsize_t count) {
  std::vector<hsize_t> shape = extentOf(fileSpace);
  std::vector<hsize_t> start(shape.size(), 0);
  if (shape.size() > 2) {
    start[0] = first;
    shape[0] = count;
  }
  H5Sselect_hyperslab(fileSpace, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
  return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

}  // namespace fiducial::hdf5
