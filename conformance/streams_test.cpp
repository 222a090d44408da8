// All that a file holds beside its video comes through, judged by ffprobe.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "codec/video_files.h"
#include "tests/support/video.h"

namespace fovea::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> codecs_and_languages(const std::string& path, const std::string& type) {
  std::vector<std::string> found;
  for (nlohmann::json& stream : streams_of_type(path, type)) {
    found.push_back(fmt::format("{} {}", stream.value("codec_name", ""),
                                stream.value("/tags/language"_json_pointer, "und")));
  }
  return found;
}

std::string extracted(const std::string& path, const std::string& stream,
                      const std::string& format) {
  return run({"ffmpeg", "-v", "error", "-i", path, "-map", stream, "-f", format, "-"}).out;
}

class Streams : public testing::Test {
 protected:
  std::string film() {
    const std::string text =
        scratch_.write("text.srt", "1\n00:00:00,100 --> 00:00:00,300\nHej då\n\n");
    const std::string chapters =
        scratch_.write("chapters.txt",
                       ";FFMETADATA1\ntitle=Film\ncreation_time=2001-02-03T04:05:06.000000Z\n"
                       "[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=2\ntitle=One\n[CHAPTER]\nTIMEBASE=1/"
                       "10\nSTART=2\nEND=4\ntitle=Two\n");
    return scratch_.ffmpeg(
        "film.mkv",
        fmt::format("{}{}-i {} -i {} -map 0 -map 1 -map 1 -map 1 -map 2 -map 2 -map_metadata 3 "
                    "-c:a:0 ac3 -c:a:1 pcm_s24le -c:a:2 libvorbis -ac:a:1 6 -c:s:0 srt -c:s:1 ass "
                    "-metadata:s:a:0 language=eng -metadata:s:a:1 language=swe -metadata:s:s:1 "
                    "language=swe "
                    "-attach {} -metadata:s:t:0 mimetype=font/ttf -attach {} -metadata:s:t:1 "
                    "mimetype=image/png",
                    test_card(), tone(), text, chapters, scratch_.write("font.ttf", "glyphs"),
                    scratch_.ffmpeg("cover.png", test_card("32x32", 0.04))));
  }

  static void expect_film_labels(const std::string& path) {
    nlohmann::json file = probe(path);
    EXPECT_EQ(file["format"]["tags"]["title"], "Film");
    EXPECT_EQ(file["format"]["tags"]["creation_time"], "2001-02-03T04:05:06.000000Z");
    ASSERT_EQ(file["chapters"].size(), 2U);
    EXPECT_EQ(file["chapters"][1]["tags"]["title"], "Two");
    EXPECT_EQ(streams_of_type(path, "video").at(1)["disposition"]["attached_pic"], 1);
    EXPECT_THAT(extracted(path, "0:s:0", "srt"), HasSubstr("Hej då"));
  }

  Scratch scratch_;
};

TEST_F(Streams, WithNoOutputNamedAllAreKeptAsTheyAre) {
  const std::string input = film();
  ASSERT_EQ(run_encode(input, "").status, 0);
  const std::string output = scratch_ / "film.fovea.mkv";
  for (const char* type : {"audio", "subtitle", "attachment"}) {
    EXPECT_EQ(codecs_and_languages(output, type), codecs_and_languages(input, type));
  }
  expect_film_labels(output);
}

TEST_F(Streams, ForMp4TheyAreConvertedAndLosslessSoundStaysSo) {
  const std::string input = film();
  const std::string output = scratch_ / "out.mp4";
  EXPECT_THAT(run_encode(input, output).err, HasSubstr("left out: attachment stream 6 (font.ttf)"));
  EXPECT_THAT(codecs_and_languages(output, "audio"), ElementsAre("ac3 eng", "alac swe", "aac und"));
  EXPECT_THAT(codecs_and_languages(output, "subtitle"),
              ElementsAre("mov_text und", "mov_text swe"));
  EXPECT_TRUE(extracted(output, "0:a:1", "s24le") == extracted(input, "0:a:1", "s24le"));
  expect_film_labels(output);
  expect_film_labels(encoded(output, scratch_ / "back.mkv"));

  EXPECT_EQ(video_stream(output)["codec_tag_string"], "hvc1");
  EXPECT_LT(read_file(output).find("moov"), read_file(output).find("mdat"));
}

TEST_F(Streams, SoundThatBeginsLateIsFoundByEncodeAndJoinAlike) {
  for (const std::string name : {"in.ts", "in.vob"}) {
    const std::string input =
        scratch_.ffmpeg(name, test_card("64x64", 16) + "-itsoffset 14 " + tone(1) +
                                  "-c:a ac3 -max_interleave_delta 1000");
    const std::string plan = scratch_ / "plan";
    const std::string joined = input + ".joined.mkv";
    run_fovea({"split", input, "-o", plan, "--preset=ultrafast", "--strength=0"});
    run_fovea({"piece", plan, "1"});
    run_fovea({"join", plan, "-o", joined});
    for (const std::string& output : {joined, encoded(input, input + ".mp4", "--strength 0")}) {
      EXPECT_EQ(probe(output, "-select_streams a -show_entries packet=size")["packets"].size(), 32U)
          << output;
    }
  }
}

TEST_F(Streams, SoundThatChangesItsChannelsGetsTheMost) {
  const auto part = [&](const std::string& channels) {
    return read_file(scratch_.ffmpeg("part.ts", test_card() + tone() + "-c:a aac -ac " + channels));
  };
  const std::string output =
      encoded(scratch_.write("in.ts", part("2") + part("6")), scratch_ / "out.mp4");
  EXPECT_EQ(streams_of_type(output, "audio").at(0)["channels"], 6);
  EXPECT_GE(extracted(output, "0:a", "s16le").size(), 48000U * 6 * 2 * 8 / 10);
}

