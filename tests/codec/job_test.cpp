#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <csignal>
#include <thread>

#include "codec/job/first_pass.h"
#include "codec/job/job.h"
#include "codec/job/piece_file.h"
#include "codec/job/work_folder.h"
#include "fovea/encode.h"
#include "tests/support/video.h"

namespace fovea::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void write_sample_piece(const std::string& path) {
  PieceWriter file(path, "id");
  file.start({"head", 2});
  file.write({"I", 0, 10, true, true});
  file.write({"P", 20, 10, false, false});
  file.write({"B", 10, 10, false, true});
  file.finish({"note"});
}

RC_GTEST_PROP(PieceFile, AnyDamageLeavesAStreamThatMayEndThere, (bool cut)) {
  const Scratch scratch;
  static const std::string whole =
      (write_sample_piece(scratch / "piece"), read_file(scratch / "piece"));
  const auto place = *rc::gen::inRange<std::size_t>(12, whole.size());
  std::string bytes = whole;
  bytes[place] = static_cast<char>(~bytes[place]);
  const PieceState state =
      read_piece(scratch.write("piece", cut ? whole.substr(0, place) : bytes), "id");
  RC_ASSERT(!state.whole);
  RC_ASSERT(state.frames != 2);
  RC_ASSERT(state.end_pts == 10 * state.frames);
  RC_ASSERT(state.file_size <= static_cast<std::int64_t>(place));
}

TEST(PieceFile, VersionOneStaysReadable) {
  const PieceState state = read_piece(FOVEA_TEST_FILES "/version-1.piece", "id");
  EXPECT_TRUE(state.whole);
  EXPECT_EQ(state.frames, 3);
  EXPECT_EQ(state.end_pts, 30);
  EXPECT_THAT(state.notes, ElementsAre("note"));
  EXPECT_EQ(read_piece(FOVEA_TEST_FILES "/version-1.piece", "another").frames, 0);
}

TEST(WorkFolder, WaitsForAHolderThatIsEnding) {
  const Scratch scratch;
  auto holder = std::make_unique<WorkFolder>(scratch / "out.mp4");
  holder->keep(true);
  const std::jthread ending([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    holder.reset();
  });
  EXPECT_EQ(error_of([&] { const WorkFolder next(scratch / "out.mp4"); }), "");
}

TEST(Plan, VersionOneStaysReadable) {
  const Job job =
      parse_job(R"({"format": "fovea plan", "version": 1, "input": "/a.mkv", "identity": "id",
    "settings": {"crf": 24.0, "predictor": {"name": "center"}}, "video_bytes": 0, "may_jump": true,
    "pieces": [{"start": 0, "frames": 9, "seconds": 2.5}, {"start": 2.5, "frames": 3, "seconds": 1}]})");
  EXPECT_EQ(job.settings.crf, 24);
  EXPECT_EQ(job.settings.predictor.name, "center");
  EXPECT_EQ(job.settings.preset, "medium");
  EXPECT_EQ(piece_identity(job, 0), "id\n0.000000 to 2.500000");

  const Scratch scratch;
  EXPECT_THAT(identify(scratch.write("a.mkv", "abc"), job.settings),
              testing::StartsWith(R"({"crf":24.0,"predictor":{"name":"center"}})"
                                  "\nfovea source 3-9d6e8045 "));
}

TEST(Plan, CarriesEverySetting) {
  // The structured bindings stop compiling when a setting is added, which must then be stored too.
  const auto fields = [](const EncodeSettings& settings) {
    const auto& [predictor, strength, crf, bitrate, size, two_pass, maxrate, bufsize, preset, tune,
                 x265_params, pixel_format, container, threads, salvage, overwrite] = settings;
    const auto& [name, model, gaze, alignment, map, distance] = predictor;
    const auto& [rectangle, screen, start_ms] = alignment;
    return std::tuple(strength, crf, bitrate, size, two_pass, maxrate, bufsize, preset, tune,
                      x265_params, pixel_format, container, salvage, name, model, gaze, map,
                      distance, rectangle, screen, start_ms);
  };
  const EncodeSettings settings{{"a", "b", {"c"}, {"d", "e", {1}}, "f", 2},
                                0.5,
                                3,
                                4,
                                5,
                                true,
                                6,
                                7,
                                "g",
                                "h",
                                "i",
                                "j",
                                "k",
                                0,
                                true};
  EXPECT_TRUE(fields(parse_job(serialize_job({"in", settings})).settings) == fields(settings));
}

