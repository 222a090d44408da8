#include "predictor/gaze/recording.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <zlib.h>

#include <memory>
#include <set>

#include "fovea/error.h"
#include "tests/support/support.h"

namespace fovea {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Four seconds.
constexpr VideoFormat kWatchedVideo{
    .width = 2000, .height = 1000, .aspect = 2, .fps = 25, .duration = 4, .frames = 100};

class Recording : public testing::Test {
 protected:
  GazeRecording read(const std::string& text, const GazeAlignment& alignment = {}) {
    return open({scratch.write("gaze.txt", text)}, alignment);
  }

  static GazeRecording open(const std::vector<std::filesystem::path>& files,
                            const GazeAlignment& alignment = {}) {
    return {files, alignment, kWatchedVideo};
  }

  std::string error(const std::string& text, const GazeAlignment& alignment = {}) {
    return test::error_of([&] { read(text, alignment); });
  }

  /// Every point as "frame:viewer@x,y", in the video's pixels.
  static std::string points(const GazeRecording& recording) {
    std::string text;
    for (int frame = 0; frame < kWatchedVideo.frames; ++frame) {
      for (const GazePoint& point : recording.at({frame, frame / 25.0, 1 / 25.0})) {
        text += fmt::format("{}{}:{}@{:.5g},{:.5g}", text.empty() ? "" : " ", frame, point.viewer,
                            point.x * 2000, point.y * 1000);
      }
    }
    return text;
  }

  std::string write_gzip(const std::string& name, const std::string& text) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen((scratch / name).c_str(), "wb1"),
                                                          gzclose);
    gzwrite(file.get(), text.data(), text.size());
    return scratch / name;
  }

  test::Scratch scratch;
};

TEST_F(Recording, ReadsTheSameTableHoweverItWasSaved) {
  for (const char* text : {
           "viewer,frame,x,y\n2,0,10.5,20\n1,1,30,40.25\n",
           "\xEF\xBB\xBFViewer;Frame;X;Y\r\n2;0;10,5;20\r\n\r\n1;1;30;40,25\r\n;;;\r\n",
           "Gaze, second session\r\rviewer\tframe\tx\ty\r2\t0\t10.5\t20\r1\t1\t30\t40.25",
           ("\"y\", \"x\", \"note\", \"frame\", \"viewer\"\n"
            "\"20\", \"10,5\", \"a,\n\"\"b\"\"\", 0, 2\n\"40,25\",30,,1,1\n"),
           "viewer frame x y\n2  0  1.05e1  20\n1 1 +30 40.25\n",
           "viewer,frame,x,y\n2,0,10.5,20\nviewer,frame,x,y\n1,1,30,40.25\n",
           "Viewer,Time (ms),x,y\n2,0,10.5,20\n1,40,30,40.25\n",
           "viewer,time_s,x,y\n1.0,0.04,30,40.25\n2,0,10.5,20\n",
       }) {
    EXPECT_EQ(points(read(text)), "0:2@10.5,20 1:1@30,40.25") << text;
  }
}

TEST_F(Recording, NamesTheCauseOfWhatItCannotRead) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "gaze.txt: the file is empty"},
      {"frame,x,y\n", "no gaze samples"},
      {"a,b\n1,2\n", "no header with the columns x, y"},
      {"x,y\n1,2\n", "no column frame"},
      {"time,x,y\n0,5,5\n", "call it time_ms or time_s"},
      {"frame,x,x,y\n0,5,5,5\n", "two columns are called 'x'"},
      {"frame,x,y\n0,5,5\n1,five,5\n", "line 3: 'five' is not a number"},
      {"frame,x,y\n0.5,5,5\n", "not whole"},
      {"frame,x,y\n0,5,5,6,5\n", "decimal commas"},
      {"frame,x,y\n0,\"5,5\n", "line 2: a quote is opened"},
      {"time_ms;x;y\n0;5;5\n1,040;5;5\n", "'1,040' on line 3 may mark decimals or thousands"},
      {"time_ms;x;y\n0;5,5;5\n1.040;5;5\n", "use one decimal mark"},
      {"viewer,frame,x,y\n1,0,5,5\nTotal,0,5,5\n", "totals"},
      {"frame,x,y\n0,,\n1,NaN,n/a\n", "all 2 of its samples are lost"},
      {"frame,x,y\n0,0.5,0.25\n", "look like shares of the picture"},
      {"frame,x,y\n0,2500,5\n1,2600,5\n2,5,5\n", "--gaze-rect"},
      {"frame,x,y\n0,5,5\n500,5,5\n501,5,5\n", "2 of 3 samples miss the clip"},
      {"time_ms,x,y\n90000,5,5\n90040,5,5\n", "--gaze-start"},
      {"time_ms,x,y\n0,5,5\n0.04,5,5\n0.08,5,5\n", "are the times in seconds?"},
      {"start_ms,end_ms,x,y\n100,50,5,5\n", "ends before it starts"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(error(text), HasSubstr(cause)) << text;
  EXPECT_THAT(error(std::string("x\0,\0y\0", 6)), HasSubstr("not UTF-8"));
  EXPECT_THAT(test::error_of([&] { open({scratch / "absent.csv"}); }), HasSubstr("No such file"));
  EXPECT_THAT(test::error_of([&] { open({scratch.path()}); }), HasSubstr("directory"));
}

