#include "tools/cli/command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <type_traits>

namespace fovea {

Command::Option& Command::Option::required() {
  option_->required();
  return *this;
}

Command::Option& Command::Option::choices(const std::vector<std::string>& allowed) {
  option_->check(CLI::IsMember(allowed));
  return *this;
}

Command::Option& Command::Option::placeholder(const std::string& word) {
  option_->type_name(word);
  return *this;
}

Command::Option& Command::Option::comma_separated() {
  option_->delimiter(',');
  return *this;
}

Command::Command(CLI::App& program, const std::string& name, const std::string& description)
    : app_(program.add_subcommand(name, description)) {}

template <typename T>
Command::Option Command::option(const std::string& names, T& value, const std::string& help) {
  CLI::Option* added = app_->add_option(names, value, help);
  if (added->nonpositional()) {
    // A list takes one value each time that it is named, so it cannot swallow a positional.
    added->allow_extra_args(false);
  } else {
    added->required();
  }
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    if (value != T{}) added->default_str(fmt::to_string(value));
  }
  if constexpr (std::is_same_v<T, std::filesystem::path> ||
                std::is_same_v<T, std::vector<std::filesystem::path>>) {
    added->type_name("PATH");
  }
  return Option(added);
}

Command::Option Command::parsed_option(const std::string& names,
                                       const std::function<void(const std::string&)>& parse,
                                       const std::string& help) {
  return Option(app_->add_option_function<std::string>(names, parse, help));
}

void Command::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Command::threads_option(int& threads) {
  option("--threads", threads, "By default, one for each core");
}

void Command::overwrite_flag(bool& overwrite, const std::string& what) {
  flag("--overwrite", overwrite, "Replace " + what + " if it exists");
}

void Command::json_flag(bool& json) {
  flag("--json", json, "Print the result as JSON");
}

void Command::on_run(std::function<void()> action) {
  app_->callback(std::move(action));
}

#define FOVEA_OPTION_TYPE(...) \
  template Command::Option Command::option(const std::string&, __VA_ARGS__&, const std::string&)
FOVEA_OPTION_TYPE(int);
FOVEA_OPTION_TYPE(std::uint32_t);
FOVEA_OPTION_TYPE(double);
FOVEA_OPTION_TYPE(std::optional<int>);
FOVEA_OPTION_TYPE(std::optional<double>);
FOVEA_OPTION_TYPE(std::string);
FOVEA_OPTION_TYPE(std::filesystem::path);
FOVEA_OPTION_TYPE(std::vector<int>);
FOVEA_OPTION_TYPE(std::vector<double>);
FOVEA_OPTION_TYPE(std::vector<std::string>);
FOVEA_OPTION_TYPE(std::vector<std::filesystem::path>);
#undef FOVEA_OPTION_TYPE

}  // namespace fovea
