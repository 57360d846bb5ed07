// libFuzzer's entry for every native decoder. FIDUCIAL_FUZZ_TARGET picks one; see build/tasks/fuzz.ts.
#include <cstdio>

#include "targets.hpp"

using namespace fiducial;
using namespace fiducial::fuzz;

static void (*chosen)(Input&) = nullptr;

// Without a target that it knows, the program lists them.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  Targets targets = filterTargets();
  targets.merge(blosc2Targets());
  targets.merge(formatTargets());
  const char* name = std::getenv("FIDUCIAL_FUZZ_TARGET");
  if (const auto found = targets.find(name ? name : ""); found != targets.end()) chosen = found->second;
  if (chosen) return 0;
  for (const auto& target : targets) std::puts(target.first.c_str());
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Input input(data, size);
  try {
    chosen(input);
  } catch (const CorruptData&) {
    // A refusal is the right answer to most inputs.
  }
  return 0;
}
