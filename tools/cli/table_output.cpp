#include "tools/cli/table_output.h"

#include <nlohmann/json.hpp>

#include "fovea/shared/fail.h"
#include "tools/cli/console.h"

namespace fovea {

void TableOutput::add_flags(Command& command) {
  command.flag("--csv", csv, "Print the result as CSV");
  command.json_flag(json);
}

void TableOutput::check() const {
  if (csv && json) fail<UsageError>("give either --csv or --json");
}

void TableOutput::print(std::span<const NamedTable> tables) const {
  if (json) {
    nlohmann::ordered_json object;
    for (const NamedTable& named : tables) object[named.name] = table_as_json(named.table);
    return print_json(object);
  }
  std::string text;
  for (const NamedTable& named : tables) {
    if (!text.empty()) text += '\n';
    text += csv ? table_as_csv(named.table) : table_as_text(named.table);
  }
  print_result(text);
}

}  // namespace fovea