/// 24 seconds with a cut at 9.2, sound, and a frame rate that varies.
class LongJob : public testing::Test {
 protected:
  void interrupt_at(double fraction) {
    const auto stop = [&](const Progress& progress) {
      if (progress.fraction > fraction) throw Interrupted();
    };
    EXPECT_THROW(encode(source_, output_, settings_, stop), Interrupted);
  }

  void expect_whole_output() const {
    EXPECT_THAT(frame_times(output_),
                testing::Pointwise(testing::DoubleNear(1e-4), frame_times(source_)));
    EXPECT_GT(psnr_of(shown_frames(output_), shown_frames(source_)), 27);
    const std::string packets = "-select_streams a -show_entries packet=pts_time,size";
    EXPECT_EQ(probe(output_, packets), probe(source_, packets));
  }

  Scratch scratch_;
  std::string source_ =
      scratch_.ffmpeg("in.mp4", "-f lavfi -i testsrc2=s=96x64:r=5:d=24 " + tone(24) +
                                    "-vf negate=enable=gte(t\\,9.1),select=mod(n+1\\,7) -fps_mode "
                                    "vfr -g 12 -c:a mp2 -b:a 32k");
  std::string output_ = scratch_ / "out.mp4";
  std::string plan_ = scratch_ / "it's a plan";
  EncodeSettings settings_{.predictor = {.name = "center"}, .crf = 16, .preset = "ultrafast"};
};

TEST_F(LongJob, GoesOnAfterAnInterruptionThatToreTheFile) {
  interrupt_at(0.8);
  EXPECT_THAT(scratch_.names(), ElementsAre(".out.mp4.fovea", "in.mp4"));
  const std::filesystem::path piece = WorkFolder::path_for(output_) / "piece";
  std::filesystem::resize_file(piece, std::filesystem::file_size(piece) - 5);
  EXPECT_GT(encode(source_, output_, settings_).resumed_frames, 50);
  expect_whole_output();
  EXPECT_THAT(scratch_.names(), ElementsAre("in.mp4", "out.mp4"));
}

TEST_F(LongJob, GoesOnAfterSigkill) {
  const Arguments command = {"encode", source_, "-o", output_, "--crf=16", "--preset=veryslow"};
  const Outcome killed = run_fovea(command, [&](int process) {
    const auto piece = WorkFolder::path_for(output_) / "piece";
    for (std::error_code missing; !std::filesystem::exists(output_); std::this_thread::yield()) {
      if (std::filesystem::file_size(piece, missing) > 8000 && !missing) break;
    }
    kill(process, SIGKILL);
  });
  ASSERT_EQ(killed.status, 128 + SIGKILL);
  EXPECT_THAT(run_fovea(command).out, HasSubstr("resumed at frame"));
  expect_whole_output();
}

TEST_F(LongJob, KeepsItsQualityWhereOnePassTowardsABitrateGoesOn) {
  settings_.crf.reset();
  settings_.bitrate = 200'000;
  const std::string unbroken = scratch_ / "unbroken.mp4";
  encode(source_, unbroken, settings_);
  interrupt_at(0.8);
  const std::int64_t kept = encode(source_, output_, settings_).resumed_frames;
  ASSERT_GT(kept, 50);
  expect_whole_output();

  const auto after_the_break = [&](const std::string& video) {
    return shown_frames(video, fmt::format("trim=start_frame={}:end_frame={}", kept, kept + 5));
  };
  const std::vector<cv::Mat3b> original = after_the_break(source_);
  EXPECT_GT(psnr_of(after_the_break(output_), original),
            psnr_of(after_the_break(unbroken), original) - 1);
}

