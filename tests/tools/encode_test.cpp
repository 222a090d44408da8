#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "tests/support/video.h"

namespace fovea::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class EncodeCommand : public testing::Test {
 protected:
  /// The job failed with one line that names the cause, and left the folder as it was.
  void expect_refusal(const std::function<Outcome()>& job, int status,
                      const std::string& cause) const {
    const std::vector<std::string> before = scratch_.names();
    const Outcome outcome = job();
    EXPECT_EQ(outcome.status, status) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(scratch_.names(), before) << cause;
  }

  void expect_bad_input(const std::string& input, const std::string& cause) const {
    expect_refusal([&] { return run_encode(input, output_); }, 1, cause);
  }

  /// `script` gets the program, the source and the output as $0, $1 and $2.
  [[nodiscard]] Outcome in_shell(const std::string& script) const {
    return run({"bash", "-o", "pipefail", "-c", script, fovea_program(), source_, output_});
  }

  Scratch scratch_;
  std::string source_ = scratch_.ffmpeg("in.mkv", test_card() + tone() + "-c:v ffv1 -c:a ac3");
  std::string output_ = scratch_ / "out.mp4";
};

TEST_F(EncodeCommand, NamesItsOutputAndSumsUp) {
  const auto result = nlohmann::json::parse(run_encode(source_, "", "--json").out);
  EXPECT_EQ(result["output"], scratch_ / "in.fovea.mkv");
  EXPECT_EQ(result["frames"], 10);
  EXPECT_EQ(result["output_bytes"], fs::file_size(scratch_ / "in.fovea.mkv"));
  EXPECT_THAT(run_encode(scratch_ / "in.fovea.mkv", output_, "--crf 5").err,
              HasSubstr("larger than the input"));
}

TEST_F(EncodeCommand, RefusesWhatIsNoVideo) {
  expect_bad_input(scratch_ / "none.mp4", "No such file");
  expect_bad_input(scratch_.write("empty.mp4", ""), "is empty");
  expect_bad_input(scratch_.write("text.mp4", "hello"), "not a video");
  expect_bad_input(scratch_.write("notes.txt", std::string(9000, 'a')), "video");
  expect_bad_input(scratch_.ffmpeg("sound.m4a", tone()), "holds no video");
  expect_bad_input(scratch_.write("huge.y4m", "YUV4MPEG2 W20000 H64 F25:1\nFRAME\n"), "limit");
}

TEST_F(EncodeCommand, RefusesWrongUsage) {
  for (const std::string flags :
       {"--crf 99", "--crf nan", "--crf 20 --bitrate 1M", "--bitrate fast", "--strength -1",
        "--preset none", "--predictor guess", "--two-pass", "--maxrate 1M", "--pix-fmt rgb24",
        "--nonsense"}) {
    expect_refusal([&] { return run_encode(source_, output_, flags); }, 2, words(flags)[0]);
  }
  expect_refusal([&] { return run_encode(source_, output_, "--x265-params foo=1"); }, 2, "'foo'");
  expect_refusal([&] { return run_encode(source_, scratch_ / "out.webm"); }, 2, ".mkv");
}

