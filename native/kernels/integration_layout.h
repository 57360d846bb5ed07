// How the integration matrix is laid out. Compiles as OpenCL C and as C++.
#ifndef FIDUCIAL_INTEGRATION_LAYOUT_H
#define FIDUCIAL_INTEGRATION_LAYOUT_H

// A tile of two frames fits a GPU's local memory, and a few tiles of eight frames fit a core's cache.
#define TILE_ROWS 32
#define TILE_COLUMNS 64
#define TILE_PIXELS (TILE_ROWS * TILE_COLUMNS)

// With the signal alone, four frames fit.
#define RAW_GROUP_FRAMES 4

// Each row of a tile is turned a little further than the last. Otherwise the pixels of an upright ring would all
// fall into one set of a cache, or one bank of local memory.
#define ROW_TURN 5
#define PLACE_IN_TILE(row, column) ((row) * TILE_COLUMNS + ((column) + ROW_TURN * (row)) % TILE_COLUMNS)
#define ROW_OF(place) ((place) / TILE_COLUMNS)
#define COLUMN_OF(place) (((place) - ROW_TURN * ROW_OF(place)) % TILE_COLUMNS)

// An entry is a pixel's place in its tile, above that pixel's share of one bin in fixed point.
#define SHARE_BITS 21
#define WHOLE_SHARE (1 << (SHARE_BITS - 1))
#define PLACE_OF(entry) ((entry) >> SHARE_BITS)
#define SHARE_OF(entry) ((entry) & ((1 << SHARE_BITS) - 1))

// Entries are loaded four at a time, so each segment is padded with shares of zero.
#define ENTRIES_PER_QUAD 4
// Short enough for a sum in floats to stay accurate, and for a GPU's threads to finish together.
#define LONGEST_SEGMENT 128

// The sums that a bin has.
#define SUMS_PER_BIN 5

// What one pass over the frames adds up: every valid pixel, those that clipping keeps, or the scatter of those.
#define PASS_ALL 0
#define PASS_KEPT 1
#define PASS_SCATTER 2

#endif
