#include "tests/support/video.h"

#include <fmt/core.h>

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace fovea::test {

std::string test_card(const std::string& size, double seconds) {
  return fmt::format("-f lavfi -i testsrc2=s={}:r=25:d={} ", size, seconds);
}

std::string tone(double seconds) {
  return fmt::format("-f lavfi -i sine=d={}:r=48000 ", seconds);
}

Outcome run_encode(const std::string& input, const std::string& output, const std::string& flags) {
  Arguments arguments = words(flags);
  arguments.insert(arguments.begin(), {"encode", input});
  if (!output.empty()) arguments.insert(arguments.end(), {"-o", output});
  if (flags.find("--preset") == std::string::npos) arguments.push_back("--preset=ultrafast");
  return run_fovea(arguments);
}

std::string encoded(const std::string& input, const std::string& output, const std::string& flags) {
  const Outcome outcome = run_encode(input, output, flags);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return output;
}

std::vector<nlohmann::json> streams_of_type(const std::string& path, const std::string& type) {
  std::vector<nlohmann::json> found;
  const nlohmann::json file = probe(path, "-show_streams");
  for (const nlohmann::json& stream : file["streams"]) {
    if (stream["codec_type"] == type) found.push_back(stream);
  }
  return found;
}

nlohmann::json video_stream(const std::string& path) {
  return streams_of_type(path, "video").at(0);
}

std::vector<double> frame_times(const std::string& path) {
  std::vector<double> times;
  const nlohmann::json file =
      probe(path, "-select_streams V:0 -show_entries frame=best_effort_timestamp_time");
  for (const nlohmann::json& frame : file["frames"]) {
    times.push_back(std::stod(frame.value("best_effort_timestamp_time", "nan")));
  }
  return times;
}

std::vector<cv::Mat3b> shown_frames(const std::string& path, const std::string& filters) {
  std::istringstream pictures(run({"ffmpeg",
                                   "-v",
                                   "error",
                                   "-i",
                                   "file:" + path,
                                   "-map",
                                   "0:V:0",
                                   "-fps_mode",
                                   "passthrough",
                                   "-vf",
                                   filters,
                                   "-sws_flags",
                                   "accurate_rnd+full_chroma_int",
                                   "-pix_fmt",
                                   "rgb24",
                                   "-c",
                                   "ppm",
                                   "-f",
                                   "image2pipe",
                                   "-"})
                                  .out);
  std::vector<cv::Mat3b> frames;
  std::string magic;
  for (int width = 0, height = 0, peak = 0; pictures >> magic >> width >> height >> peak;) {
    frames.emplace_back(height, width);
    pictures.ignore().read(frames.back().ptr<char>(), 3 * width * height);
  }
  return frames;
}

double psnr_of(const std::vector<cv::Mat3b>& first, const std::vector<cv::Mat3b>& second,
               cv::Rect region) {
  if (first.empty() || first.size() != second.size() || first[0].size() != second[0].size()) {
    throw std::runtime_error(
        fmt::format("{} and {} frames do not match", first.size(), second.size()));
  }
  if (region.empty()) region = {{}, first[0].size()};
  double squares = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    squares += cv::norm(first[i](region), second[i](region), cv::NORM_L2SQR);
  }
  return 10 * std::log10(255.0 * 255 * 3 * region.area() * first.size() / squares);
}

}  // namespace fovea::test