TEST_F(LongJob, StartsAgainIfTheSettingsOrTheInputChanged) {
  interrupt_at(0.8);
  settings_.crf = 17;
  EXPECT_EQ(encode(source_, output_, settings_).resumed_frames, 0);
  settings_.overwrite = true;
  interrupt_at(0.8);
  std::filesystem::last_write_time(source_, {});
  EXPECT_EQ(encode(source_, output_, settings_).resumed_frames, 0);
}

/// Two passes over the 103 frames.
class SizedJob : public LongJob {
 protected:
  static constexpr int kSize = 330'000;  // x265's whole kbit/s are coarse steps for much less.

  SizedJob() {
    settings_.crf.reset();
    settings_.size = kSize;
  }

  /// The share of the job that the next run finds done.
  double finish() {
    double found = 0;
    testing::internal::CaptureStderr();
    const EncodeResult result = encode(source_, output_, settings_, [&](const Progress& progress) {
      if (progress.frames == 1) found = progress.fraction;
    });
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << "x265 found fault with the statistics";
    EXPECT_NEAR(result.output_bytes, kSize, 0.03 * kSize);
    expect_whole_output();
    EXPECT_THAT(scratch_.names(), ElementsAre("in.mp4", "out.mp4"));
    return found;
  }

  std::filesystem::path work_ = WorkFolder::path_for(output_);
};

TEST_F(SizedJob, GoesOnInEitherPass) {
  settings_.overwrite = true;
  for (const char* parameters : {"", "cutree=0", "qg-size=8:min-cu-size=8:keyint=12"}) {
    settings_.x265_params = parameters;
    interrupt_at(0.3);
    interrupt_at(0.45);
    interrupt_at(0.7);
    EXPECT_GT(finish(), 0.55) << parameters;
  }
}

TEST_F(SizedJob, RedoesOnlyWhatIsTornOffTheStatistics) {
  settings_.overwrite = true;
  for (const char* name : {"statistics-0001", "statistics-0001.cutree", "statistics-0001.times"}) {
    interrupt_at(0.45);
    std::filesystem::resize_file(work_ / name, std::filesystem::file_size(work_ / name) * 2 / 3);
    EXPECT_THAT(finish(), testing::AllOf(testing::Gt(0.05), testing::Lt(0.35))) << name;
  }
}

TEST_F(SizedJob, DropsFramesThatLeaveNoRoomForTheRest) {
  settings_.overwrite = true;
  // One false frame passes the size by itself; the other leaves less than that QP limit needs.
  for (const auto& [share, parameters] : {std::pair(1.0, ""), std::pair(0.25, "qpmax=20")}) {
    settings_.x265_params = parameters;
    interrupt_at(0.75);
    {
      const Job job{.input = source_, .identity = identify(source_, settings_)};
      PieceWriter piece(work_ / "piece", piece_identity(job, 0));
      piece.go_on_from(piece.state_within(kSize / 20));
      ASSERT_GT(piece.state().frames, 0);
      piece.write(
          {std::string(std::lround(share * kSize), 'x'), piece.state().end_pts, 1, false, true});
    }
    EXPECT_NEAR(encode(source_, output_, settings_).output_bytes, kSize, 0.03 * kSize);
    expect_whole_output();
  }
}

TEST_F(SizedJob, DoesNotTakeAMissOutOfACheapEnding) {
  constexpr int kMovingFrames = 40;
  source_ = scratch_.ffmpeg(
      "still-end.mp4", "-f lavfi -i testsrc2=s=256x144:r=10:d=4 -vf tpad=stop=80:stop_mode=clone");
  settings_.size = 200'000;
  interrupt_at(0.99);
  const EncodeResult result = encode(source_, output_, settings_);
  EXPECT_THAT(result.resumed_frames, testing::AllOf(testing::Gt(10), testing::Lt(kMovingFrames)));
  EXPECT_NEAR(result.output_bytes, settings_.size, 0.03 * settings_.size);
}

TEST_F(SizedJob, KeepsItsFramesIfTheSizeCannotBeFilled) {
  settings_.x265_params = "qpmin=25";
  interrupt_at(0.9);
  const EncodeResult result = encode(source_, output_, settings_);
  EXPECT_GT(result.resumed_frames, 40);
  EXPECT_LT(result.output_bytes, 0.9 * kSize);
  expect_whole_output();
}

