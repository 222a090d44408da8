#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace fovea {

/// One subcommand of the program. It keeps CLI11, which is slow to compile, in one source file.
class Command {
 public:
  class Option {
   public:
    explicit Option(CLI::Option* option) : option_(option) {}
    Option& required();
    Option& choices(const std::vector<std::string>& allowed);
    /// The word that stands for the value in the help, such as "FILE".
    Option& placeholder(const std::string& word);
    /// A list may also be written with commas between its items.
    Option& comma_separated();

   private:
    CLI::Option* option_;
  };

  Command(CLI::App& program, const std::string& name, const std::string& description);

  /// A name without dashes is a required positional argument. `value` holds the default and must
  /// outlive parsing. The types that may be used are listed at the end of command.cpp.
  template <typename T>
  Option option(const std::string& names, T& value, const std::string& help);

  /// An option whose text `parse` reads. It throws UsageError to refuse.
  Option parsed_option(const std::string& names,
                       const std::function<void(const std::string&)>& parse,
                       const std::string& help);

  void flag(const std::string& names, bool& value, const std::string& help);

  /// The flags that mean the same in every command.
  void threads_option(int& threads);
  void overwrite_flag(bool& overwrite, const std::string& what = "the output");
  void json_flag(bool& json);

  /// What to do once the arguments are read. It reports failure by throwing Error.
  void on_run(std::function<void()> action);

 private:
  CLI::App* app_;
};

}  // namespace fovea
