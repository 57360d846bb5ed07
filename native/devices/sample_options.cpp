#include "devices/sample_options.hpp"

#include <bit>

#include "kernels/formulas.hpp"
#include "support/error.hpp"

namespace fiducial::opencl {

std::string sampleOptions(const DeviceInfo& device, SampleType type) {
  return withSampleType(type, [&](auto sample) {
    using Raw = decltype(sample);
    using F = Formulas<Raw>;
    if (F::IS_FLOAT && !device.hasDoubles) {
      throw deviceFailure(device.name + " has no double precision for " + nameOf(type) +
                          " frames. Use the CPU for them.");
    }
    const std::string real = sizeof(Raw) == 8 ? "double" : "float";
    const std::string integer = std::array{"char", "short", "int", "long"}[std::countr_zero(sizeof(Raw))];
    const std::string raw = std::is_floating_point_v<Raw> ? real : std::is_signed_v<Raw> ? integer : "u" + integer;
    const std::string options = " -Draw_t=" + raw + " -Draw4_t=" + raw + "4 -Dreal_t=" + real +
                                " -DIS_FLOAT=" + std::to_string(F::IS_FLOAT) +
                                " -DIS_WIDE_INT=" + std::to_string(F::IS_WIDE_INT);
    if (F::IS_FLOAT) {
      const std::string most = sizeof(Raw) == 8 ? "DBL_MAX" : "FLT_MAX";
      return options + " -Dsample_t=" + real + " -Dinteger_t=int -Dsum_t=double -DSAMPLE_MIN=-" + most +
             " -DSAMPLE_MAX=" + most;
    }
    if (std::is_signed_v<typename F::sample_t>) {
      return options + " -Dsample_t=int -Dinteger_t=int -Dsum_t=long -DSAMPLE_MIN=INT_MIN -DSAMPLE_MAX=INT_MAX";
    }
    return options + " -Dsample_t=uint -Dinteger_t=uint -Dsum_t=long -DSAMPLE_MIN=0 -DSAMPLE_MAX=UINT_MAX";
  });
}

}  // namespace fiducial::opencl