TEST_F(Streams, ConvertedSoundStaysOnItsSpeakers) {
  for (const std::string layout : {"2.1", "quad", "5.1(side)", "7.1"}) {
    const std::string input = scratch_.ffmpeg(
        "in.mkv", test_card() + "-f lavfi -i aevalsrc=.1|.2|.3" + (layout == "2.1" ? "" : "|.4") +
                      ":d=0.4:c=" + layout + " -c:a flac -sample_fmt s16");
    const auto on_all_speakers = [&](const std::string& path) {
      return read_file(scratch_.ffmpeg("all.raw", "-i " + path +
                                                      " -f s16le -af aformat=channel_layouts=" +
                                                      (layout == "7.1" ? "7.1" : "5.1")));
    };
    EXPECT_TRUE(on_all_speakers(encoded(input, scratch_ / "out.mp4", "--overwrite --strength 0")) ==
                on_all_speakers(input))
        << layout;
  }
}

TEST_F(Streams, TimecodeAndAPhonesTagsAreKept) {
  const std::string input =
      scratch_.ffmpeg("in.mov", test_card() +
                                    "-timecode 01:02:03:04 -movflags use_metadata_tags -metadata "
                                    "com.apple.quicktime.model=Phone");
  const std::string output = encoded(input, scratch_ / "out.mp4");
  EXPECT_EQ(streams_of_type(output, "data").at(0)["tags"]["timecode"], "01:02:03:04");
  EXPECT_EQ(probe(output)["format"]["tags"]["com.apple.quicktime.model"], "Phone");
}

TEST_F(Streams, ClosedCaptionsAreKept) {
  // An A/53 SEI message with one pair of characters goes before the first slice.
  std::string stream = read_file(scratch_.ffmpeg("in.h264", test_card()));
  const std::string message("\0\0\1\6\4\x0e\xb5\0\x31GA94\3\x41\xff\xfc\xc8\xe9\xff\x80", 21);
  stream.insert(stream.find(std::string("\0\0\1\x65", 4)), message);
  const std::string output = encoded(scratch_.write("in.h264", stream), scratch_ / "out.mp4");
  EXPECT_THAT(probe(output, "-show_frames")["frames"][0].dump(), HasSubstr("Closed Captions"));
  EXPECT_THAT(read_file(output), HasSubstr(message.substr(4)));
}

TEST(RealFiles, EachComesOutWhole) {
  const auto folder = outside_data("media");
  if (!folder) GTEST_SKIP() << "FOVEA_DATA has no media folder";
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    if (!has_video_extension(entry)) continue;
    const Scratch scratch;
    const std::string input = scratch / entry.path().filename();
    SCOPED_TRACE(input);
    std::filesystem::create_symlink(std::filesystem::absolute(entry), input);
    const Outcome outcome = run_encode(input, "", "--json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string output = nlohmann::json::parse(outcome.out)["output"];

    const std::vector<double> before = frame_times(input);
    const std::vector<double> after = frame_times(output);
    ASSERT_EQ(after.size(), before.size());
    for (std::size_t i = 0; i < after.size() && !std::isnan(before[i]); ++i) {
      EXPECT_NEAR(after[i] - after[0], before[i] - before[0], 0.0011) << i;
    }
    for (const char* type : {"audio", "subtitle"}) {
      EXPECT_EQ(codecs_and_languages(output, type), codecs_and_languages(input, type));
    }
    EXPECT_EQ(streams_of_type(output, "video").size(), streams_of_type(input, "video").size());
    EXPECT_EQ(probe(output)["chapters"].size(), probe(input)["chapters"].size());
    const std::string small = "scale=32:32:flags=area";
    EXPECT_GT(psnr_of(shown_frames(output, small), shown_frames(input, small)), 27);
  }
}

TEST_F(Streams, DolbyVisionStaysOnEveryFrame) {
  const auto input = outside_data("media/dolby-vision-8.4-iphone.mov");
  if (!input) GTEST_SKIP() << "FOVEA_DATA has no Dolby Vision clip";
  const std::string output = encoded(*input, scratch_ / "out.mp4");
  EXPECT_THAT(video_stream(output).dump(), HasSubstr(R"("dv_profile":8)"));
  const nlohmann::json frames = probe(output, "-select_streams v -show_frames")["frames"];
  ASSERT_EQ(frames.size(), frame_times(*input).size());
  for (const nlohmann::json& frame : frames) EXPECT_THAT(frame.dump(), HasSubstr("Vision RPU"));
}

TEST_F(Streams, PictureSubtitlesAreShownAlikeInMp4) {
  const auto input = outside_data("media/subs-pgs.mkv");
  if (!input) GTEST_SKIP() << "FOVEA_DATA has no clip with picture subtitles";
  const std::string output = encoded(*input, scratch_ / "out.mp4");
  const auto subtitles_of = [&](const std::string& video, const std::string& name) {
    return shown_frames(scratch_.ffmpeg(
        name, "-i " + video + " -filter_complex color=s=320x180:r=10:d=1[back];" +
                  "[0:s]scale=320:180[text];[back][text]overlay,format=yuv420p -an -t 1"));
  };
  const std::vector<cv::Mat3b> original = subtitles_of(*input, "before.y4m");
  const std::vector<cv::Mat3b> blank(original.size(), cv::Mat3b::zeros(180, 320));
  EXPECT_GT(psnr_of(subtitles_of(output, "after.y4m"), original), psnr_of(blank, original) + 6);
}

}  // namespace
}  // namespace fovea::test
