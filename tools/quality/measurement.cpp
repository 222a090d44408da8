#include "tools/quality/measurement.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "codec/gaze_stage.h"
#include "codec/picture_maker.h"

namespace fovea {
namespace {

/// One plane of each frame in a common form: the area that both have, in the deeper bit depth and
/// the coded frame's range.
struct PlanePair {
  PlanePair(const Frame& source_frame, const Frame& coded_frame, int plane);

  cv::Mat source;
  cv::Mat coded;
  int depth;
};

PlanePair::PlanePair(const Frame& source_frame, const Frame& coded_frame, int plane)
    : source(source_frame.plane(plane)),
      coded(coded_frame.plane(plane)),
      depth(std::max(source_frame.bit_depth(), coded_frame.bit_depth())) {
  const cv::Rect area(0, 0, std::min(source.cols, coded.cols), std::min(source.rows, coded.rows));
  const auto convert = [&](cv::Mat& samples, int from_depth, double gain, double offset) {
    samples = samples(area);
    if (from_depth == depth && gain == 1) return;
    cv::Mat converted;
    samples.convertTo(converted, depth > 8 ? CV_16U : CV_8U, gain * (1 << (depth - from_depth)),
                      offset * (1 << (depth - 8)));
    samples = converted;
  };
  // From full range to limited, on the scale of 8 bits (ITU-T H.273).
  const double gain = plane == 0 ? 219.0 / 255 : 224.0 / 255;
  const double offset = plane == 0 ? 16 : 128 * (1 - gain);
  const bool from_full = is_full_range(*source_frame.av);
  if (from_full == is_full_range(*coded_frame.av)) {
    convert(source, source_frame.bit_depth(), 1, 0);
  } else {
    convert(source, source_frame.bit_depth(), from_full ? gain : 1 / gain,
            from_full ? offset : -offset / gain);
  }
  convert(coded, coded_frame.bit_depth(), 1, 0);
}

bool have_like_chroma(const Frame& source, const Frame& coded) {
  if (source.plane_count() < 3 || coded.plane_count() < 3) return false;
  const cv::Size difference = source.plane(1).size() - coded.plane(1).size();
  return std::abs(difference.width) <= 1 && std::abs(difference.height) <= 1;
}

FrameErrors compare_frames(const Frame& source, const Frame& coded) {
  const PlanePair luma(source, coded, 0);
  FrameErrors errors = compare_luma(luma.source, luma.coded, luma.depth);
  if (have_like_chroma(source, coded)) {
    const PlanePair u(source, coded, 1);
    const PlanePair v(source, coded, 2);
    errors.chroma_mse = {plane_mse(u.source, u.coded, u.depth),
                         plane_mse(v.source, v.coded, v.depth)};
  }
  return errors;
}

/// A frame that waits for its gaze map.
struct UnscoredFrame {
  FrameTime time;
  std::optional<FrameErrors> errors;  ///< Nothing if the encoder dropped the frame.
};

}  // namespace

std::function<std::vector<GazeMap>(const Frame*)> live_prediction(const PredictorSettings& settings,
                                                                  const VideoFormat& format) {
  const auto stage =
      std::make_shared<GazeStage>(settings, PredictorContext{format, settings.viewing_distance});
  const auto pictures = std::make_shared<PictureMaker>(format, stage->picture_side());
  return [stage, pictures](const Frame* frame) {
    std::vector<GazeMap> maps;
    for (GazedPicture& gazed :
         frame != nullptr ? stage->push(pictures->make(*frame)) : stage->finish()) {
      maps.push_back(std::move(gazed.map));
    }
    return maps;
  };
}

Measurement measure_pair(VideoPair& pair, const ScoreSettings& settings, const Attention& attention,
                         const FrameScoreVisitor& on_frame) {
  Scorer scorer(settings, pair.format().aspect);
  Measurement result;
  std::deque<UnscoredFrame> waiting;
  const auto score = [&](const std::vector<GazeMap>& maps) {
    for (const GazeMap& map : maps) {
      const UnscoredFrame frame = std::move(waiting.front());
      waiting.pop_front();
      if (!frame.errors) continue;
      const FrameGaze gaze = attention.recorded ? attention.recorded(frame.time) : FrameGaze();
      on_frame(frame.time, scorer.add(*frame.errors, gaze, map));
      ++result.frames;
      result.watched_frames += gaze.empty() ? 0 : 1;
    }
  };
  pair.play([&](const Frame& source, const Frame* coded) {
    waiting.push_back({source, std::nullopt});
    if (coded != nullptr) waiting.back().errors = compare_frames(source, *coded);
    score(attention.predicted ? attention.predicted(&source) : std::vector<GazeMap>(1));
  });
  if (attention.predicted) score(attention.predicted(nullptr));
  result.duration = pair.coded_duration();
  result.scores = scorer.summary();
  return result;
}

}  // namespace fovea
