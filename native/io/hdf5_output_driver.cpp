#include "io/hdf5_output_driver.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <future>
#include <limits>

namespace fiducial::hdf5 {
namespace {

// The library reads back only what it has cached, and caches no larger stretch of raw data.
constexpr size_t kMostKeptBytes = size_t{1} << 20;

constexpr size_t kWriteBehindBytes = size_t{8} << 20;

struct Unwritten {
  haddr_t address;
  std::vector<char> bytes;
};

// What the driver is told of the file that it is about to open.
struct Opening {
  WriteFailure failure;
  bool exists = false;
  std::string undoLog = {};
};

struct OutputFile : H5FD_t {
  int descriptor = -1;
  haddr_t allocatedEnd = 0;
  haddr_t writtenEnd = 0;
  WriteFailure failure;
  // What came after a failure. The writer gives up after the call that is under way, so this stays small.
  std::vector<Unwritten> unwritten;
  int undoLog = -1;
  // The length that the file had, as far as it must be possible to put it back.
  haddr_t loggedEnd = 0;

  size_t unsentBytes = 0;
  std::future<void> sending;

  // The disk works while the job does, and little is left for the flush at the end, which reports any failure.
  void writeBehind(size_t bytes) {
    using namespace std::chrono_literals;
    if ((unsentBytes += bytes) < kWriteBehindBytes) return;
    if (sending.valid() && sending.wait_for(0s) != std::future_status::ready) return;
    unsentBytes = 0;
    sending = std::async(std::launch::async, [this] { sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE); });
  }

  void noteFailure() const {
    if (*failure == 0) *failure = errno;
  }
};

OutputFile& own(H5FD_t* file) { return *static_cast<OutputFile*>(file); }
const OutputFile& own(const H5FD_t* file) { return *static_cast<const OutputFile*>(file); }

H5FD_t* openFile(const char* name, unsigned flags, hid_t access, haddr_t) {
  const Opening& opening = **static_cast<const Opening* const*>(H5Pget_driver_info(access));
  // The library first tries without creating, to see whether it has the file open already.
  if (!opening.exists && !(flags & H5F_ACC_CREAT)) return nullptr;
  auto file = std::make_unique<OutputFile>();
  file->failure = opening.failure;
  file->descriptor = open(name, O_RDWR | O_CLOEXEC | (opening.exists ? 0 : O_CREAT | O_TRUNC), 0666);
  if (file->descriptor < 0) {
    file->noteFailure();
    return nullptr;
  }
  if (opening.exists) file->writtenEnd = static_cast<haddr_t>(lseek(file->descriptor, 0, SEEK_END));
  if (opening.undoLog.empty()) return file.release();
  file->loggedEnd = file->writtenEnd;
  file->undoLog = open(opening.undoLog.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file->undoLog < 0) file->noteFailure();
  return file.release();
}

herr_t closeFile(H5FD_t* given) {
  const std::unique_ptr<OutputFile> file(&own(given));
  if (file->sending.valid()) file->sending.wait();
  // NFS reports a full disk as late as this.
  if (close(file->descriptor) != 0) file->noteFailure();
  if (file->undoLog >= 0) close(file->undoLog);
  return 0;
}

// Those of the default driver, so that the same content gives the same bytes.
herr_t queryFeatures(const H5FD_t*, unsigned long* flags) {
  *flags = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA | H5FD_FEAT_DATA_SIEVE |
           H5FD_FEAT_AGGREGATE_SMALLDATA | H5FD_FEAT_DEFAULT_VFD_COMPATIBLE | H5FD_FEAT_SUPPORTS_SWMR_IO;
  return 0;
}

herr_t readBytes(H5FD_t* given, H5FD_mem_t, hid_t, haddr_t address, size_t size, void* buffer) {
  const OutputFile& file = own(given);
  auto* into = static_cast<char*>(buffer);
  size_t done = 0;
  while (done < size) {
    const ssize_t count = pread(file.descriptor, into + done, size - done, static_cast<off_t>(address + done));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) file.noteFailure();
    if (count <= 0) break;
    done += static_cast<size_t>(count);
  }
  std::fill(into + done, into + size, 0);
  for (const auto& [start, bytes] : file.unwritten) {
    const haddr_t from = std::max(address, start);
    const haddr_t to = std::min<haddr_t>(address + size, start + bytes.size());
    if (from < to) std::memcpy(into + (from - address), &bytes[from - start], to - from);
  }
  return 0;
}

