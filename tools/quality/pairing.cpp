#include "tools/quality/pairing.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "codec/video_size.h"
#include "fovea/shared/fail.h"
#include "tools/cli/console.h"

namespace fovea {
namespace {

/// One picture matches clearly better than another if its squared error is below this share.
constexpr double kClearlyBetter = 0.7;
/// So many frames in a row that match their neighbours better are no accident of coding.
constexpr int kLongestSlip = 6;
/// In frames of the encode: how far a conversion to a constant rate moves a picture in time.
constexpr double kLargestRetiming = 1.6;
constexpr std::size_t kMostHeldFrames = 16;
/// In seconds. ffmpeg repeats the first frame for as long as the sound began before it.
constexpr double kLargestLeadIn = 0.12;
/// In frames: a mean shift in time that the rounding of timestamps cannot explain.
constexpr double kLeastRetiming = 0.05;
constexpr int kProbedRows = 32;

class Unpaired : public Error {
 public:
  using Error::Error;
};

/// A few rows of the frame, on the scale of 8 bits in limited range: enough to tell pictures apart.
cv::Mat1f probe_rows(const Frame& frame, cv::Size area) {
  const cv::Mat luma = frame.plane(0);
  const int step = std::max(area.height / kProbedRows, 1);
  const cv::Mat rows(area.height / step, area.width, luma.type(), luma.data, luma.step * step);
  const bool full = is_full_range(*frame.av);
  cv::Mat1f probe;
  rows.convertTo(probe, CV_32F, (full ? 219.0 / 255 : 1) / (1 << (frame.bit_depth() - 8)),
                 full ? 16 : 0);
  return probe;
}

double probe_distance(const cv::Mat1f& first, const cv::Mat1f& second) {
  return cv::norm(first, second, cv::NORM_L2SQR);
}

cv::Size shared_area(const VideoFormat& first, const VideoFormat& second) {
  return {std::min(first.width, second.width), std::min(first.height, second.height)};
}

struct ProbedFrame {
  Frame frame;
  cv::Mat1f probe;
  // Of the source frames that matched it so far, the one most like it.
  std::int64_t origin = -1;
  double origin_distance = HUGE_VAL;
  double least_distance = HUGE_VAL;  ///< From any source frame: a repeat is nobody's match.
};

/// The frames of an encode that lie near a moment that only moves forward.
class CodedWindow {
 public:
  CodedWindow(VideoReader& reader, cv::Size area) : reader_(reader), area_(area) {}

  /// The frame nearest in time, unless a neighbour clearly is the picture. Null past the end.
  std::shared_ptr<ProbedFrame> match(const Frame& source) {
    while (frames_.empty() || frames_.back()->frame.time <= source.time + reach(*frames_.back())) {
      if (!read()) break;
      while (!frames_.empty() && end_of(*frames_.front()) + reach(*frames_.front()) < source.time) {
        frames_.pop_front();
      }
    }
    if (frames_.empty() || end_ + reach(*frames_.back()) < source.time) return {};
    const cv::Mat1f probe = probe_rows(source, area_);
    std::shared_ptr<ProbedFrame> best = *std::ranges::min_element(
        frames_, {}, [&](const auto& coded) { return std::abs(coded->frame.time - source.time); });
    double least = probe_distance(probe, best->probe);
    for (const auto& coded : frames_) {
      const double distance = probe_distance(probe, coded->probe);
      coded->least_distance = std::min(coded->least_distance, distance);
      if (distance >= kClearlyBetter * least) continue;
      best = coded;
      least = distance;
    }
    if (least < best->origin_distance) {
      best->origin = source.index;
      best->origin_distance = least;
    }
    return best;
  }

  /// Whether a later source frame could still match it.
  [[nodiscard]] bool holds(const std::shared_ptr<ProbedFrame>& coded) const {
    return std::ranges::find(frames_, coded) != frames_.end();
  }

