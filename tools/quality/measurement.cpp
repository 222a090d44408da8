#include "tools/quality/measurement.h"

#include <deque>
#include <memory>
#include <utility>

#include "codec/gaze_stage.h"
#include "codec/picture_reader.h"

namespace fovea {
namespace {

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
    result.duration = source.time + source.duration;
    score(attention.predicted ? attention.predicted(&source) : std::vector<GazeMap>(1));
  });
  if (attention.predicted) score(attention.predicted(nullptr));
  result.scores = scorer.summary();
  return result;
}

}  // namespace fovea
