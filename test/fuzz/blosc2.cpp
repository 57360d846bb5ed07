// Apart from the other filters, because the headers of the two Blosc libraries cannot be included together.
#include "targets.hpp"

#ifdef FIDUCIAL_HAS_BLOSC2

#include <b2nd.h>
#include <blosc2.h>
#include <sanitizer/lsan_interface.h>

#include <optional>

#include "codecs/chunk_codecs.hpp"

namespace fiducial::fuzz {
namespace {

Bytes frameOf(blosc2_schunk* chunks) {
  uint8_t* frame = nullptr;
  bool isOurs = false;
  const int64_t size = blosc2_schunk_to_buffer(chunks, &frame, &isOurs);
  const Bytes copy(reinterpret_cast<std::byte*>(frame), reinterpret_cast<std::byte*>(frame) + size);
  if (isOurs) free(frame);
  return copy;
}

// As HDF5's filter writes them: plain bytes, or an array in blocks.
void blosc2(Input& input) {
  blosc2_init();
  const Damage damage(input);
  Bytes plain = repeated(input);
  blosc2_cparams settings = BLOSC2_CPARAMS_DEFAULTS;
  settings.typesize = static_cast<int32_t>(sampleBytes(input));
  settings.compcode = input.PickValueInArray<uint8_t>({BLOSC_BLOSCLZ, BLOSC_LZ4, BLOSC_ZLIB, BLOSC_ZSTD});
  settings.filters[BLOSC2_MAX_FILTERS - 1] = static_cast<uint8_t>(upTo(input, BLOSC_BITSHUFFLE, 0));
  blosc2_storage storage = BLOSC2_STORAGE_DEFAULTS;
  storage.cparams = &settings;
  Bytes frame;
  if (input.ConsumeBool()) {
    blosc2_schunk* chunks = blosc2_schunk_new(&storage);
    blosc2_schunk_append_buffer(chunks, plain.data(), static_cast<int32_t>(plain.size()));
    frame = frameOf(chunks);
    blosc2_schunk_free(chunks);
  } else {
    const int32_t rows = static_cast<int32_t>(plain.size() / 8), columns = 8 / settings.typesize;
    const int64_t shape[] = {rows, columns};
    const int32_t chunk[] = {rows, columns};
    const int32_t block[] = {static_cast<int32_t>(upTo(input, rows)), static_cast<int32_t>(upTo(input, columns))};
    b2nd_context_t* context = b2nd_create_ctx(&storage, 2, shape, chunk, block, nullptr, 0, nullptr, 0);
    b2nd_array_t* array = nullptr;
    b2nd_from_cbuffer(context, &array, plain.data(), static_cast<int64_t>(plain.size()));
    frame = frameOf(array->sc);
    b2nd_free(array);
    b2nd_free_ctx(context);
  }
  damage.check(frame, plain, [&](const Bytes& from, Bytes& to) {
    // The library itself leaks a few bytes when it refuses an array's description.
    std::optional<__lsan::ScopedDisabler> leaksIgnored;
    if (from != frame) leaksIgnored.emplace();
    decodeBlosc2Chunk(from, to);
  });
}

}  // namespace

Targets blosc2Targets() { return {{"blosc2", blosc2}}; }

}  // namespace fiducial::fuzz

#else

fiducial::fuzz::Targets fiducial::fuzz::blosc2Targets() { return {}; }

#endif
