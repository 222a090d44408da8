#include "tools/cli/self_description.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "tools/cli/console.h"

namespace fovea {
namespace {

constexpr const char* kManualFrame = R"(.TH FOVEA 1 "" "{version}" "User Commands"
.ad l
.nh
.SH NAME
fovea \- foveated HEVC encoder
.SH SYNOPSIS
.B fovea
.I command
.RI [ options ]
.SH DESCRIPTION
{description}
The output is ordinary HEVC.
Results go to standard output, and progress and messages to standard error.
An existing file is replaced only with \fB\-\-overwrite\fR, and an input never is.
.SH COMMANDS
{commands}.SH EXIT STATUS
0 for success, 1 for a failed job, 2 for wrong usage.
.SH EXAMPLES
.EX
fovea encode holiday.mov \-o holiday.mp4
fovea predict holiday.mov \-\-overlay \-o gaze.mp4
.EE
.SH SEE ALSO
.BR ffmpeg (1),
.BR x265 (1),
and the pages in share/doc/fovea.
)";

// Where it offers no word, bash completes file names.
constexpr const char* kCompletionFrame = R"(# shellcheck shell=bash
_fovea() {{
  local words=
  if ((COMP_CWORD == 1)); then
    words='{commands}'
  else
    case "${{COMP_WORDS[1]}} $3 $2" in
{cases}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _fovea fovea
)";

std::vector<const CLI::App*> commands_of(const CLI::App& program) {
  return program.get_subcommands({});
}

std::vector<std::string> dashed_names(const CLI::Option& option) {
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  return names;
}

/// CLI11 writes them after the type, as "TEXT:{one,two}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t start = type.find(":{");
  if (start == std::string::npos) return {};
  return CLI::detail::split(type.substr(start + 2, type.size() - start - 3), ',');
}

std::string as_roff(const std::string& text) {
  std::string roff = "\\&";  // A line that starts with a full stop or a quote would be a request.
  for (const char c : text) roff += c == '-' ? "\\-" : c == '\\' ? "\\e" : std::string(1, c);
  return roff;
}

std::string manual_entry(const CLI::Option& option) {
  const std::vector<std::string> choices = choices_of(option);
  std::string value = choices.empty() ? option.get_type_name() : "NAME";
  if (option.get_positional()) value = option.get_name();
  const std::string names = fmt::to_string(fmt::join(dashed_names(option), ", "));
  std::string help = option.get_description() + ".";
  if (!choices.empty()) help += fmt::format(" One of {}.", fmt::join(choices, ", "));
  if (!option.get_default_str().empty()) help += " Default: " + option.get_default_str() + ".";
  if (option.get_required() && option.nonpositional()) help += " Required.";
  return fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}\n", as_roff(names),
                     as_roff(names.empty() || value.empty() ? value : " " + value), as_roff(help));
}

std::string manual_page(const CLI::App& program) {
  std::string commands;
  for (const CLI::App* command : commands_of(program)) {
    std::string usage = "fovea " + command->get_name();
    std::string entries;
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      if (option->get_positional()) usage += " " + option->get_name();
      entries += manual_entry(*option);
    }
    commands += fmt::format(".SS {} [options]\n{}.\n{}", usage, as_roff(command->get_description()),
                            entries);
  }
  return fmt::format(kManualFrame, fmt::arg("version", program.version()),
                     fmt::arg("description", as_roff(program.get_description())),
                     fmt::arg("commands", commands));
}

std::string bash_completion(const CLI::App& program) {
  std::string commands = "--help --version";
  std::string cases;
  for (const CLI::App* command : commands_of(program)) {
    const std::string& name = command->get_name();
    commands += " " + name;
    std::vector<std::string> flags;
    for (const CLI::Option* option : command->get_options()) {
      const std::vector<std::string> choices = choices_of(*option);
      for (const std::string& flag : dashed_names(*option)) {
        flags.push_back(flag);
        if (choices.empty()) continue;
        cases +=
            fmt::format("      '{} {} '*) words='{}' ;;\n", name, flag, fmt::join(choices, " "));
      }
    }
    cases += fmt::format("      '{} '*' -'*) words='{}' ;;\n", name, fmt::join(flags, " "));
  }
  return fmt::format(kCompletionFrame, fmt::arg("commands", commands), fmt::arg("cases", cases));
}

}  // namespace

void add_self_description_flags(CLI::App& program) {
  const auto add = [&](const std::string& flag, std::string (*describe)(const CLI::App&)) {
    const auto print = [&program, describe] {
      print_result(describe(program));
      throw CLI::Success();
    };
    program.add_flag_callback(flag, print)->group("");
  };
  add("--print-manual", manual_page);
  add("--print-completion", bash_completion);
}

}  // namespace fovea
