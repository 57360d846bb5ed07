#pragma once

#include <stdexcept>
#include <string>

namespace fiducial {

// A failure that is no fault of the program. The codes are those of electron/model/errors.ts.
class Error : public std::runtime_error {
 public:
  Error(const char* code, const std::string& message) : std::runtime_error(message), code_(code) {}
  const char* code() const { return code_; }

 private:
  const char* code_;
};

inline Error unreadable(const std::string& file, const std::string& cause) {
  return {"unreadable-file", file + ": " + cause};
}

inline Error unwritable(const std::string& file, const std::string& cause) {
  return {"cannot-write", file + ": " + cause};
}

inline Error deviceFailure(const std::string& message) { return {"device-unusable", message}; }

// Thrown by decoders, which see bytes and not files. The reader adds the file and the frame.
class CorruptData : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fiducial
