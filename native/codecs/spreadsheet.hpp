#pragma once

#include <cstddef>
#include <span>

namespace fiducial {

struct SpreadsheetLayout {
  size_t columns = 0;
  size_t headerLines = 0;
  size_t characterBytes = 1;    // Of UTF-16, only the first byte of each character is looked at.
  bool commaSeparates = false;  // Otherwise a comma is a decimal mark.
};

// Reads rows of numbers, each of which ends with a line. Throws CorruptData, which names the line.
void decodeSpreadsheet(std::span<const std::byte> text, const SpreadsheetLayout& layout, std::span<float> pixels);

}  // namespace fiducial
