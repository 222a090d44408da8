#include "tests/support/support.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "codec/av.h"
#include "codec/thread_budget.h"
#include "fovea/error.h"

namespace fovea::test {
namespace {

// The libraries are set up as the program sets them up.
[[maybe_unused]] const int kTestThreads = (silence_libraries(), use_threads(0));

std::string run_tool(Arguments command, const std::string& arguments, const std::string& path) {
  const Arguments middle = words(arguments);
  command.insert(command.end(), middle.begin(), middle.end());
  command.push_back("file:" + path);
  const Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error(command[0] + " failed: " + outcome.err);
  return outcome.out;
}

}  // namespace

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(path())) {
    found.push_back(entry.path().filename());
  }
  std::ranges::sort(found);
  return found;
}

std::string Scratch::write(const std::string& name, const std::string& contents) const {
  std::ofstream(path() / name, std::ios::binary) << contents;
  return *this / name;
}

std::string Scratch::ffmpeg(const std::string& name, const std::string& arguments) const {
  run_tool({"ffmpeg", "-v", "error", "-y"}, arguments, *this / name);
  return *this / name;
}

Outcome run(const Arguments& command, const std::function<void(int)>& meanwhile) {
  const Scratch captured;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (captured / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (captured / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  pid_t process = 0;
  const int error = posix_spawnp(&process, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) return {.status = 127, .err = "cannot start " + command[0]};

  if (meanwhile) meanwhile(process);
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(captured / "out"), read_file(captured / "err")};
}

std::string fovea_program() {
  return FOVEA_PROGRAM;
}

Outcome run_fovea(Arguments arguments, const std::function<void(int)>& meanwhile) {
  arguments.insert(arguments.begin(), fovea_program());
  return run(arguments, meanwhile);
}

Arguments words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

nlohmann::json probe(const std::string& path, const std::string& arguments) {
  return nlohmann::json::parse(
      run_tool({"ffprobe", "-v", "error", "-of", "json"}, arguments, path));
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::optional<std::filesystem::path> outside_data(const std::string& name) {
  const char* root = std::getenv("FOVEA_DATA");
  if (root == nullptr) return std::nullopt;
  const std::filesystem::path path = std::filesystem::path(root) / name;
  return std::filesystem::exists(path) ? std::optional(path) : std::nullopt;
}

}  // namespace fovea::test
