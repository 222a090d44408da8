#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fovea {

/// In picture heights: the distance at which two degrees cover 64/1080 of the picture's height.
inline constexpr double kDefaultViewingDistance = 1.6975;

/// How an eye tracker's positions and clock relate to the video.
struct GazeAlignment {
  /// The video's place on the screen in screen pixels, as "WxH+X+Y". Empty: it fills the screen.
  std::string rectangle;
  /// The screen's size in pixels, as "WxH". Empty: as the file states it.
  std::string screen;
  /// The time on the tracker's clock at which the first frame appeared: one for all files, or one
  /// for each.
  std::vector<double> start_ms;
};

/// Where the gaze maps come from. With nothing set, the best built-in predictor makes them.
struct PredictorSettings {
  std::string name;                         ///< A predictor's name, such as "center".
  std::filesystem::path model;              ///< A model from `fovea train`, or an ONNX network.
  std::vector<std::filesystem::path> gaze;  ///< Recorded gaze, used instead of a prediction.
  GazeAlignment alignment;
  std::filesystem::path map;  ///< A grey video of gaze density, used instead of a prediction.
  double viewing_distance = kDefaultViewingDistance;  ///< In picture heights.
};

struct EncodeSettings {
  PredictorSettings predictor;
  double strength = 1;  ///< Scales the QP offsets; 0 turns foveation off.

  /// At most one of crf, bitrate and size may be set. With none, the CRF is 28.
  std::optional<double> crf;
  std::int64_t bitrate = 0;  ///< Of the video, in bits per second.
  std::int64_t size = 0;     ///< Of the whole output, in bytes. Takes two passes.
  bool two_pass = false;
  std::int64_t maxrate = 0;  ///< VBV rate limit in bits per second.
  std::int64_t bufsize = 0;  ///< VBV buffer in bits.

  std::string preset = "medium";  ///< One of x265's, or "turbo".
  std::string tune;
  std::string x265_params;   ///< "key=value:key=value", as in ffmpeg.
  std::string pixel_format;  ///< As in ffmpeg's -pix_fmt. Empty: the closest to the input's.
  std::string container;     ///< "mp4", "mov", "mkv" or "hevc". Empty: by the output's name.

  int threads = 0;       ///< 0: one per core.
  bool salvage = false;  ///< Encode what can be read of a damaged input, instead of failing.
  bool overwrite = false;
};

}  // namespace fovea
