#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <variant>
#include <vector>

namespace fovea {

/// Results in rows and columns, for people or for programs.
struct Table {
  struct Column {
    std::string name;
    std::string format = "{:.3f}";  ///< How its numbers are shown to people, in fmt's syntax.
  };
  /// A number that is not finite stands for a missing value.
  using Cell = std::variant<std::string, double>;

  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  ///< Each with a cell for every column.
};

/// A cell as people are shown it.
std::string shown_cell(const Table::Cell& cell, const Table::Column& column);

/// Aligned columns: text to the left, numbers to the right.
std::string table_as_text(const Table& table);

/// RFC 4180, with numbers in full. Text that a spreadsheet would run as a formula gets a leading
/// apostrophe.
std::string table_as_csv(const Table& table);

/// An array with an object for each row.
nlohmann::ordered_json table_as_json(const Table& table);

}  // namespace fovea
