#pragma once

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "tests/support/support.h"

namespace fovea::test {

/// ffmpeg's arguments for a moving test card, to which more may be added.
std::string test_card(const std::string& size = "128x96", double seconds = 0.4);
/// Likewise for a tone, as a further input.
std::string tone(double seconds = 0.4);

/// Runs `fovea encode` at the fastest preset, unless the flags name another.
Outcome run_encode(const std::string& input, const std::string& output,
                   const std::string& flags = "");
/// Likewise, and returns the output. Throws if it fails.
std::string encoded(const std::string& input, const std::string& output,
                    const std::string& flags = "");

/// ffprobe's account of each stream of a type, such as "audio".
std::vector<nlohmann::json> streams_of_type(const std::string& path, const std::string& type);
nlohmann::json video_stream(const std::string& path);

/// When ffprobe's decoder shows each frame of the first video, in seconds.
std::vector<double> frame_times(const std::string& path);

/// The frames as ffmpeg shows them, turned upright and then passed through `filters`, as RGB.
std::vector<cv::Mat3b> shown_frames(const std::string& path, const std::string& filters = "null");

/// Over all frames, which must match in number and size.
double psnr_of(const std::vector<cv::Mat3b>& first, const std::vector<cv::Mat3b>& second,
               cv::Rect region = {});

}  // namespace fovea::test