TEST_F(Recording, CountsWhatItDrops) {
  const GazeRecording recording = read("frame,x,y\n-1,5,5\n0,5,5\n1,,\n2,-3,5\n3,6,6\n1e18,5,5\n");
  EXPECT_EQ(points(recording), "0:0@5,5 3:0@6,6");
  EXPECT_THAT(recording.summary(),
              HasSubstr("2 samples used, 1 lost, 1 off the picture, 2 outside the clip"));
}

TEST_F(Recording, TakesRepeatedFramesWithoutAViewerAsSeveralViewers) {
  EXPECT_EQ(points(read("frame,x,y\n0,5,5\n1,7,7\n0,900,900\n")), "0:0@5,5 0:1@900,900 1:0@7,7");
}

TEST_F(Recording, GivesEachFileItsOwnViewersAndStart) {
  const std::vector<std::filesystem::path> files = {
      scratch.write("a.csv", "viewer,time_ms,x,y\n1,5000,110,220\n"),
      scratch.write("b.csv", "viewer,time_ms,x,y\n1,7040,600,450\n")};
  const GazeRecording recording =
      open(files, {.rectangle = "1000x500+100+200", .start_ms = {5000, 7000}});
  EXPECT_THAT(recording.viewers(), ElementsAre(0, 1));
  EXPECT_EQ(points(recording), "0:1@20,40 1:0@1000,500");
  EXPECT_THROW(open(files, {.start_ms = {1, 2, 3}}), UsageError);
  for (const char* rectangle : {"1000", "0x500+0+0", "1000x500+1", "1000x500+1+1x"}) {
    EXPECT_THROW(open(files, {.rectangle = rectangle}), UsageError) << rectangle;
  }
}

TEST_F(Recording, FindsTheClipInALongSessionOnlyWhenTold) {
  std::string text = "Recording timestamp [ms]\tGaze point X\tGaze point Y\n";
  for (int time = 0; time < 20000; time += 20) text += fmt::format("{}\t{}\t5\n", time, time / 20);
  EXPECT_THAT(error(text), HasSubstr("--gaze-start"));
  EXPECT_THAT(points(read(text, {.start_ms = {10005}})),
              testing::StartsWith("0:0@501,5 1:0@503,5"));
}

TEST_F(Recording, HoldsFixationsForTheirDuration) {
  for (const char* text : {"start_ms,duration_ms,x,y\n40,80,5,5\n200,40,9,9\n",
                           "start,duration,x,y\n40,80,5,5\n200,40,9,9\n",
                           "onset,duration,x,y\n0.04,0.08,5,5\n0.2,0.04,9,9\n",
                           "start_s,end_s,x,y\n0.04,0.12,5,5\n0.2,0.24,9,9\n"}) {
    EXPECT_EQ(points(read(text)), "1:0@5,5 2:0@5,5 5:0@9,9") << text;
  }
}