TEST_F(EncodeCommand, NeverReplacesItsInputAndAnOutputOnlyOnRequest) {
  fs::create_symlink(source_, scratch_ / "soft.mkv");
  fs::create_hard_link(source_, scratch_ / "hard.mkv");
  for (const char* name : {"in.mkv", "./in.mkv", "soft.mkv", "hard.mkv"}) {
    expect_refusal([&] { return run_encode(source_, scratch_ / name, "--overwrite"); }, 1,
                   "is an input");
  }
  scratch_.write("out.mp4", "precious");
  fs::permissions(output_, fs::perms::owner_read | fs::perms::owner_write);
  expect_refusal([&] { return run_encode(source_, output_); }, 1, "--overwrite");
  EXPECT_EQ(read_file(output_), "precious");
  EXPECT_EQ(frame_times(encoded(source_, output_, "--overwrite")).size(), 10U);
  EXPECT_EQ(fs::status(output_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(EncodeCommand, AFailedWriteLeavesTheOldFile) {
  scratch_.write("out.mp4", "precious");
  expect_refusal(
      [&] { return in_shell(R"(ulimit -f 4; "$0" encode "$1" -o "$2" --overwrite --crf 5)"); }, 1,
      "File too large");
  EXPECT_EQ(read_file(output_), "precious");
  expect_refusal([&] { return in_shell(R"("$0" encode "$1" -o - > /dev/full)"); }, 1,
                 "No space left");
  expect_refusal([&] { return run_encode(source_, scratch_ / "none/out.mp4"); }, 1, "cannot write");
}

TEST_F(EncodeCommand, ASignalLeavesNothing) {
  const std::string slow = scratch_.ffmpeg("slow.mkv", test_card("320x240", 8) + "-c:v mpeg4");
  for (const int number : {SIGINT, SIGTERM}) {
    const auto send = [&](int process) {
      while (!fs::exists(scratch_ / ".out.mp4.fovea/piece") && !fs::exists(output_))
        std::this_thread::yield();
      kill(process, number);
    };
    expect_refusal(
        [&] {
          return run_fovea({"encode", slow, "-o", output_, "--preset=slow"}, send);
        },
        1, "interrupted");
  }
}

TEST_F(EncodeCommand, NamesAreOnlyNames) {
  for (const std::string name :
       {"a b:c%d.mkv", "-dash.mkv", "pipe:1.mkv", "фильм 映画.mkv", "%03d.png"}) {
    fs::copy_file(source_, scratch_ / name);
    const Outcome outcome = run({"env", "-C", scratch_.path(), fovea_program(), "encode",
                                 "--predictor=center", "--output=" + name + ".mp4", "--", name});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(video_stream(scratch_ / (name + ".mp4"))["nb_frames"], "10");
  }
}

TEST_F(EncodeCommand, APlaylistOpensNothingElse) {
  scratch_.ffmpeg("part.ts", test_card());
  expect_bad_input(scratch_.write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" +
                                                   scratch_ / "part.ts" + "\n#EXT-X-ENDLIST\n"),
                   "not a video");
  expect_bad_input(scratch_.write("list.mp4", "ffconcat version 1.0\nfile part.ts\n"),
                   "not a video");
}

TEST_F(EncodeCommand, WorksThroughPipes) {
  for (const std::string format : {"mkv", "mp4"}) {
    ASSERT_EQ(
        in_shell(R"(cat "$1" | "$0" encode - -o - --format )" + format + R"( | cat > "$2")").status,
        0);
    EXPECT_EQ(frame_times(output_).size(), 10U);
    const std::string sound = "-select_streams a -show_entries packet=size";
    EXPECT_EQ(probe(output_, sound), probe(source_, sound));
  }
}

TEST_F(EncodeCommand, MirrorsAFolderAndTellsTheTruth) {
  fs::create_directories(scratch_ / "films/old");
  for (const char* name : {"films/a.mkv", "films/old/b.MKV", "films/old/b.avi"})
    fs::copy_file(source_, scratch_ / name);
  scratch_.write("films/bad.mp4", "hello");
  const auto statuses = [&](int exit_status) {
    const Outcome outcome = run_encode(scratch_ / "films", scratch_ / "films/small", "--json");
    EXPECT_EQ(outcome.status, exit_status);
    std::vector<std::string> found;
    const auto result = nlohmann::json::parse(outcome.out);
    for (const auto& file : result["files"]) found.push_back(file["status"]);
    return found;
  };
  EXPECT_THAT(statuses(1), ElementsAre("encoded", "failed", "encoded", "encoded"));
  for (const char* name : {"a.mkv", "old/b.MKV.mkv", "old/b.avi.mp4"}) {
    EXPECT_TRUE(fs::exists(scratch_ / "films/small/" + name)) << name;
  }
  fs::remove(scratch_ / "films/bad.mp4");
  EXPECT_THAT(statuses(0), ElementsAre("skipped", "skipped", "skipped"));
  scratch_.ffmpeg("films/a.mkv", test_card("64x64"));
  const std::string cut_off = scratch_ / "films/small/old/b.MKV.mkv";
  fs::resize_file(cut_off, fs::file_size(cut_off) - 2000);
  EXPECT_THAT(statuses(1), ElementsAre("failed", "failed", "skipped"));
}

}  // namespace
}  // namespace fovea::test
