#include "io/hdf5_writer.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "support/error.hpp"

namespace fiducial::hdf5 {
namespace {

Handle textType() {
  Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type.id(), H5T_VARIABLE);
  H5Tset_cset(type.id(), H5T_CSET_UTF8);
  return type;
}

// Without time stamps, the same content gives the same bytes.
Handle timeless(hid_t propertyClass) {
  Handle properties(H5Pcreate(propertyClass));
  H5Pset_obj_track_times(properties.id(), false);
  return properties;
}

Handle spaceOf(const std::vector<hsize_t>& shape) {
  return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

// About a megabyte, cut along the leading axes.
std::vector<hsize_t> chunkOf(std::vector<hsize_t> shape, size_t sampleBytes) {
  hsize_t room = (hsize_t{1} << 20) / sampleBytes;
  for (auto length = shape.rbegin(); length != shape.rend(); ++length) {
    if (*length == 0) return {};
    *length = std::min(*length, room);
    room /= *length;
  }
  return shape;
}

}  // namespace

Writer::Writer(const std::string& file, bool grows) : file_(file), grows_(grows) {
  const auto held = lock();
  opened_ = checked(createFile(file, timeless(H5P_FILE_CREATE), failure_, grows));
}

Writer::Writer(const std::string& file, const Continuation& continuation)
    : file_(file), framesBefore_(continuation.framesBefore) {
  const auto held = lock();
  opened_ = checked(reopenFile(file, failure_, continuation.undoLog));
}

void Writer::check(bool succeeded) const {
  if (*failure_ != 0)
    throw unwritable(file_, "cannot be written (" + std::generic_category().message(*failure_) + ").");
  if (!succeeded) throw unwritable(file_, "cannot be written (" + lastError() + ").");
}

Handle Writer::checked(hid_t id) const {
  Handle handle(id);
  check(id >= 0);
  return handle;
}

void Writer::makeGroupsAbove(const std::string& path) {
  const Handle groupCreation = timeless(H5P_GROUP_CREATE);
  for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string group = path.substr(0, slash);
    if (H5Lexists(opened_.id(), group.c_str(), H5P_DEFAULT) > 0) continue;
    checked(H5Gcreate2(opened_.id(), group.c_str(), H5P_DEFAULT, groupCreation.id(), H5P_DEFAULT));
  }
}

Handle Writer::createDataset(const std::string& path, hid_t type, hid_t space, const std::vector<hsize_t>& chunk,
                             bool compress) {
  makeGroupsAbove(path);
  const Handle creation = timeless(H5P_DATASET_CREATE);
  if (!chunk.empty()) check(H5Pset_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data()) >= 0);
  if (!chunk.empty() && compress) check(H5Pset_shuffle(creation.id()) >= 0 && H5Pset_deflate(creation.id(), 1) >= 0);
  return checked(H5Dcreate2(opened_.id(), path.c_str(), type, space, H5P_DEFAULT, creation.id(), H5P_DEFAULT));
}

Handle Writer::createAttribute(const std::string& path, const std::string& name, hid_t type,
                               const std::vector<hsize_t>& shape) {
  if (path != "/") makeGroupsAbove(path + "/");
  const Handle object = checked(H5Oopen(opened_.id(), path.c_str(), H5P_DEFAULT));
  return checked(H5Acreate2(object.id(), name.c_str(), type, spaceOf(shape).id(), H5P_DEFAULT, H5P_DEFAULT));
}

void Writer::addDataset(const std::string& path, SampleType type, const std::vector<hsize_t>& shape, bool compress) {
  const auto held = lock();
  if (grows_ && !shape.empty() && shape[0] == 0) {
    std::vector<hsize_t> most = shape;
    std::vector<hsize_t> chunk = shape;
    most[0] = H5S_UNLIMITED;
    chunk[0] = shape.size() > 1 ? 1 : 256;
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), most.data()));
    createDataset(path, memoryType(type), space.id(), chunk);
    return;
  }
  createDataset(path, memoryType(type), spaceOf(shape).id(),
                compress ? chunkOf(shape, sizeOf(type)) : std::vector<hsize_t>(), compress);
}

void Writer::addLink(const std::string& path, const std::string& target) {
  const auto held = lock();
  makeGroupsAbove(path);
  check(H5Lcreate_soft(target.c_str(), opened_.id(), path.c_str(), H5P_DEFAULT, H5P_DEFAULT) >= 0);
}

void Writer::addText(const std::string& path, const std::string& text) {
  const auto held = lock();
  const Handle type = textType();
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle dataset = createDataset(path, type.id(), space.id());
  const char* characters = text.c_str();
  check(H5Dwrite(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, &characters) >= 0);
}

void Writer::setAttribute(const std::string& path, const std::string& name, const std::vector<hsize_t>& shape,
                          const std::vector<std::string>& texts) {
  const auto held = lock();
  const Handle type = textType();
  std::vector<const char*> characters;
  for (const std::string& text : texts) characters.push_back(text.c_str());
  check(H5Awrite(createAttribute(path, name, type.id(), shape).id(), type.id(), characters.data()) >= 0);
}

void Writer::setAttribute(const std::string& path, const std::string& name, SampleType type,
                          const std::vector<hsize_t>& shape, std::span<const double> values) {
  const auto held = lock();
  check(H5Awrite(createAttribute(path, name, memoryType(type), shape).id(), H5T_NATIVE_DOUBLE, values.data()) >= 0);
}

void Writer::write(const std::string& path, size_t firstFrame, size_t frames, std::span<const std::byte> data) {
  const auto held = lock();
  Handle dataset = checked(H5Dopen2(opened_.id(), path.c_str(), H5P_DEFAULT));
  const Handle type(H5Dget_type(dataset.id()));
  const Handle fileSpace(H5Dget_space(dataset.id()));
  std::vector<hsize_t> count = extentOf(fileSpace.id());
  if (!count.empty()) {
    std::vector<hsize_t> start(count.size(), 0);
    start[0] = framesBefore_ + firstFrame;
    count[0] = frames;
    check(H5Sselect_hyperslab(fileSpace.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr) >= 0);
  }
  const Handle memorySpace = spaceOf(count);
  if (static_cast<size_t>(H5Sget_simple_extent_npoints(memorySpace.id())) * H5Tget_size(type.id()) != data.size()) {
    throw std::invalid_argument("the data do not fit " + path);
  }
  check(H5Dwrite(dataset.id(), type.id(), memorySpace.id(), fileSpace.id(), H5P_DEFAULT, data.data()) >= 0);
  check(dataset.close());
}

void Writer::share() {
  const auto held = lock();
  check(H5Fstart_swmr_write(opened_.id()) >= 0);
}

void Writer::append(const std::string& path, size_t frames, std::span<const std::byte> data) {
  const auto held = lock();
  // While this is open, the new extent stays in memory and no reader sees it without its data.
  Handle dataset = checked(H5Dopen2(opened_.id(), path.c_str(), H5P_DEFAULT));
  std::vector<hsize_t> extent = extentOf(Handle(H5Dget_space(dataset.id())).id());
  const hsize_t before = std::exchange(extent.at(0), extent.at(0) + frames);
  check(H5Dset_extent(dataset.id(), extent.data()) >= 0);
  write(path, before, frames, data);
  check(H5Dflush(dataset.id()) >= 0);
  check(dataset.close());
}

void Writer::close() {
  const auto held = lock();
  check(opened_.close());
}

}  // namespace fiducial::hdf5