TEST_F(Recording, ReadsTobii) {
  const std::string text =
      "Recording timestamp\tSensor\tParticipant name\tEvent\tGaze point X\tGaze point Y\t"
      "Recording resolution width\tRecording resolution height\r\n"
      "0\t\tAda\tRecordingStart\t\t\t1000\t500\r\n"
      "959000\tEye Tracker\tAda\t\t1\t1\t1000\t500\r\n"
      "979000\tEye Tracker\tAda\t\t1\t1\t1000\t500\r\n"
      "1000000\t\tAda\tVideoStimulusStart\t\t\t1000\t500\r\n"
      "1010000\tEye Tracker\tAda\t\t100,5\t200\t1000\t500\r\n"
      "1020000\tMouse\tAda\t\t\t\t1000\t500\r\n"
      "1050000\tEye Tracker\tAda\t\t\t\t1000\t500\r\n"
      "7000\tEye Tracker\tBo\t\t300\t400\t1000\t500\r\n";
  const GazeRecording recording = read(text);
  EXPECT_EQ(points(recording), "0:0@201,400 0:1@600,800");
  EXPECT_THAT(recording.summary(), HasSubstr("2 viewers, 2 samples used, 1 lost"));
}

TEST_F(Recording, ReadsEyeLink) {
  const std::string head =
      "** CONVERTED FROM a.edf\nMSG\t10 !CAL Corner correction:\n  227.35 -1.5 153.4\n"
      "MSG\t90 GAZE_COORDS 0.00 0.00 999.00 499.00\nSTART\t100 \tLEFT\tRIGHT\tSAMPLES\tEVENTS\n";
  const std::string fixations =
      "EFIX L   100\t179\t80\t 50.0\t 60.0\t 284\nEFIX R   100\t179\t80\t 52.0\t 60.0\t 284\n";
  const GazeRecording recording = read(head +
                                       "100\t 10.0\t 20.0\t 288.0\t 30.0\t 40.0\t 305.0\t.....\n"
                                       "140\t   .\t   .\t 0.0\t 30.0\t 40.0\t 305.0\t.C...\n"
                                       "180\t   .\t   .\t 0.0\t   .\t   .\t 0.0\t.C.C.\n" +
                                       fixations + "END\t200\n");
  EXPECT_EQ(points(recording), "0:0@40,60 1:0@60,80");
  EXPECT_THAT(recording.summary(), HasSubstr("1 lost"));
  EXPECT_THAT(recording.summary(), HasSubstr("filled the 1000x500 screen"));
  EXPECT_EQ(points(read(head + fixations)), "0:0@100,120 1:0@100,120");
  EXPECT_THAT(error(head + "SAMPLES\tHREF\tLEFT\n"), HasSubstr("not screen positions"));
}

TEST_F(Recording, ReadsSmi) {
  EXPECT_EQ(
      points(read("## [Calibration]\n## Calibration Area:\t1000\t500\n"
                  "Time\tType\tTrial\tL POR X [px]\tL POR Y [px]\tR POR X [px]\tR POR Y [px]\n"
                  "7000000\tMSG\t1\t# Message: film.avi\n"
                  "7000000\tSMP\t1\t0.00\t0.00\t0.00\t0.00\n"
                  "7040000\tSMP\t1\t10.00\t20.00\t30.00\t40.00\n"
                  "7080000\tSMP\t1\t0.00\t0.00\t30.00\t40.00\n")),
      "1:0@40,60 2:0@60,80");
}

TEST_F(Recording, ReadsGazepoint) {
  const std::string text =
      "MEDIA_ID,TIME(2020/01/01 10:00:00.000),TIMETICK(f=10000000),BPOGX,BPOGY,BPOGV,\n"
      "0,5.00000,1,0.50000,0.25000,1,\n0,5.04000,2,0.50000,0.25000,0,\n";
  EXPECT_EQ(points(read(text)), "0:0@1000,250");
  EXPECT_EQ(points(read(text, {.rectangle = "400x200+400+200", .screen = "1000x1000"})),
            "0:0@500,250");
  EXPECT_THAT(error(text, {.rectangle = "400x200+400+200"}), HasSubstr("--gaze-screen"));
  EXPECT_THAT(error(text + "1,0.00000,3,0.5,0.5,1,\n"), HasSubstr("the clock starts again"));
}

