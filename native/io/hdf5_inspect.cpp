#include "io/hdf5_inspect.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "support/error.hpp"

namespace fiducial::hdf5 {
namespace {

constexpr hssize_t kMostInlineValues = 16;
constexpr size_t kLongestText = size_t{1} << 20;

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

// Whether every chunk that starts at `offset` on the axes before `axis` exists.
bool chunksExist(hid_t dataset, const std::vector<hsize_t>& shape, const std::vector<hsize_t>& chunk,
                 std::vector<hsize_t> offset, size_t axis) {
  if (axis == shape.size()) {
    hsize_t bytes = 0;
    return H5Dget_chunk_storage_size(dataset, offset.data(), &bytes) >= 0 && bytes > 0;
  }
  for (; offset[axis] < shape[axis]; offset[axis] += chunk[axis]) {
    if (!chunksExist(dataset, shape, chunk, offset, axis + 1)) return false;
  }
  return true;
}

std::vector<hsize_t> unwrittenFramesOf(hid_t dataset, hid_t creation, const std::vector<hsize_t>& shape) {
  const bool isStack = shape.size() > 2;
  const hsize_t frames = isStack ? shape[0] : 1;
  const std::vector<hsize_t> chunk = chunkShapeOf(creation);
  std::vector<hsize_t> unwritten;
  if (chunk.empty()) {
    if (H5Dget_storage_size(dataset) == 0 && H5Pget_external_count(creation) == 0) unwritten.resize(frames);
    std::iota(unwritten.begin(), unwritten.end(), 0);
    return unwritten;
  }
  const hsize_t step = isStack ? chunk[0] : 1;
  std::vector<hsize_t> offset(shape.size(), 0);
  for (hsize_t first = 0; first < frames; first += step) {
    offset[0] = first;
    if (chunksExist(dataset, shape, chunk, offset, isStack ? 1 : 0)) continue;
    for (hsize_t frame = first; frame < std::min(frames, first + step); ++frame) unwritten.push_back(frame);
  }
  return unwritten;
}

std::string virtualName(hid_t creation, size_t index, decltype(&H5Pget_virtual_filename) get) {
  std::string name(static_cast<size_t>(std::max<ssize_t>(0, get(creation, index, nullptr, 0))), '\0');
  get(creation, index, name.data(), name.size() + 1);
  return name;
}

std::vector<VirtualSource> virtualSourcesOf(hid_t creation, bool isStack) {
  size_t count = 0;
  H5Pget_virtual_count(creation, &count);
  std::vector<VirtualSource> sources(count);
  for (size_t i = 0; i < count; ++i) {
    VirtualSource& source = sources[i];
    source.file = virtualName(creation, i, H5Pget_virtual_filename);
    source.dataset = virtualName(creation, i, H5Pget_virtual_dsetname);
    const Handle target(H5Pget_virtual_vspace(creation, i));
    hsize_t start[H5S_MAX_RANK] = {};
    hsize_t end[H5S_MAX_RANK] = {};
    const hssize_t points = H5Sget_select_npoints(target.id());
    if (points < 0 || H5Sget_select_bounds(target.id(), start, end) < 0) continue;
    source.points = static_cast<hsize_t>(points);
    source.firstFrame = isStack ? start[0] : 0;
    source.lastFrame = isStack ? end[0] : 0;

    const Handle origin(H5Pget_virtual_srcspace(creation, i));
    const bool takesPart = H5Sget_select_type(origin.id()) == H5S_SEL_HYPERSLABS;
    if (takesPart && extentOf(origin.id()).size() > 2 && H5Sget_select_bounds(origin.id(), start, end) >= 0) {
      source.sourceFramesNeeded = end[0] + 1;
    }
  }
  return sources;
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
  const Handle object(H5Oopen(opened_.id(), path.c_str(), H5P_DEFAULT));
  if (!object) return std::nullopt;
  Node found;
  found.isGroup = H5Iget_type(object.id()) == H5I_GROUP;
  found.identity = identityOf(object.id());
  found.attributes = attributesOf(object.id());
  if (H5Iget_type(object.id()) != H5I_DATASET) return found;

  const Handle type(H5Dget_type(object.id()));
  const Handle space(H5Dget_space(object.id()));
  found.shape = extentOf(space.id());
  found.type = sampleTypeOf(type.id());
  if (found.shape.size() < 2) {
    found.values = readSmallValues(type, space, [&](hid_t as, void* into) {
      return H5Dread(object.id(), as, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
    });
  }
  return found;
}

Storage Inspector::storage(const std::string& path) const {
  const auto held = lock();
  const Handle dataset = openDataset(opened_, file_, path);
  const Handle creation(H5Dget_create_plist(dataset.id()));
  const std::vector<hsize_t> shape = extentOf(Handle(H5Dget_space(dataset.id())).id());
  Storage found;
  for (const Filter& filter : filtersOf(creation.id())) {
    const bool decodable = filter.id == kBitshuffleFilter ? filter.isBitshuffleLz4() : H5Zfilter_avail(filter.id) > 0;
    if (!decodable) found.undecodableFilters.push_back(filter.id);
  }
  if (H5Pget_layout(creation.id()) == H5D_VIRTUAL) {
    found.virtualSources = virtualSourcesOf(creation.id(), shape.size() > 2);
  } else {
    found.unwrittenFrames = unwrittenFramesOf(dataset.id(), creation.id(), shape);
  }
  return found;
}

}  // namespace fiducial::hdf5
