#include "io/hdf5_inspect.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "support/error.hpp"

namespace fiducial::hdf5 {
namespace {

constexpr hssize_t kMostInlineValues = 16;
constexpr size_t kLongestText = size_t{1} << 20;
// So that a chunk of several frames is decoded once.
constexpr size_t kChunkCacheBytes = size_t{256} << 20;

using Read = std::function<herr_t(hid_t memoryType, void* destination)>;

std::vector<std::string> readTexts(hid_t type, size_t count, const Read& read) {
  std::vector<std::string> texts;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    if (read(type, pointers.data()) < 0) return {};
    for (char* text : pointers) {
      texts.emplace_back(text ? text : "");
      H5free_memory(text);
    }
    return texts;
  }
  const size_t width = H5Tget_size(type);
  if (width > kLongestText) return {};
  std::vector<char> bytes(width * count);
  if (read(type, bytes.data()) < 0) return {};
  for (size_t i = 0; i < count; ++i) texts.emplace_back(&bytes[i * width], strnlen(&bytes[i * width], width));
  return texts;
}

Values readSmallValues(const Handle& type, const Handle& space, const Read& read) {
  const hssize_t count = H5Sget_simple_extent_npoints(space.id());
  if (count < 1 || count > kMostInlineValues) return {};
  if (H5Tget_class(type.id()) == H5T_STRING) return readTexts(type.id(), static_cast<size_t>(count), read);
  std::vector<double> numbers(static_cast<size_t>(count));
  if (!sampleTypeOf(type.id()) || read(H5T_NATIVE_DOUBLE, numbers.data()) < 0) return {};
  return numbers;
}

std::map<std::string, Values> attributesOf(hid_t object) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names);
  std::map<std::string, Values> attributes;
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    attributes[name] = readSmallValues(Handle(H5Aget_type(attribute.id())), Handle(H5Aget_space(attribute.id())),
                                       [&](hid_t type, void* into) { return H5Aread(attribute.id(), type, into); });
  }
  return attributes;
}

std::string fileNameOf(hid_t object) {
  std::string name(static_cast<size_t>(std::max<ssize_t>(H5Fget_name(object, nullptr, 0), 0)), '\0');
  H5Fget_name(object, name.data(), name.size() + 1);
  return name;
}

std::string identityOf(hid_t object) {
  H5O_info_t info{};
  uint64_t address = 0;
#if H5_VERSION_GE(1, 12, 0)
  H5Oget_info(object, &info, H5O_INFO_BASIC);
  std::memcpy(&address, &info.token, sizeof address);
#else
  H5Oget_info2(object, &info, H5O_INFO_BASIC);
  address = info.addr;
#endif
  return std::to_string(info.fileno) + ":" + std::to_string(address);
}

}  // namespace

Inspector::Inspector(const std::string& file) : file_(file) {
  const auto held = lock();
  opened_ = openForReading(file);
}

std::vector<Link> Inspector::links(const std::string& group) const {
  const auto held = lock();
  const auto collect = [](hid_t parent, const char* name, const H5L_info_t* info, void* list) -> herr_t {
    Link link{name, "", ""};
    if (info->type == H5L_TYPE_EXTERNAL) {
      std::vector<char> value(info->u.val_size);
      const char* file = "";
      const char* path = "";
      if (H5Lget_val(parent, name, value.data(), value.size(), H5P_DEFAULT) < 0) return -1;
      if (H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, &path) < 0) return -1;
      link = {name, file, path};
    }
    static_cast<std::vector<Link>*>(list)->push_back(link);
    return 0;
  };
  std::vector<Link> found;
  if (H5Literate_by_name(opened_.id(), group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &found,
                         H5P_DEFAULT) < 0) {
    throw unreadable(file_, "the group " + group + " cannot be listed (" + lastError() + ").");
  }
  return found;
}

std::optional<Node> Inspector::node(const std::string& path) const {
  const auto held = lock();
  // A dataset needs its own access list, which decides an unlimited virtual one's length.
  Handle object(H5Dopen2(opened_.id(), path.c_str(), datasetAccess().id()));
  if (!object) object = Handle(H5Oopen(opened_.id(), path.c_str(), H5P_DEFAULT));
  if (!object) return std::nullopt;
  Node found;
  found.isGroup = H5Iget_type(object.id()) == H5I_GROUP;
  found.identity = identityOf(object.id());
  found.attributes = attributesOf(object.id());
  if (H5Iget_type(object.id()) != H5I_DATASET) return found;

  const Handle type(H5Dget_type(object.id()));
  const Handle space(H5Dget_space(object.id()));
  if (const std::string holder = fileNameOf(object.id()); holder != fileNameOf(opened_.id())) found.otherFile = holder;
  found.shape = extentOf(space.id());
  found.type = sampleTypeOf(type.id());
  if (found.shape.size() < 2) {
    found.values = readSmallValues(type, space, [&](hid_t as, void* into) {
      return H5Dread(object.id(), as, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
    });
  }
  return found;
}

std::vector<double> Inspector::numbers(const std::string& path, size_t most) const {
  const auto held = lock();
  const Handle dataset(H5Dopen2(opened_.id(), path.c_str(), H5P_DEFAULT));
  if (!dataset || !sampleTypeOf(Handle(H5Dget_type(dataset.id())).id())) return {};
  const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset.id())).id());
  if (count < 1 || static_cast<size_t>(count) > most) return {};
  std::vector<double> numbers(static_cast<size_t>(count));
  if (H5Dread(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()) < 0) return {};
  return numbers;
}

void Inspector::readFloats(const std::string& path, std::span<float> into) const {
  const auto held = lock();
  const Handle dataset = openDataset(opened_, file_, path);
  const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset.id())).id());
  if (count != static_cast<hssize_t>(into.size()) ||
      H5Dread(dataset.id(), H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, into.data()) < 0) {
    throw unreadable(file_, "the dataset " + path + " is damaged, or packed in a way that cannot be read.");
  }
}

Storage Inspector::storage(const std::string& path, size_t frameAxes, size_t mostFrames) const {
  const auto held = lock();
  const Handle dataset = openDataset(opened_, file_, path);
  if (extentOf(Handle(H5Dget_space(dataset.id())).id()).size() < frameAxes) {
    throw unreadable(file_, "the dataset " + path + " changed after it was opened.");
  }
  return storageOf(dataset.id(), frameAxes, mostFrames);
}

std::vector<size_t> Inspector::countWritten(const std::string& path, const ImageSteps& images, size_t enough) const {
  const auto held = lock();
  const Handle access = datasetAccess();
  H5Pset_chunk_cache(access.id(), H5D_CHUNK_CACHE_NSLOTS_DEFAULT, kChunkCacheBytes, 1.0);
  try {
    return hdf5::countWritten(openDataset(opened_, file_, path, access).id(), file_, images, enough);
  } catch (const CorruptData&) {
    // The job that reads a damaged frame names it.
    return {};
  }
}

}  // namespace fiducial::hdf5
