#include "codec/pipeline.h"

#include <algorithm>
#include <deque>

#include "codec/background.h"
#include "codec/offset_stage.h"
#include "codec/picture_maker.h"
#include "codec/settings_meaning.h"
#include "codec/thread_budget.h"

namespace fovea {
namespace {

/// The predictor and the smoothing also see this much on both sides of a span, so that its maps
/// are those of an unbroken run.
constexpr double kRunUpSeconds = 4;
constexpr double kRunOutSeconds = 2;
constexpr int kMostQueued = 24;
constexpr int kLeastQueuedPixels = 3'000'000;

struct WorkItem {
  Frame frame;  // Holds no pixels if it is outside the span.
  Picture picture;
  QpOffsets offsets;
};

/// Holds frames back until their QP offsets are known.
class FrameDelay {
 public:
  FrameDelay(const VideoFormat& format, const EncodeSettings& settings, const BlockGrid& grid)
      : stage_(format, grid, settings.predictor, settings.strength, is_causal(settings)) {}

  [[nodiscard]] int picture_side() const { return stage_.picture_side(); }
  [[nodiscard]] std::vector<std::string> notes() const { return stage_.notes(); }

  std::optional<WorkItem> next(Background<WorkItem>& source) {
    while (offsets_.empty() && !ended_) {
      std::optional<WorkItem> item = source.next();
      ended_ = !item;
      for (const Allocation& ready :
           item ? stage_.push(std::move(item->picture)) : stage_.finish()) {
        offsets_.push_back(ready.offsets);
      }
      if (item) waiting_.push_back(std::move(*item));
    }
    if (offsets_.empty()) return std::nullopt;
    WorkItem item = std::move(waiting_.front());
    item.offsets = offsets_.front();
    waiting_.pop_front();
    offsets_.pop_front();
    return item;
  }

 private:
  OffsetStage stage_;
  std::deque<WorkItem> waiting_;
  std::deque<QpOffsets> offsets_;
  bool ended_ = false;
};

}  // namespace

std::vector<std::string> run_pipeline(VideoReader& reader, const VideoTrack& track,
                                      const EncodeSettings& settings, const BlockGrid& grid,
                                      TimeSpan span, bool may_jump, const FrameTaker& take) {
  std::optional<FrameDelay> offsets;
  std::optional<PictureMaker> pictures;
  std::vector<std::string> notes;
  TimeSpan seen = span;
  if (is_foveated(settings)) {
    offsets.emplace(reader.format(), settings, grid);
    notes = offsets->notes();
    pictures.emplace(reader.format(), offsets->picture_side());
    seen = {span.start - kRunUpSeconds, span.end + kRunOutSeconds};
  }
  const bool by_frame_number = !settings.predictor.gaze.empty() || !settings.predictor.map.empty();
  reader.skip_to(seen.start, may_jump && !by_frame_number);

  // Maps come in bursts. The faster x265 is, the more frames it needs to last from one to the next.
  // That goes with its threads, and with small pictures, which also cost little to hold.
  const int queued = std::clamp(use_threads(settings.threads) / 2, 1, kMostQueued);
  const int small_frames = kLeastQueuedPixels / (track.look->width * track.look->height);
  Background<WorkItem> decoded(queued, [&]() -> std::optional<WorkItem> {
    std::optional<Frame> frame = reader.next();
    if (!frame || frame->time >= seen.end) return std::nullopt;
    WorkItem item{std::move(*frame)};
    if (pictures) item.picture = pictures->make(item.frame);
    if (item.frame.time < span.start || item.frame.time >= span.end) {
      item.frame.av.reset();
    } else {
      pad_to_track(item.frame, track);
    }
    return item;
  });
  Background<WorkItem> allocated(std::clamp(small_frames, queued, kMostQueued), [&] {
    use_threads(settings.threads);
    return offsets ? offsets->next(decoded) : decoded.next();
  });
  while (std::optional<WorkItem> item = allocated.next()) {
    if (item->frame.av) take(item->frame, item->offsets);
  }
  return notes;
}

}  // namespace fovea