// As in the work folders of release 0.1.0.
TEST_F(SizedJob, KeepsItsFramesIfTheStatisticsAreGone) {
  interrupt_at(0.9);
  FirstPass::remove(work_ / "statistics");
  const EncodeResult result = encode(source_, output_, settings_);
  EXPECT_GT(result.resumed_frames, 40);
  EXPECT_NEAR(result.output_bytes, kSize, 0.03 * kSize);
  expect_whole_output();
}

TEST_F(LongJob, ASecondRunOnTheSameOutputIsRefused) {
  std::string second;
  encode(source_, output_, settings_, [&](const Progress& progress) {
    if (progress.frames == 60 && second.empty()) second = run_encode(source_, output_).err;
  });
  EXPECT_THAT(second, HasSubstr("another fovea is writing"));
  expect_whole_output();
}

TEST_F(LongJob, IsSplitAtACutAndJoinedWhole) {
  ASSERT_EQ(run_fovea({"split", source_, "-o", plan_, "--piece-length=8.4", "--crf=16",
                       "--preset=ultrafast"})
                .status,
            0);
  const Job job = parse_job(read_file(plan_ + "/plan.json"));
  ASSERT_EQ(job.pieces.size(), 3U);
  EXPECT_NEAR(job.pieces[1].span.start, 9.2, 0.001);

  ASSERT_EQ(run({"sh", "-e", plan_ + "/jobs.txt"}).status, 0);
  std::filesystem::resize_file(plan_ + "/piece-0002", 9000);
  EXPECT_THAT(run_fovea({"join", plan_, "-o", output_}).err,
              HasSubstr("run their jobs again: 2\n"));
  ASSERT_EQ(run_fovea({"piece", plan_, "2"}).status, 0);
  ASSERT_EQ(run_fovea({"join", plan_, "-o", output_}).status, 0);
  expect_whole_output();
  EXPECT_THAT(scratch_.names(), ElementsAre("in.mp4", "out.mp4"));
}

TEST_F(LongJob, PiecesMeetABitrate) {
  ASSERT_EQ(run_fovea({"split", source_, "-o", plan_, "--piece-length=8.4", "--bitrate=20k",
                       "--preset=ultrafast", "--predictor=center"})
                .status,
            0);
  ASSERT_EQ(run({"sh", "-e", plan_ + "/jobs.txt"}).status, 0);
  ASSERT_EQ(run_fovea({"join", plan_, "-o", output_}).status, 0);
  EXPECT_NEAR(std::stod(video_stream(output_)["bit_rate"].get<std::string>()), 20e3, 600);
}

TEST_F(LongJob, PiecesKeepWithinTheDecodersBuffer) {
  constexpr double kRate = 25e3;
  constexpr double kBuffer = 50e3;
  const std::string source = scratch_.ffmpeg("even.mp4", "-f lavfi -i testsrc2=s=96x64:r=5:d=24");
  ASSERT_EQ(run_fovea({"split", source, "-o", plan_, "--piece-length=4", "--crf=10",
                       "--maxrate=25k", "--bufsize=50k", "--preset=ultrafast", "--strength=0"})
                .status,
            0);
  ASSERT_EQ(run({"sh", "-e", plan_ + "/jobs.txt"}).status, 0);
  ASSERT_EQ(run_fovea({"join", plan_, "-o", output_}).status, 0);

  double level = kBuffer;
  const nlohmann::json packets = probe(output_, "-show_entries packet=size")["packets"];
  ASSERT_EQ(packets.size(), 120U);
  for (const nlohmann::json& packet : packets) {
    level -= 8 * std::stod(packet["size"].get<std::string>());
    ASSERT_GE(level, 0);
    level = std::min(level + kRate / 5, kBuffer);
  }
}

TEST_F(LongJob, APlanNoticesAChangedInput) {
  ASSERT_EQ(run_fovea({"split", source_, "-o", plan_}).status, 0);
  std::filesystem::last_write_time(source_, {});
  EXPECT_THAT(run_fovea({"piece", plan_, "1"}).err, HasSubstr("changed since the plan"));
}

}  // namespace
}  // namespace fovea::test
