#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "codec/av.h"
#include "codec/input/conformer.h"
#include "codec/input/demuxer.h"
#include "codec/input/timeline.h"
#include "fovea/shared/picture.h"

namespace fovea {

/// A decoded frame at full size: upright, in planar YUV or grey of 8, 10 or 12 bits. All frames of
/// one video have the same size and format.
struct Frame : FrameTime {
  FramePtr av;             ///< Its pts is in the reader's time base, and strictly increases.
  std::int64_t ticks = 0;  ///< Its duration in that time base.
  /// The other streams' packets that were read with it, if the reader was asked to keep them.
  std::vector<PacketPtr> other_packets;

  /// A view of one plane, of 8- or 16-bit samples. Plane 0 is luma.
  [[nodiscard]] cv::Mat plane(int number) const;
  [[nodiscard]] int bit_depth() const;
  [[nodiscard]] int plane_count() const;
};

struct ReaderOptions : ConformOptions {
  int threads = 0;
  bool salvage = false;  ///< Pass over damage instead of throwing.
  bool keep_other_packets = false;
};

/// Decodes every displayed frame of a file's main video once, in order.
class VideoReader {
 public:
  /// Throws unless a first frame can be decoded.
  explicit VideoReader(const std::filesystem::path& path, const ReaderOptions& options = {});

  [[nodiscard]] const VideoFormat& format() const { return format_; }
  /// The first frame's properties, for the whole video; it holds no pixels.
  [[nodiscard]] const AVFrame& first_frame() const { return *first_; }
  [[nodiscard]] AVRational time_base() const { return time_base_; }
  [[nodiscard]] AVRational frame_rate() const { return frame_rate_; }
  [[nodiscard]] Demuxer& demuxer() { return demuxer_; }
  [[nodiscard]] bool deinterlaces() const { return conformer_.deinterlaces(); }
  /// What was changed on the way so far, a line each.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// Empty at the end. Throws if the file is damaged or cut short.
  std::optional<Frame> next();

  /// Skips ahead, so that `next` gives the first frame whose time is `time` or later. With
  /// `may_jump` it seeks where the file allows, and `index` is then an estimate.
  void skip_to(double time, bool may_jump);

 private:
  FramePtr decode();
  void feed_decoder();
  void stamp(AVFrame& frame);
  void damage(const std::string& cause);
  FramePtr next_conformed();
  void look_ahead();
  void jump_before(double time);
  [[nodiscard]] double seconds_at(std::int64_t pts) const;

  Demuxer demuxer_;
  ReaderOptions options_;
  AVRational time_base_;
  AVRational frame_rate_;
  CodecPtr decoder_;
  Conformer conformer_;
  std::optional<Timeline> timeline_;
  FramePtr first_;
  VideoFormat format_;

  // A frame's duration needs the next one's time, and that needs the stamp of the one after.
  std::deque<FramePtr> ahead_;
  std::vector<PacketPtr> other_packets_;
  std::int64_t decoded_ = 0;
  std::int64_t first_dts_ = AV_NOPTS_VALUE;
  std::int64_t decoder_delay_ = 0;
  std::int64_t last_ticks_ = 0;
  bool has_pts_ = false;
  bool mid_stream_ = false;  // No frame has come yet from a start that may lack its references.
  bool ended_ = false;
};

}  // namespace fovea
