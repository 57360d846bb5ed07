#include "binding/correction_input.hpp"

namespace fiducial::binding {
namespace {

CorrectionMaps mapsFrom(const Fields& given, size_t pixels) {
  const auto map = [&](const char* name) { return given.optionalArray<const float>(name, pixels); };
  CorrectionMaps maps;
  maps.mask = given.optionalArray<const uint8_t>("mask", pixels);
  maps.dark = map("dark");
  maps.darkVariance = map("darkVariance");
  maps.flat = map("flat");
  maps.flatVariance = map("flatVariance");
  maps.solidAngle = map("solidAngle");
  maps.polarization = map("polarization");
  maps.transmission = map("transmission");
  if (given.has("jungfrau")) {
    const auto plane = [&](const char* name, size_t stage) {
      return given.object("jungfrau")
          .array<const float>(name, kJungfrauStages * pixels)
          .subspan(stage * pixels, pixels);
    };
    for (size_t stage = 0; stage < kJungfrauStages; ++stage) {
      maps.jungfrauPedestals[stage] = plane("pedestals", stage);
      maps.jungfrauGains[stage] = plane("gains", stage);
    }
  }
  const std::vector<double> linearity = given.has("linearity") ? given.numbers("linearity") : std::vector<double>();
  for (size_t i = 0; i < linearity.size(); ++i) maps.linearity.at(i) = static_cast<float>(linearity[i]);
  return maps;
}

}  // namespace

CorrectionInput::CorrectionInput(const Fields& fields)
    : plan(planFrom(fields.object("plan"))),
      validity(validityFrom(fields.object("validity"))),
      maps(mapsFrom(fields.object("maps"), plan.layout.pixels())) {
  const Fields model = fields.object("noise");
  noise = {model.number("gain"), model.number("readNoise"), model.text("model") == "pyfai"};
  devices = devicesFrom(fields);
}

std::vector<std::optional<size_t>> devicesFrom(const Fields& fields) {
  std::vector<std::optional<size_t>> devices;
  for (const Napi::Value& item : fields.list("devices")) {
    const Fields device(item);
    devices.push_back(device.has("openclIndex") ? std::optional(device.index("openclIndex")) : std::nullopt);
  }
  if (devices.empty()) throw std::invalid_argument("a job needs a device");
  return devices;
}

}  // namespace fiducial::binding