TEST_F(Recording, ReadsPupilByFrameOrByTime) {
  const std::string text =
      "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y\n"
      "50.0,7,0.99,0.25,0.75\n50.04,8,0.2,0.25,0.75\n";
  EXPECT_EQ(points(read(text)), "7:0@500,250");
  EXPECT_EQ(points(read(text, {.start_ms = {49920}})), "2:0@500,250");
}

TEST_F(Recording, ReadsBidsByItsSidecars) {
  const std::string table = write_gzip("sub-1_recording-eye1_physio.tsv.gz",
                                       "\xEF\xBB\xBF"
                                       "20\t10\t3\nn/a\tn/a\t0\n");
  EXPECT_THAT(test::error_of([&] { open({table}); }), HasSubstr("physio.json"));
  scratch.write("sub-1_recording-eye1_physio.json", R"({"Columns": 3})");
  EXPECT_THAT(test::error_of([&] { open({table}); }), HasSubstr("does not follow BIDS"));
  scratch.write(
      "sub-1_recording-eye1_physio.json",
      R"({"SamplingFrequency": 25, "StartTime": 0.08, "Columns": ["y_coordinate", "x_coordinate", "pupil_size"]})");
  scratch.write(
      "sub-1_events.json",
      R"({"StimulusPresentation": {"ScreenResolution": [1000, 500], "ScreenOrigin": ["bottom", "left"]}})");
  EXPECT_EQ(points(open({table})), "2:0@20,960");
}

TEST_F(Recording, RefusesFilesBeyondItsLimits) {
  EXPECT_THAT(error(std::string(2 << 20, 'x')), HasSubstr("longer than 1 MiB"));
  std::string crowd = "viewer,frame,x,y\n";
  for (int viewer = 0; viewer <= 10'000; ++viewer) crowd += fmt::format("{},0,5,5\n", viewer);
  EXPECT_THAT(error(crowd), HasSubstr("limit of 10000 viewers"));
  const std::string whole = test::read_file(write_gzip("whole.gz", crowd));
  EXPECT_THAT(error(whole.substr(0, whole.size() / 2)), HasSubstr("cut short"));
}

TEST_F(Recording, TimesRoundedToMillisecondsFindTheirFrames) {
  EXPECT_TRUE(rc::check([&] {
    const double fps = *rc::gen::element(24000 / 1001.0, 30000 / 1001.0, 50.0, 60.0);
    // Most frames have a row, so that the usual step is one frame.
    const auto lost =
        *rc::gen::resize(10, rc::gen::container<std::set<int>>(rc::gen::inRange(0, 90)));
    std::string text = "time_ms,x,y\n";
    for (int frame = 0; frame < 90; ++frame) {
      if (!lost.contains(frame)) text += fmt::format("{:.0f},{}.5,5\n", 1000 * frame / fps, frame);
    }
    const GazeRecording recording = read(text);
    for (int frame = 0; frame < 90; ++frame) {
      const FrameGaze gaze = recording.at({frame, frame / fps, 1 / fps});
      RC_ASSERT(gaze.empty() == lost.contains(frame));
      if (!gaze.empty()) RC_ASSERT(static_cast<int>(gaze[0].x * 2000) == frame);
    }
  }));
}

TEST_F(Recording, ReadsRealExports) {
  const auto folder = test::outside_data("gaze-exports");
  if (!folder) GTEST_SKIP() << "FOVEA_DATA has no gaze-exports";
  const std::pair<const char*, const char*> cases[] = {
      {"tobii_prolab.tsv", "298 samples used"},
      {"eyelink_binocular.asc", "133 samples used, 18 lost"},
      {"smi_begaze_synthetic.txt", "15 samples used"},
      {"gazepoint_all_gaze.csv", "288 samples used, 0 lost, 11 off"},
      {"pupil_core_gaze_positions.csv", "Pupil Core"},
      {"bids_recording-eye1_physio.tsv.gz", "800x600 screen"}};
  for (const auto& [name, expected] : cases) {
    const std::filesystem::path file = *folder / name;
    const GazeRecording recording({&file, 1}, {}, {.width = 1920, .height = 1080, .frames = 500});
    EXPECT_THAT(recording.summary(), HasSubstr(expected));
  }
}

}  // namespace
}  // namespace fovea
