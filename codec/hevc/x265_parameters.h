#pragma once

#include <x265.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "codec/hevc/video_track.h"
#include "fovea/settings.h"

namespace fovea {

/// What differs between the x265 runs of one job.
struct EncoderPass {
  std::int64_t bitrate = 0;  ///< In bits per second at the track's nominal frame rate; 0 for CRF.
  int number = 0;            ///< 1 or 2 of two passes; 0 for a single one.
  std::filesystem::path statistics;
  bool mid_video = false;  ///< Other frames come before those of this run.
};

std::string encoder_version();
std::vector<std::string> preset_names();
std::vector<std::string> tune_names();

/// Whether --x265-params counts frames from the start, or keeps files, so that the video must be
/// encoded in one run.
bool needs_one_run(const EncodeSettings& settings);

/// x265's settings for a track, in the library of the track's bit depth.
class X265Parameters {
 public:
  /// Throws UsageError for settings that x265 rejects, or under which it would ignore QP offsets.
  X265Parameters(const VideoTrack& track, const EncodeSettings& settings, const EncoderPass& pass);

  [[nodiscard]] const x265_api& api() const { return *api_; }
  [[nodiscard]] x265_param* get() const { return values_.get(); }

  /// A single pass towards a bitrate starts from a blind guess. In mid-video that would show, so
  /// such a run first encodes some earlier frames, only to find its level.
  [[nodiscard]] bool rehearses() const { return rehearses_; }

 private:
  void set(const std::string& key, const std::string& value);
  void set_all(const std::string& list);
  void describe_picture(const VideoTrack& track);
  void describe_hdr(const AVFrame& look);
  void set_rate(const EncodeSettings& settings, const EncoderPass& pass);
  void continue_video(const EncoderPass& pass);
  void let_offsets_through();

  const x265_api* api_;
  std::unique_ptr<x265_param, void (*)(x265_param*)> values_;
  bool rehearses_ = false;
};

}  // namespace fovea
