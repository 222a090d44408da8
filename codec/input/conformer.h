#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "codec/filter_graph.h"

namespace fovea {

struct ConformOptions {
  /// Null: the closest format that HEVC has.
  std::optional<AVPixelFormat> pixel_format;
  /// Makes a frame of each field of interlaced video.
  bool deinterlace = false;
  /// Smaller pictures are enlarged by a whole factor.
  int least_side = 0;
};

/// Whether HEVC can hold the format as it is: planar YUV or grey of 8, 10 or 12 bits.
bool is_hevc_format(AVPixelFormat format);

/// Brings decoded frames to one form: upright, of the first frame's size, and in a format of
/// HEVC's. A frame that has that form already passes without a copy.
class Conformer {
 public:
  Conformer(const AVStream& stream, AVRational time_base, const ConformOptions& options);

  /// Null marks the end.
  void push(FramePtr frame);
  /// Null until more is pushed.
  FramePtr pull();
  /// Forgets the frames in hand, after a seek.
  void reset();

  [[nodiscard]] bool deinterlaces() const { return deinterlacing_; }
  /// What was changed so far, for the user.
  [[nodiscard]] const std::set<std::string>& notes() const { return notes_; }

 private:
  struct Form {
    int width;
    int height;
    AVRational pixel_aspect;
    AVPixelFormat format;
    bool full_range;
  };

  Form upright_form(const AVFrame& frame) const;
  void choose_form(const AVFrame& first);
  std::string filters_for(const AVFrame& frame);
  void drain();

  AVRational time_base_;
  ConformOptions options_;
  bool stream_interlaced_;
  bool deinterlacing_ = false;
  std::string turn_;  // The filters that make the picture upright.
  std::optional<Form> form_;
  std::optional<FilterGraph> graph_;
  bool from_rgb_ = false;
  std::deque<FramePtr> ready_;
  std::set<std::string> notes_;
};

}  // namespace fovea
