#include "tools/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

namespace fovea {
namespace {

std::string csv_cell(const Table::Cell& cell) {
  if (const double* number = std::get_if<double>(&cell)) {
    return std::isfinite(*number) ? fmt::to_string(*number) : "";
  }
  std::string text = std::get<std::string>(cell);
  if (text.find_first_of("=+-@\t\r\n ") == 0) text.insert(0, "'");
  // Some spreadsheets split at semicolons or tabs, too.
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::vector<std::vector<Table::Cell>> rows_with_header(const Table& table) {
  std::vector<std::vector<Table::Cell>> rows(1);
  for (const Table::Column& column : table.columns) rows[0].emplace_back(column.name);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  return rows;
}

}  // namespace

std::string shown_cell(const Table::Cell& cell, const Table::Column& column) {
  if (const double* number = std::get_if<double>(&cell)) {
    return std::isfinite(*number) ? fmt::format(fmt::runtime(column.format), *number) : "-";
  }
  std::string text = std::get<std::string>(cell);
  // A control character in a file's name would break the row, or steer the terminal.
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return text;
}

std::string table_as_text(const Table& table) {
  const auto rows = rows_with_header(table);
  std::vector<std::string> lines(rows.size());
  for (std::size_t x = 0; x < table.columns.size(); ++x) {
    std::vector<std::string> cells;
    std::size_t width = 0;
    bool numeric = false;
    for (const auto& row : rows) {
      cells.push_back(shown_cell(row.at(x), table.columns[x]));
      width = std::max(width, cells.back().size());
      numeric |= std::holds_alternative<double>(row[x]);
    }
    for (std::size_t y = 0; y < rows.size(); ++y) {
      lines[y] += fmt::format(fmt::runtime(numeric ? "{:>{}}  " : "{:<{}}  "), cells[y], width);
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string table_as_csv(const Table& table) {
  std::string text;
  for (const auto& row : rows_with_header(table)) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), csv_cell);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

nlohmann::ordered_json table_as_json(const Table& table) {
  auto objects = nlohmann::ordered_json::array();
  for (const auto& row : table.rows) {
    auto& object = objects.emplace_back();
    for (std::size_t x = 0; x < table.columns.size(); ++x) {
      std::visit([&](const auto& value) { object[table.columns[x].name] = value; }, row.at(x));
    }
  }
  return objects;
}

}  // namespace fovea
