#include "geometry/beam_path.hpp"

#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "beam_path_source.hpp"
#include "devices/device.hpp"
#include "support/parallel.hpp"

namespace fiducial {
namespace {

constexpr size_t kPixelsPerTask = 65536;

// Fills one object's images.
using Caster = std::function<void(const BeamObject&, std::span<Passage>)>;

Caster cpuCaster(const RayTargets& targets) {
  return [targets](const BeamObject& object, std::span<Passage> passages) {
    parallelRanges(passages.size(), kPixelsPerTask, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const float* position = &targets.positions[3 * i];
        passages[i] = passageOf(object, targets.faces[targets.panels[i]], position[0], position[1], position[2]);
      }
    });
  };
}

template <typename Value>
opencl::Owned<cl_mem> copyTo(opencl::Device& device, std::span<const Value> values) {
  return device.makeBuffer(values.size_bytes(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                           const_cast<Value*>(values.data()));
}

class DeviceCaster {
 public:
  DeviceCaster(opencl::Device& device, const RayTargets& targets)
      : queue_(device.makeQueue()),
        kernel_(device, device.program(kBeamPathSource, ""), "castRays"),
        positions_(copyTo(device, targets.positions)),
        panels_(copyTo(device, targets.panels)),
        faces_(copyTo(device, targets.faces)),
        passages_(device.makeBuffer(targets.panels.size() * sizeof(Passage))) {}

  void cast(const BeamObject& object, std::span<Passage> into) {
    kernel_.launchItems(queue_.get(), into.size(), positions_.get(), panels_.get(), faces_.get(), passages_.get(),
                        object, static_cast<cl_uint>(into.size()));
    opencl::check(opencl::api().clEnqueueReadBuffer(queue_.get(), passages_.get(), CL_TRUE, 0, into.size_bytes(),
                                                    into.data(), 0, nullptr, nullptr),
                  "return the beam path");
  }

 private:
  opencl::Owned<cl_command_queue> queue_;
  opencl::Kernel kernel_;
  opencl::Owned<cl_mem> positions_;
  opencl::Owned<cl_mem> panels_;
  opencl::Owned<cl_mem> faces_;
  opencl::Owned<cl_mem> passages_;
};

Caster casterOn(std::optional<size_t> device, const RayTargets& targets) {
  if (!device) return cpuCaster(targets);
  opencl::Device& opened = opencl::Device::at(*device);
  const auto bytesOf = [](opencl::Range pixels) { return 3 * sizeof(float) * pixels.size(); };
  std::vector<std::pair<opencl::Range, std::shared_ptr<DeviceCaster>>> bands;
  for (const opencl::Range pixels : opened.fittingRanges(targets.panels.size(), bytesOf)) {
    RayTargets band = targets;
    band.positions = targets.positions.subspan(3 * pixels.begin, 3 * pixels.size());
    band.panels = targets.panels.subspan(pixels.begin, pixels.size());
    bands.emplace_back(pixels, std::make_shared<DeviceCaster>(opened, band));
  }
  return [bands](const BeamObject& object, std::span<Passage> into) {
    for (const auto& [pixels, caster] : bands) caster->cast(object, into.subspan(pixels.begin, pixels.size()));
  };
}

}  // namespace

Buffer<Passage> composeBeamPath(const RayTargets& targets, std::span<const BeamObject> objects,
                                std::span<const std::optional<size_t>> devices) {
  const size_t pixels = targets.panels.size();
  std::vector<Caster> casters;
  std::vector<Buffer<Passage>> images;
  for (const auto& device : devices.first(std::min(devices.size(), objects.size()))) {
    casters.push_back(casterOn(device, targets));
    images.emplace_back(pixels);
  }
  Buffer<Passage> total(pixels);
  std::ranges::fill(total.span(), Passage{1, 0});

  for (size_t first = 0; first < objects.size(); first += casters.size()) {
    std::vector<std::future<void>> casts;
    for (size_t i = 0; i < casters.size() && first + i < objects.size(); ++i) {
      casts.push_back(std::async(std::launch::async, casters[i], objects[first + i], images[i].span()));
    }
    for (size_t i = 0; i < casts.size(); ++i) {
      casts[i].get();
      parallelRanges(pixels, kPixelsPerTask, [&](size_t begin, size_t end) {
        for (size_t pixel = begin; pixel < end; ++pixel) total[pixel] = composed(total[pixel], images[i][pixel]);
      });
    }
  }
  return total;
}

}  // namespace fiducial