  /// Reads to the end.
  void finish() {
    while (read()) frames_.clear();
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double end() const { return end_; }

 private:
  [[nodiscard]] double reach(const ProbedFrame& coded) const {
    const double period = std::min(coded.frame.duration, 1 / reader_.format().fps);
    return std::max(kLargestRetiming * period, kLargestLeadIn);
  }
  static double end_of(const ProbedFrame& coded) { return coded.frame.time + coded.frame.duration; }

  bool read() {
    std::optional<Frame> frame = reader_.next();
    if (!frame) return false;
    cv::Mat1f probe = probe_rows(*frame, area_);
    frames_.push_back(
        std::make_shared<ProbedFrame>(ProbedFrame{std::move(*frame), std::move(probe)}));
    ++count_;
    end_ = end_of(*frames_.back());
    return true;
  }

  VideoReader& reader_;
  cv::Size area_;
  std::deque<std::shared_ptr<ProbedFrame>> frames_;
  std::int64_t count_ = 0;
  double end_ = 0;
};

}  // namespace

void require_rereadable(const std::filesystem::path& video) {
  std::error_code ignored;
  if (video == "-" || std::filesystem::is_fifo(video, ignored)) {
    fail<UsageError>("{} is a pipe, and has to be read more than once; save it to a file",
                     video.string());
  }
}

VideoPair::VideoPair(std::filesystem::path source, std::filesystem::path coded, int threads)
    : source_path_(std::move(source)), coded_path_(std::move(coded)) {
  source_options_.threads = threads;
  rewind();
  const VideoFormat& other = coded_->format();
  // An encoder may add or drop a row to make an odd side even.
  if (std::abs(format().width - other.width) > 1 || std::abs(format().height - other.height) > 1) {
    refuse(fmt::format("their pictures are {}x{} and {}x{}", format().width, format().height,
                       other.width, other.height));
  }
  const VideoSize source_size = video_size(source_path_);
  const VideoSize coded_size = video_size(coded_path_);
  coded_bytes_ = coded_size.bytes;
  by_time_ = coded_size.packets != source_size.packets;
  if (coded_size.packets == 2 * source_size.packets) {  // Perhaps a frame for each field.
    source_options_.deinterlace = true;
    rewind();
    by_time_ = format().fps < 0.9 * coded_->format().fps;
  }
  const double retiming =
      std::abs(source_size.mean_place - coded_size.mean_place) * source_size.packets;
  retimed_ = !by_time_ && retiming > kLeastRetiming;
}

void VideoPair::rewind() {
  source_.emplace(source_path_, source_options_);
  ReaderOptions options;
  options.threads = source_options_.threads;
  coded_.emplace(coded_path_, options);
  notes_.clear();
  if (source_options_.deinterlace) notes_ = source_->notes();
}

void VideoPair::refuse(const std::string& cause) const {
  fail<Unpaired>("cannot pair {} with {}: {}", source_path_.string(), coded_path_.string(), cause);
}

double VideoPair::rehearse(bool by_time) {
  const cv::Size area = shared_area(format(), coded_->format());
  double sum = 0;
  std::int64_t pairs = 0;
  const Visitor add = [&](const Frame& source, const Frame* coded) {
    stop_if_signalled();
    if (coded == nullptr) return;
    sum += probe_distance(probe_rows(source, area), probe_rows(*coded, area));
    ++pairs;
  };
  try {
    by_time ? play_by_time(add) : play_in_order(add);
  } catch (const Unpaired&) {
    sum = HUGE_VAL;
  }
  rewind();
  return sum / pairs;
}

void VideoPair::play(const Visitor& visit) {
  // With as many frames at other times, the encoder either stamped the same pictures anew or, as
  // ffmpeg does, dropped and repeated some to reach the mean rate. Only the pictures can tell.
  if (retimed_) {
    const double in_order = rehearse(false);
    by_time_ = rehearse(true) < in_order / 2;
  }
  by_time_ ? play_by_time(visit) : play_in_order(visit);
}

void VideoPair::play_in_order(const Visitor& visit) {
  const cv::Size area = shared_area(format(), coded_->format());
  cv::Mat1f last_source;
  cv::Mat1f last_coded;
  int slipped = 0;
  for (std::int64_t count = 0;; ++count) {
    const std::optional<Frame> source = source_->next();
    const std::optional<Frame> coded = coded_->next();
    if (!source && !coded) return;
    if (!source || !coded) {
      refuse(fmt::format("the {} ends after {} frames and the other goes on",
                         source ? "encode" : "source", count));
    }
    const cv::Mat1f source_probe = probe_rows(*source, area);
    const cv::Mat1f coded_probe = probe_rows(*coded, area);
    if (count > 0) {
      const double own = std::min(probe_distance(source_probe, coded_probe),
                                  probe_distance(last_source, last_coded));
      const double crossed = std::min(probe_distance(source_probe, last_coded),
                                      probe_distance(last_source, coded_probe));
      if (own < crossed) slipped = 0;
      if (crossed < kClearlyBetter * own && ++slipped == kLongestSlip) {
        refuse(fmt::format("by frame {} the encode is out of step; frames were dropped or repeated",
                           count));
      }
    }
    coded_duration_ = coded->time + coded->duration;
    last_source = source_probe;
    last_coded = coded_probe;
    visit(*source, &*coded);
  }
}

void VideoPair::play_by_time(const Visitor& visit) {
  CodedWindow window(*coded_, shared_area(format(), coded_->format()));
  // Frames are held back, since a later one may turn out to be the origin of their match.
  std::deque<std::pair<Frame, std::shared_ptr<ProbedFrame>>> held;
  std::int64_t frames = 0;
  std::int64_t paired = 0;
  bool variable_rate = false;
  const auto pass_on = [&] {
    const auto& [source, coded] = held.front();
    const bool is_origin = coded->origin == source.index &&
                           coded->least_distance >= kClearlyBetter * coded->origin_distance;
    paired += is_origin ? 1 : 0;
    visit(source, is_origin ? &coded->frame : nullptr);
    held.pop_front();
  };
  double end = 0;
  while (std::optional<Frame> source = source_->next()) {
    ++frames;
    end = source->time + source->duration;
    variable_rate = variable_rate || std::abs(source->duration * format().fps - 1) > 0.1;
    std::shared_ptr<ProbedFrame> match = window.match(*source);
    if (!match) {
      refuse(fmt::format("the encode ends after {} frames ({:.2f} s) and the source goes on",
                         window.count(), window.end()));
    }
    held.emplace_back(std::move(*source), std::move(match));
    while (held.size() > kMostHeldFrames || !window.holds(held.front().second)) pass_on();
  }
  while (!held.empty()) pass_on();
  window.finish();
  coded_duration_ = window.end();

  const double slack = 2 * std::max(kLargestRetiming / coded_->format().fps, kLargestLeadIn);
  if (window.end() > end + slack || (!variable_rate && window.count() < frames)) {
    refuse(fmt::format("the source has {} frames ({:.2f} s) and the encode {} ({:.2f} s)", frames,
                       end, window.count(), window.end()));
  }
  if (4 * paired < std::min(frames, window.count())) {
    refuse(fmt::format("only {} of the source's {} frames have a match", paired, frames));
  }
  if (paired == frames && paired == window.count()) return;
  notes_.push_back(
      fmt::format("the frames were paired by time: {} of the source's {} are in the encode, which "
                  "has {}; the rest are not measured",
                  paired, frames, window.count()));
}

}  // namespace fovea
