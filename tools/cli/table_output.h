#pragma once

#include <span>
#include <string>

#include "tools/cli/command.h"
#include "tools/table.h"

namespace fovea {

struct NamedTable {
  std::string name;
  Table table;
};

/// The choice between aligned text, CSV and JSON, for a command that prints tables.
struct TableOutput {
  bool csv = false;
  bool json = false;

  void add_flags(Command& command);
  /// Throws UsageError if both were asked for.
  void check() const;
  /// With an empty line between tables, or as one JSON object that holds each under its name.
  void print(std::span<const NamedTable> tables) const;
};

}  // namespace fovea
