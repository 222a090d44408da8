#include "tools/quality/ladder.h"

#include <fcntl.h>

#include <utility>

#include "codec/file_handle.h"
#include "codec/hevc/x265_parameters.h"
#include "codec/settings_meaning.h"
#include "codec/video_size.h"
#include "fovea/encode.h"
#include "fovea/shared/fail.h"
#include "tools/quality/measurement.h"

namespace fovea {
namespace {

/// The PSNR of a mean squared error of 0.01. With a higher limit, a few frames that are coded
/// without error, such as black ones, would steer a clip's mean and so its BD-rate.
constexpr double kHighestLadderPsnr = 68.1308;

std::uint64_t hash_of_file(const std::filesystem::path& path) {
  constexpr std::size_t kChunkBytes = 1 << 20;
  FileHandle file(path, O_RDONLY);
  std::uint64_t hash = 0;
  for (std::string chunk = file.read(kChunkBytes); !chunk.empty(); chunk = file.read(kChunkBytes)) {
    hash = std::hash<std::string>()(chunk.append(std::to_string(hash)));
  }
  return hash;
}

/// Everything besides the pictures that an arm's encode depends on. Plain x265 does not depend on
/// fovea's build, so its encodes outlast one; "turbo" is fovea's own preset.
std::string encode_recipe(const EncodeSettings& settings, std::uint64_t program_hash) {
  std::string recipe =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n", encoder_version(), settings.crf.value_or(0),
                  settings.preset, settings.tune, settings.x265_params, settings.threads);
  if (!is_foveated(settings) && settings.preset != "turbo") return recipe;
  const PredictorSettings& predictor = settings.predictor;
  recipe += fmt::format("{}\n{}\n{}\n{}\n", program_hash, settings.strength, predictor.name,
                        predictor.viewing_distance);
  if (!predictor.model.empty()) recipe += fmt::format("model {}\n", hash_of_file(predictor.model));
  for (const auto& gaze : predictor.gaze) recipe += fmt::format("gaze {}\n", hash_of_file(gaze));
  return recipe;
}

Attention attention_of(const TestClip& clip) {
  Attention attention;
  attention.recorded = [&clip](const FrameTime& frame) { return clip.judges.at(frame.index); };
  if (clip.prediction.empty()) return attention;
  attention.predicted = [&clip](const Frame* frame) {
    return frame != nullptr ? std::vector{clip.prediction.at(frame->index)}
                            : std::vector<GazeMap>();
  };
  return attention;
}

}  // namespace

Arm plain_arm(EncodeSettings settings, const std::string& preset) {
  settings.predictor = {.name = "none", .viewing_distance = settings.predictor.viewing_distance};
  settings.strength = 0;
  if (!preset.empty()) settings.preset = preset;
  return {"plain", std::move(settings)};
}

EncodeBench::EncodeBench(std::filesystem::path folder, Watcher watcher)
    : folder_(std::move(folder)),
      watcher_(std::move(watcher)),
      program_hash_(hash_of_file("/proc/self/exe")) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) fail("cannot make the folder {}: {}", folder_.string(), error.message());
}

RatePoint EncodeBench::point(const TestClip& clip, const Arm& arm, double crf) {
  return point(clip, hash_of_file(clip.video), arm, crf);
}

Ladder EncodeBench::ladder(const TestClip& clip, const Arm& arm, std::span<const double> crfs) {
  const std::uint64_t clip_hash = hash_of_file(clip.video);
  Ladder ladder{arm};
  for (const double crf : crfs) ladder.points.push_back(point(clip, clip_hash, arm, crf));
  return ladder;
}

RatePoint EncodeBench::point(const TestClip& clip, std::uint64_t clip_hash, const Arm& arm,
                             double crf) {
  EncodeSettings settings = arm.settings;
  settings.crf = crf;
  settings.overwrite = true;
  const std::uint64_t recipe_hash =
      std::hash<std::string>()(encode_recipe(settings, program_hash_));
  RatePoint point{.crf = crf,
                  .file = folder_ / fmt::format("{:016x}-{:016x}.mp4", clip_hash, recipe_hash)};
  const std::string task = fmt::format("{}, {}, CRF {:.3g}", clip.name, arm.name, crf);
  const bool kept = std::filesystem::exists(point.file);
  if (!kept) {
    encode(clip.video, point.file, settings,
           [&](const Progress& progress) { tell(task, progress.fraction); });
  }

  VideoPair pair(clip.video, point.file, settings.threads);
  const Measurement measured = measure_pair(
      pair, {settings.predictor.viewing_distance, kHighestLadderPsnr}, attention_of(clip),
      [&](const FrameTime& /*frame*/, const FrameScores& frame) {
        point.frames.push_back(frame.scores);
        point.glances.insert(point.glances.end(), frame.glances.begin(), frame.glances.end());
        tell(task, 1);
      });
  point.scores = measured.scores;
  point.kbps = hevc_bytes_without_sei(point.file) * 8e-3 / measured.duration;
  ++(kept ? reused_ : encoded_);
  return point;
}

}  // namespace fovea
