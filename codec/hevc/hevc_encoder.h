#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "codec/hevc/x265_parameters.h"
#include "fovea/error.h"
#include "rate_control/rate_control.h"

namespace fovea {

/// One frame as HEVC, in Annex B form. Times are in the track's time base.
struct CodedFrame {
  std::string bytes;
  std::int64_t pts = 0;
  std::int64_t ticks = 0;
  bool key = false;
  /// With this frame, all that are shown before any later one have come: the stream may end here.
  bool closes = false;
};

/// What a decoder must have before the frames.
struct StreamHeaders {
  std::string bytes;
  int reorder_delay = 0;  ///< The most frames that are decoded before one but shown after it.
};

/// Takes a video stream in decoding order. New headers come before each run of the encoder.
class VideoSink {
 public:
  virtual ~VideoSink() = default;
  virtual void start(const StreamHeaders& headers) = 0;
  virtual void write(const CodedFrame& frame) = 0;
};

/// x265 would not start. In a second pass that is its answer to a rate that is too low.
class EncoderRefusal : public UsageError {
 public:
  using UsageError::UsageError;
};

class HevcEncoder {
 public:
  using ReconstructionHook = std::function<void(const x265_picture&)>;

  /// Gives the sink its headers at once, and each frame as it is finished.
  HevcEncoder(const VideoTrack& track, const EncodeSettings& settings, const EncoderPass& pass,
              VideoSink& sink);

  /// The blocks that x265 takes offsets for.
  [[nodiscard]] const BlockGrid& grid() const { return grid_; }

  /// The size of cutree's offsets for a frame in a first pass's statistics; 0 without cutree.
  [[nodiscard]] std::size_t cutree_bytes() const { return cutree_bytes_; }

  /// Shows each picture as x265 expects a decoder to rebuild it, in decoding order.
  void watch_reconstruction(ReconstructionHook hook) { hook_ = std::move(hook); }

  /// Whether the frames to `encode` should be preceded by some to `rehearse`.
  [[nodiscard]] bool rehearses() const { return parameters_.rehearses(); }
  /// Shows x265's rate control a frame that the sink will not get.
  void rehearse(const Frame& frame, const QpOffsets& offsets);

  /// Empty offsets count as zeros.
  void encode(const Frame& frame, const QpOffsets& offsets);
  void finish();

 private:
  struct InFlight {
    std::int64_t pts;
    std::int64_t ticks;
    std::string before_slices;
    std::string after_slices;
  };

  bool step(x265_picture* input);

  X265Parameters parameters_;
  std::unique_ptr<x265_encoder, void (*)(x265_encoder*)> encoder_;
  VideoSink& sink_;
  bool foveated_;
  bool dolby_vision_;
  float first_offset_;
  BlockGrid grid_;
  std::size_t cutree_bytes_ = 0;
  std::vector<float> offsets_;
  std::map<std::int64_t, InFlight> in_flight_;  // By frame number, which x265 gets as the pts.
  std::int64_t frames_rehearsed_ = 0;
  std::int64_t frames_in_ = 0;
  std::int64_t frames_out_ = 0;
  std::int64_t latest_out_ = -1;
  ReconstructionHook hook_;
};

}  // namespace fovea
