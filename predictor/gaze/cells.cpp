#include "predictor/gaze/cells.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace fovea {
namespace {

constexpr std::string_view kBlanks = " \t";

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

void split_words(std::string_view row, Cells& words) {
  for (row = without_blanks(row); !row.empty();) {
    words.push_back(row.substr(0, row.find_first_of(kBlanks)));
    row = without_blanks(row.substr(words.back().size()));
  }
}

/// Where the quote at `open` is closed. Two quotes in a row stand for one and close nothing.
std::size_t closing_quote(std::string_view row, std::size_t open) {
  std::size_t close = row.find('"', open + 1);
  while (close != std::string_view::npos && row.substr(close).starts_with("\"\"")) {
    close = row.find('"', close + 2);
  }
  return close;
}

bool marks_missing_value(std::string_view cell) {
  if (cell.empty() || cell == "." || cell == "-") return true;
  const std::string name = plain_name(cell);
  return name == "na" || name == "nan" || name == "null" || name == "none";
}

/// As in "1,234" but not "0,234", "1,23" or "1234,567".
bool could_group_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.front() != '0' && number.size() - comma == 4;
}

}  // namespace

bool split_cells(std::string_view row, char separator, Cells& cells) {
  cells.clear();
  if (separator == ' ') {
    split_words(row, cells);
    return true;
  }
  while (true) {
    std::size_t end = row.find(separator);
    std::string_view cell = without_blanks(row.substr(0, end));
    if (cell.starts_with('"')) {
      const std::size_t open = cell.data() - row.data();
      const std::size_t close = closing_quote(row, open);
      if (close == std::string_view::npos) return false;
      end = row.find(separator, close);
      cell = without_blanks(row.substr(open, end - open));
      if (cell.ends_with('"')) cell = without_blanks(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
    if (end == std::string_view::npos) return true;
    row.remove_prefix(end + 1);
  }
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const unsigned char byte : name) {
    // Bytes beyond ASCII belong to letters such as the µ of "µs".
    if (std::isalnum(byte) != 0 || byte > 127) plain += static_cast<char>(std::tolower(byte));
  }
  return plain;
}

std::string cell_excerpt(std::string_view cell) {
  constexpr std::size_t kLongest = 40;
  std::string excerpt(cell.substr(0, kLongest));
  std::ranges::replace_if(
      excerpt, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  return cell.size() > kLongest ? excerpt + "..." : excerpt;
}

std::optional<double> whole_text_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<double> NumberReader::value(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  const bool has_comma = comma != std::string_view::npos;
  const std::optional<double> number =
      has_comma ? whole_text_number(std::string(cell).replace(comma, 1, "."))
                : whole_text_number(cell);
  if (!number) {
    if (marks_missing_value(cell)) return std::nullopt;
    lines_.reject("'{}' is not a number; write plain digits, with no unit or thousands separator",
                  cell_excerpt(cell));
  }
  std::string& first_use = has_comma ? comma_ : point_;
  if (first_use.empty() && (has_comma || cell.find('.') != std::string_view::npos)) {
    first_use = fmt::format("'{}' on line {}", cell_excerpt(cell), lines_.number());
    if (!comma_.empty() && !point_.empty()) {
      fail("{} has a comma and {} a point; use one decimal mark and no thousands separator", comma_,
           point_);
    }
  }
  if (has_comma && !could_group_thousands(cell)) comma_is_decimal_ = true;
  return number;
}

std::optional<double> NumberReader::position(std::string_view cell) {
  const std::optional<double> number = value(cell);
  // Read as thousands, "12,345" would lie beyond any screen.
  if (number && std::abs(*number) >= 10 && cell.find(',') != std::string_view::npos) {
    comma_is_decimal_ = true;
  }
  return number;
}

void NumberReader::check_commas() const {
  if (comma_.empty() || comma_is_decimal_) return;
  fail(
      "the comma in {} may mark decimals or thousands; use a decimal point and no thousands "
      "separator",
      comma_);
}

}  // namespace fovea
