#include "tools/report/stills.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "codec/hevc/x265_parameters.h"
#include "codec/offset_stage.h"
#include "codec/picture_maker.h"
#include "codec/settings_meaning.h"
#include "codec/video_writer.h"
#include "tools/heat_map.h"

namespace fovea {
namespace {

constexpr int kHeatOverlaySide = 360;
constexpr int kOffsetBlock = 16;
/// The QP offset that gets the deepest colour.
constexpr float kDeepestOffset = 12;

/// What the encoder had for each frame.
struct Steering {
  std::vector<GazeMap> maps;
  std::vector<QpOffsets> offsets;
};

Steering replay_steering(const TestClip& clip, const EncodeSettings& settings,
                         const EncodeBench& bench) {
  const cv::Size size(clip.format.width, clip.format.height);
  const cv::Size blocks = (size + cv::Size(kOffsetBlock - 1, kOffsetBlock - 1)) / kOffsetBlock;
  OffsetStage stage(clip.format, {size, kOffsetBlock, blocks}, settings.predictor,
                    settings.strength, is_causal(settings));
  Steering steering;
  const auto keep = [&](const std::vector<Allocation>& ready) {
    for (const Allocation& allocation : ready) {
      steering.maps.push_back(allocation.map);
      steering.offsets.push_back(allocation.offsets);
    }
    bench.tell("drawing the report", 0);
  };
  play_pictures(clip.video, stage.picture_side(),
                [&](const Picture& picture) { keep(stage.push(picture)); });
  keep(stage.finish());
  return steering;
}

/// The numbered frames in RGB, in the order asked for.
std::vector<cv::Mat3b> rgb_frames(const std::filesystem::path& video,
                                  std::span<const std::size_t> frames, cv::Size size) {
  std::vector<cv::Mat3b> pictures(frames.size());
  VideoReader reader(video);
  for (std::size_t index = 0; index <= std::ranges::max(frames); ++index) {
    const Frame frame = reader.next().value();
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (frames[i] == index) pictures[i] = to_rgb(frame, size);
    }
  }
  return pictures;
}

/// Blue below zero, white at it and red above, in blocks, over the picture in grey.
cv::Mat3b with_offset_colours(const cv::Mat3b& picture, const QpOffsets& offsets,
                              cv::Size coded_size) {
  const cv::Vec3f white(255, 255, 255);
  const cv::Vec3f blue(0, 90, 200);
  const cv::Vec3f red(200, 40, 20);
  cv::Mat1b grey;
  cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  cv::Mat3b painted(picture.size());
  for (int y = 0; y < painted.rows; ++y) {
    for (int x = 0; x < painted.cols; ++x) {
      const float offset = offsets(y * coded_size.height / painted.rows / kOffsetBlock,
                                   x * coded_size.width / painted.cols / kOffsetBlock);
      const float depth = std::min(std::abs(offset) / kDeepestOffset, 1.0F);
      const cv::Vec3f colour = white + depth * ((offset < 0 ? blue : red) - white);
      painted(y, x) = 0.7F * colour + cv::Vec3f::all(0.3F * grey(y, x));
    }
  }
  return painted;
}

}  // namespace

std::vector<Still> make_stills(const TestClip& clip, const std::filesystem::path& plain,
                               const std::filesystem::path& foveated,
                               const EncodeSettings& settings, std::span<const std::size_t> frames,
                               const EncodeBench& bench) {
  const cv::Size size(clip.format.width, clip.format.height);
  const cv::Size small =
      grid_size(clip.format.aspect, std::min({kHeatOverlaySide, size.width, size.height}));
  const Steering steering = replay_steering(clip, settings, bench);
  const std::vector<cv::Mat3b> plain_pictures = rgb_frames(plain, frames, size);
  const std::vector<cv::Mat3b> foveated_pictures = rgb_frames(foveated, frames, size);
  std::vector<Still> stills;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const QpOffsets& offsets = steering.offsets.at(frames[i]);
    cv::Mat3b backdrop;
    cv::resize(foveated_pictures[i], backdrop, small, 0, 0, cv::INTER_AREA);
    double lowest = 0;
    double highest = 0;
    cv::minMaxLoc(offsets, &lowest, &highest);
    stills.push_back(
        {.aspect = clip.format.aspect,
         .plain = encode_png(plain_pictures[i]),
         .foveated = encode_png(foveated_pictures[i]),
         .gaze_overlay = encode_png(with_heat_map(backdrop, steering.maps.at(frames[i]))),
         .qp_overlay = encode_png(with_offset_colours(backdrop, offsets, size)),
         .qp_legend = fmt::format("Blue is coded more finely and red more coarsely: from {:+.1f} "
                                  "to {:+.1f} QP in this frame.",
                                  lowest, highest),
         .recorded = clip.judges.at(frames[i])});
  }
  return stills;
}

}  // namespace fovea
