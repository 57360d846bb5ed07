// Preloaded into a command. Once it has written FAULT_BYTES into files below FAULT_FOLDER, the process gets the signal
// FAULT_SIGNAL, or without one finds the disk full. Unlike a small real disk, this needs no privileges.
// With FAULT_AFTER, the bytes are counted only once a file whose path ends so has been written to.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

std::string pathOf(int descriptor) {
  char link[64];
  char path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 ? path : "";
}

std::atomic<bool> hasBegun = false;

bool isWatched(int descriptor) {
  return (hasBegun || !getenv("FAULT_AFTER")) && pathOf(descriptor).starts_with(getenv("FAULT_FOLDER"));
}

// How much of a write goes through, or -1. As on a real disk, the last one that fits is cut short.
long admit(int descriptor, long size) {
  static std::atomic<long> left = atol(getenv("FAULT_BYTES"));
  if (size == 0 || !isWatched(descriptor)) return size;
  const long room = left.fetch_sub(size);
  if (size <= room) return size;
  if (const char* signal = getenv("FAULT_SIGNAL")) {
    if (room >= 0) raise(atoi(signal));
    return size;
  }
  errno = ENOSPC;
  return room > 0 ? room : -1;
}

}  // namespace

extern "C" ssize_t write(int descriptor, const void* bytes, size_t size) {
  static const auto next = reinterpret_cast<decltype(&write)>(dlsym(RTLD_NEXT, "write"));
  const long admitted = admit(descriptor, static_cast<long>(size));
  if (admitted < 0) return -1;
  const char* ending = getenv("FAULT_AFTER");
  const bool begins = ending && !hasBegun && pathOf(descriptor).ends_with(ending);
  const ssize_t written = next(descriptor, bytes, admitted);
  if (begins) hasBegun = true;
  return written;
}

extern "C" ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t offset) {
  static const auto next = reinterpret_cast<decltype(&pwrite64)>(dlsym(RTLD_NEXT, "pwrite64"));
  const long admitted = admit(descriptor, static_cast<long>(size));
  return admitted < 0 ? -1 : next(descriptor, bytes, admitted, offset);
}

extern "C" ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  return pwrite64(descriptor, bytes, size, offset);
}
