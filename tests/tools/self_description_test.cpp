#include <gmock/gmock.h>

#include "tests/support/support.h"

namespace fovea {
namespace {

/// What bash offers for the last word of `fovea TYPED`.
test::Arguments completions(const test::Arguments& typed) {
  const test::Scratch scratch;
  const std::string script = test::run_fovea({"--print-completion"}).out + R"(
    COMP_WORDS=(fovea "$@") COMP_CWORD=$#
    _fovea fovea "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[@]}")";
  test::Arguments command{"bash", scratch.write("complete.bash", script)};
  command.insert(command.end(), typed.begin(), typed.end());
  return test::words(test::run(command).out);
}

TEST(SelfDescription, BashCompletesCommandsOptionsAndChoices) {
  EXPECT_THAT(completions({"enc"}), testing::ElementsAre("encode"));
  EXPECT_THAT(completions({"encode", "in.mp4", "--stren"}), testing::ElementsAre("--strength"));
  EXPECT_THAT(completions({"encode", "--preset", "slowe"}), testing::ElementsAre("slower"));
  EXPECT_THAT(completions({"encode", "-o", ""}), testing::IsEmpty()) << "left to file names";
}

TEST(SelfDescription, TheManualHasEveryOptionOfEveryCommand) {
  std::string manual = test::run_fovea({"--print-manual"}).out;
  std::erase(manual, '\\');
  for (const std::string& command : completions({""})) {
    if (command.starts_with('-')) continue;
    const std::size_t start = manual.find(".SS fovea " + command + " ");
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section = manual.substr(start, manual.find("\n.S", start) - start);
    for (const std::string& option : completions({command, "--"})) {
      EXPECT_TRUE(option == "--help" || section.find(option) != std::string::npos) << option;
    }
  }
  EXPECT_THAT(manual, testing::HasSubstr("Default: medium."));
}

}  // namespace
}  // namespace fovea
