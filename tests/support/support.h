#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tools/temporary_folder.h"

namespace fovea::test {

using Arguments = std::vector<std::string>;

class Scratch : public TemporaryFolder {
 public:
  [[nodiscard]] std::string operator/(const std::string& name) const { return path() / name; }

  /// The names in the folder, hidden ones too, sorted.
  [[nodiscard]] std::vector<std::string> names() const;

  /// These write the file `name` and return its path.
  std::string write(const std::string& name, const std::string& contents) const;
  /// `arguments` are ffmpeg's, up to the output's name, with spaces between and none inside.
  std::string ffmpeg(const std::string& name, const std::string& arguments) const;
};

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

/// Runs a program from the PATH, with no shell. `meanwhile` gets its process number.
Outcome run(const Arguments& command, const std::function<void(int)>& meanwhile = {});
Outcome run_fovea(Arguments arguments, const std::function<void(int)>& meanwhile = {});
std::string fovea_program();

/// Splits at spaces.
Arguments words(const std::string& text);
std::string read_file(const std::filesystem::path& path);

/// What ffprobe says with these arguments; by default of the streams, chapters and container.
nlohmann::json probe(const std::string& path,
                     const std::string& arguments = "-show_streams -show_format -show_chapters");

/// The message of the fovea::Error that `action` throws, or "" if it throws none.
std::string error_of(const std::function<void()>& action);

/// That file or folder under $FOVEA_DATA, if it is there. Tests of outside data skip without.
std::optional<std::filesystem::path> outside_data(const std::string& name);

}  // namespace fovea::test
