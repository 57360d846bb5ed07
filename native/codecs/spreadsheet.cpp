#include "codecs/spreadsheet.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "support/error.hpp"

namespace fiducial {
namespace {

constexpr size_t kLongestNumber = 40;

class Table {
 public:
  Table(const SpreadsheetLayout& layout, std::span<float> pixels) : layout_(layout), pixels_(pixels) {}

  void take(char character) {
    const bool isSecondHalf = character == '\n' && last_ == '\r';
    last_ = character;
    if (isSecondHalf) return;
    if (character == '\n' || character == '\r') return endLine();
    isComment_ = isComment_ || character == '#';
    if (isComment_ || line_ <= layout_.headerLines) return;
    if (separates(character)) return endNumber();
    word_.push_back(character == ',' ? '.' : character);
    if (word_.size() > kLongestNumber) throw notANumber();
  }

  void finish() {
    endLine();
    if (count_ == pixels_.size()) return;
    throw CorruptData("it has " + std::to_string(count_) + " of the " + std::to_string(pixels_.size()) +
                      " numbers that its first line claims");
  }

 private:
  bool separates(char character) const {
    return character == ' ' || character == '\t' || character == ';' || character == '"' ||
           (character == ',' && layout_.commaSeparates);
  }

  CorruptData faultOfLine(const std::string& cause) const {
    return CorruptData("line " + std::to_string(line_) + " " + cause);
  }

  CorruptData notANumber() {
    std::ranges::replace_if(word_, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    return faultOfLine("has \"" + word_ + "\", which is not a number");
  }

  void endNumber() {
    if (word_.empty()) return;
    double value = 0;
    const char* const end = word_.data() + word_.size();
    const auto [stop, failure] = std::from_chars(word_.data() + (word_[0] == '+'), end, value);
    if (stop != end || failure != std::errc()) throw notANumber();
    if (count_ == pixels_.size()) throw faultOfLine("goes on after the last pixel");
    if (count_ % layout_.columns == 0 && count_ > lineStart_) {
      throw faultOfLine("goes on after a row of " + std::to_string(layout_.columns) + " numbers");
    }
    pixels_[count_++] = static_cast<float>(value);
    word_.clear();
  }

  void endLine() {
    endNumber();
    lineStart_ = count_;
    isComment_ = false;
    ++line_;
  }

  const SpreadsheetLayout& layout_;
  std::span<float> pixels_;
  std::string word_;
  size_t count_ = 0;
  size_t lineStart_ = 0;
  size_t line_ = 1;
  char last_ = 0;
  bool isComment_ = false;
};

}  // namespace

void decodeSpreadsheet(std::span<const std::byte> text, const SpreadsheetLayout& layout, std::span<float> pixels) {
  Table table(layout, pixels);
  for (size_t at = 0; at < text.size(); at += layout.characterBytes) table.take(static_cast<char>(text[at]));
  table.finish();
}

}  // namespace fiducial
