// Classification, statistics and every correction in one pass over a batch of frames.
// A work-group covers one tile of GROUP_FRAMES frames, so that a map is read once for all of them and the
// statistics stay in registers until the tile ends. The host defines the types and the capitalised options.

// Leaves the total of `count` rows of GROUP_SIZE tallies at the start of each row.
static inline void reduceRows(local Tally* rows, uint count) {
  const uint item = get_local_id(0);
  for (uint width = GROUP_SIZE / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint pair = item; pair < width * count; pair += GROUP_SIZE) {
      local Tally* left = rows + pair / width * GROUP_SIZE + pair % width;
      *left = mergeTallies(left[0], left[width]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// What the maps hold for one pixel.
typedef struct {
  uint flags;
  float dark;
  float scale;
  float darkVariance;
  float flatVariance;
} Maps;

typedef struct {
  int counts;
  float value;
  float variance;
  uchar flags;
} Pixel;

static inline Pixel correctPixel(sample_t raw, Maps maps, const Rules* rules, Noise noise, Tally* tally) {
  const uint pixelClass = classify(raw, maps.flags, rules, ERROR_RANGES);
  tally->sum += pixelClass ? 0 : raw;
  tally->min = pixelClass ? tally->min : min(tally->min, raw);
  tally->max = pixelClass ? tally->max : max(tally->max, raw);
  tally->masked += pixelClass == FLAG_MASKED;
  tally->error += pixelClass == FLAG_ERROR;
  tally->saturated += pixelClass == FLAG_SATURATED;

  const uint flags = pixelClass | maps.flags;
  const float signal = signalOf(raw, maps.dark);
  const Pixel pixel = {countsOf(raw, flags), valueOf(signal, maps.scale, flags),
                       varianceOf(raw, signal, maps.scale, maps.darkVariance, maps.flatVariance, noise, flags), flags};
  return pixel;
}

// Pixels go four at a time; `quads` is a frame's padded length in fours. An absent map is a null pointer.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void correctFrames(
    global const raw4_t* restrict raw, global const uchar4* restrict fixedFlags, global const float4* restrict dark,
    global const float4* restrict scale, global const float4* restrict darkVariance,
    global const float4* restrict flatVariance, global int4* restrict counts, global float4* restrict value,
    global float4* restrict variance, global uchar4* restrict flags, global Tally* restrict tileTallies,
    const Rules rulesArgument, const Noise noise, const uint quads, const uint frames) {
  const Rules rules = rulesArgument;
  const uint item = get_local_id(0);
  // Neighbouring work-groups share a tile, so all but the first find its maps in the cache.
  const uint frameGroups = (frames + GROUP_FRAMES - 1) / GROUP_FRAMES;
  const uint tile = get_group_id(0) / frameGroups;
  const uint tiles = get_num_groups(0) / frameGroups;
  const uint firstFrame = get_group_id(0) % frameGroups * GROUP_FRAMES;

  Tally tallies[GROUP_FRAMES];
#pragma unroll
  for (uint f = 0; f < GROUP_FRAMES; ++f) tallies[f] = emptyTally();

  const uint end = min(quads, (tile + 1) * TILE_QUADS);
  for (uint quad = tile * TILE_QUADS + item; quad < end; quad += GROUP_SIZE) {
    // All loads come first, so that they are in flight together.
    raw4_t samples[GROUP_FRAMES];
#pragma unroll
    for (uint f = 0; f < GROUP_FRAMES; ++f) samples[f] = raw[(size_t)min(firstFrame + f, frames - 1) * quads + quad];
    const uchar4 fixed = fixedFlags[quad];
    const float4 d = dark ? dark[quad] : (float4)(0.0f);
    const float4 s = scale ? scale[quad] : (float4)(1.0f);
    const float4 dv = OUTPUT_VARIANCE && darkVariance ? darkVariance[quad] : (float4)(0.0f);
    const float4 fv = OUTPUT_VARIANCE && flatVariance ? flatVariance[quad] : (float4)(0.0f);
    const Maps maps[4] = {{fixed.x, d.x, s.x, dv.x, fv.x},
                          {fixed.y, d.y, s.y, dv.y, fv.y},
                          {fixed.z, d.z, s.z, dv.z, fv.z},
                          {fixed.w, d.w, s.w, dv.w, fv.w}};

#pragma unroll
    for (uint f = 0; f < GROUP_FRAMES; ++f) {
      const Pixel x = correctPixel(samples[f].x, maps[0], &rules, noise, &tallies[f]);
      const Pixel y = correctPixel(samples[f].y, maps[1], &rules, noise, &tallies[f]);
      const Pixel z = correctPixel(samples[f].z, maps[2], &rules, noise, &tallies[f]);
      const Pixel w = correctPixel(samples[f].w, maps[3], &rules, noise, &tallies[f]);
      if (firstFrame + f < frames) {
        const size_t at = (size_t)(firstFrame + f) * quads + quad;
        if (OUTPUT_COUNTS) counts[at] = (int4)(x.counts, y.counts, z.counts, w.counts);
        if (OUTPUT_VALUE) value[at] = (float4)(x.value, y.value, z.value, w.value);
        if (OUTPUT_VARIANCE) variance[at] = (float4)(x.variance, y.variance, z.variance, w.variance);
        if (OUTPUT_FLAGS) flags[at] = (uchar4)(x.flags, y.flags, z.flags, w.flags);
      }
    }
  }

  local Tally rows[GROUP_FRAMES * GROUP_SIZE];
#pragma unroll
  for (uint f = 0; f < GROUP_FRAMES; ++f) rows[f * GROUP_SIZE + item] = tallies[f];
  reduceRows(rows, GROUP_FRAMES);
  if (item < GROUP_FRAMES && firstFrame + item < frames) {
    tileTallies[(size_t)(firstFrame + item) * tiles + tile] = rows[item * GROUP_SIZE];
  }
}

// One work-group for each frame.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void totalTallies(
    global const Tally* restrict tileTallies, global Tally* restrict frameTallies, const uint tiles) {
  const uint item = get_local_id(0);
  const size_t frame = get_group_id(0);
  Tally tally = emptyTally();
  for (uint tile = item; tile < tiles; tile += GROUP_SIZE) {
    tally = mergeTallies(tally, tileTallies[frame * tiles + tile]);
  }
  local Tally row[GROUP_SIZE];
  row[item] = tally;
  reduceRows(row, 1);
  if (item == 0) frameTallies[frame] = row[0];
}