void logForUndo(OutputFile& file, haddr_t start, haddr_t end) {
  if (start >= file.loggedEnd || start >= end || *file.failure != 0) return;
  const std::array<uint64_t, 2> place{start, std::min(end, file.loggedEnd) - start};
  std::vector<char> entry(sizeof place + place[1]);
  std::memcpy(entry.data(), place.data(), sizeof place);
  readBytes(&file, H5FD_MEM_DEFAULT, H5P_DEFAULT, start, place[1], &entry[sizeof place]);
  // A write that is cut short sets no errno.
  errno = ENOSPC;
  const bool isWhole = write(file.undoLog, entry.data(), entry.size()) == static_cast<ssize_t>(entry.size());
  if (!isWhole || fdatasync(file.undoLog) != 0) file.noteFailure();
}

herr_t writeBytes(H5FD_t* given, H5FD_mem_t type, hid_t, haddr_t address, size_t size, const void* buffer) {
  OutputFile& file = own(given);
  const auto* bytes = static_cast<const char*>(buffer);
  logForUndo(file, address, address + size);
  for (size_t done = 0; done < size && *file.failure == 0;) {
    const ssize_t count = pwrite(file.descriptor, bytes + done, size - done, static_cast<off_t>(address + done));
    if (count >= 0) {
      done += static_cast<size_t>(count);
    } else if (errno != EINTR) {
      file.noteFailure();
    }
  }
  if (*file.failure != 0 && (type != H5FD_MEM_DRAW || size <= kMostKeptBytes)) {
    file.unwritten.push_back({address, {bytes, bytes + size}});
  }
  file.writtenEnd = std::max<haddr_t>(file.writtenEnd, address + size);
  file.writeBehind(size);
  return 0;
}

herr_t truncateFile(H5FD_t* given, hid_t, hbool_t) {
  OutputFile& file = own(given);
  if (file.writtenEnd == file.allocatedEnd) return 0;
  logForUndo(file, file.allocatedEnd, file.writtenEnd);
  if (*file.failure == 0 && ftruncate(file.descriptor, static_cast<off_t>(file.allocatedEnd)) != 0) file.noteFailure();
  file.writtenEnd = file.allocatedEnd;
  return 0;
}

hid_t registerDriver() {
  H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
  driver.version = H5FD_CLASS_VERSION;
  driver.value = H5_VFD_RESERVED;
#endif
  driver.name = "fiducial_output";
  driver.maxaddr = std::numeric_limits<off_t>::max();
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.fapl_size = sizeof(const Opening*);
  driver.open = openFile;
  driver.close = closeFile;
  driver.query = queryFeatures;
  driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return own(file).allocatedEnd; };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) -> herr_t {
    own(file).allocatedEnd = end;
    return 0;
  };
  driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) { return own(file).writtenEnd; };
  driver.read = readBytes;
  driver.write = writeBytes;
  driver.truncate = truncateFile;
  // Nothing is locked, but only for a driver that can lock does HDF5 mark a file as SWMR readers expect.
  driver.lock = [](H5FD_t*, hbool_t) -> herr_t { return 0; };
  driver.unlock = [](H5FD_t*) -> herr_t { return 0; };
  const H5FD_mem_t freeLists[] = H5FD_FLMAP_DICHOTOMY;
  std::ranges::copy(freeLists, driver.fl_map);
  return H5FDregister(&driver);
}

// `opening` must last until the file is open.
Handle accessFor(const Opening* opening) {
  static const hid_t driver = registerDriver();
  Handle access = unlockedAccess();
  return H5Pset_driver(access.id(), driver, &opening) < 0 ? Handle() : std::move(access);
}

}  // namespace

hid_t reopenFile(const std::string& file, const WriteFailure& failure, const std::string& undoLog) {
  const Opening opening{failure, true, undoLog};
  return H5Fopen(file.c_str(), H5F_ACC_RDWR, accessFor(&opening).id());
}

hid_t createFile(const std::string& file, const Handle& creation, const WriteFailure& failure, bool isShared) {
  const Opening opening{failure};
  const Handle access = accessFor(&opening);
  if (isShared && H5Pset_libver_bounds(access.id(), H5F_LIBVER_V110, H5F_LIBVER_V110) < 0) return -1;
  return H5Fcreate(file.c_str(), H5F_ACC_TRUNC, creation.id(), access.id());
}

}  // namespace fiducial::hdf5
