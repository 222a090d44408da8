#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "predictor/gaze/text_lines.h"

namespace fovea {

using Cells = std::vector<std::string_view>;

/// Splits a row of a table, and takes the spaces and quotes from round each cell. With ' ' as the
/// separator, any run of spaces and tabs separates and quotes mean nothing. Returns false if the
/// row ends inside quotes.
bool split_cells(std::string_view row, char separator, Cells& cells);

/// Only the letters and digits, in lower case, so that "Time (ms)" and "time_ms" are one name.
std::string plain_name(std::string_view name);

/// A cell as it may stand in a one-line message: short, and without control characters.
std::string cell_excerpt(std::string_view cell);

/// The number that fills the text, written with a decimal point.
std::optional<double> whole_text_number(std::string_view text);

/// Reads the numbers of one file, which may have decimal points or decimal commas, but not both.
class NumberReader {
 public:
  explicit NumberReader(const TextLines& lines) : lines_(lines) {}

  /// Nothing for an empty cell or a mark of a missing value. Throws for other text.
  std::optional<double> value(std::string_view cell);

  /// Likewise, for a position on a screen.
  std::optional<double> position(std::string_view cell);

  /// Throws if the file's commas might as well separate thousands. Call it after the last row.
  void check_commas() const;

 private:
  const TextLines& lines_;
  // The first use of each mark, in words.
  std::string point_;
  std::string comma_;
  bool comma_is_decimal_ = false;
};

}  // namespace fovea
