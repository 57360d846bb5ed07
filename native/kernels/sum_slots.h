// The second step of integration, which both of its programs share. It follows integration.h.
#include "kernels/steady_variance.h"

// One item for each of the sums of each bin of each frame. `binSums` is [frame][bin].
kernel void sumSlots(global const float* restrict slotSums, global const uint* restrict binStarts,
                     global float* restrict binSums, const uint bins, const uint frames, const int isMeasured) {
  const uint bin = get_global_id(0) / (SUMS_PER_BIN * frames);
  const uint inSlot = get_global_id(0) % (SUMS_PER_BIN * frames);
  if (bin >= bins) return;
  Total total = {0, 0};
  const uint end = binStarts[bin + 1];
#pragma unroll 8
  for (uint slot = binStarts[bin]; slot < end; ++slot) {
    total = addToTotal(total, slotSums[(size_t)slot * SUMS_PER_BIN * frames + inSlot]);
  }
  float sum = total.sum + total.error;
  if (isMeasured && inSlot % SUMS_PER_BIN == 1) {
    global const float* variance = slotSums + (size_t)binStarts[bin] * SUMS_PER_BIN * frames + inSlot;
    const SlotSums of = {variance - 1, variance, variance + 2, SUMS_PER_BIN * frames, end - binStarts[bin]};
    sum = steadyVarianceOf(of, sum);
  }
  binSums[((size_t)(inSlot / SUMS_PER_BIN) * bins + bin) * SUMS_PER_BIN + inSlot % SUMS_PER_BIN] = sum;
}
