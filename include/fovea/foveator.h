#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "fovea/error.h"
#include "fovea/settings.h"

namespace fovea {

/// The form that all of a video's frames share. They must be upright.
struct FrameFormat {
  enum class Chroma { kNone, k420, k422, k444 };

  int width = 0;
  int height = 0;
  double fps = 25;
  Chroma chroma = Chroma::k420;
  int bit_depth = 8;  ///< 8, 10 or 12. Above 8, a sample is the low bits of a std::uint16_t.
  bool full_range = false;
  double pixel_aspect = 1;  ///< A pixel's width over its height.
  /// Code points of ITU-T H.273, as in HEVC's VUI and in FFmpeg. 2 is "unspecified".
  int color_primaries = 2;
  int transfer_characteristics = 2;
  int matrix_coefficients = 2;
};

/// One frame of planar YUV in the caller's memory.
struct FrameView {
  std::array<const void*, 3> planes{};      ///< Y, Cb and Cr; Y alone without chroma.
  std::array<std::ptrdiff_t, 3> strides{};  ///< Bytes from one row down to the next.
  double duration = 0;                      ///< Seconds on screen; 0 is 1 / fps.
};

struct FoveatorSettings {
  PredictorSettings predictor;
  double strength = 1;  ///< Scales the QP offsets, as in EncodeSettings.
  int block_size = 16;  ///< The side of a block that gets one offset: 4 to 128 pixels.
  bool causal = false;  ///< Look only backwards, so that each push returns its own frame's result.
  int threads = 0;      ///< 0: one per core.
};

/// Values row by row, from the top left.
struct ValueGrid {
  int columns = 0;
  int rows = 0;
  std::vector<float> values;
};

/// What is known of one frame.
struct Foveation {
  std::int64_t frame = 0;  ///< Counts the pushed frames from 0.
  /// The density of gaze, with a mean of 1, on a small grid that is stretched over the picture.
  ValueGrid gaze;
  /// What to add to each block's QP on HEVC's scale; positive is coarser. The last blocks of a row
  /// or column may reach past the picture.
  ValueGrid qp_offsets;
};

/// Turns frames into gaze maps and QP offsets for another encoder: the same ones that `encode`
/// gives to x265. Results come in order, one for each frame, after a bounded delay.
/// All members throw `Error`; after any but a `UsageError` the object can only be destroyed.
class Foveator {
 public:
  explicit Foveator(const FrameFormat& format, const FoveatorSettings& settings = {});
  Foveator(Foveator&& other) noexcept;
  Foveator& operator=(Foveator&& other) noexcept;
  ~Foveator();

  /// Takes the next frame in display order and returns the results that are now ready. The frame's
  /// memory is not used after the call.
  std::vector<Foveation> push(const FrameView& frame);

  /// Ends the video and returns the results still owed.
  std::vector<Foveation> finish();

  /// What was assumed or left out in reading recorded gaze, a line each, fit to show to a user.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  class State;
  std::unique_ptr<State> state_;
  std::vector<std::string> notes_;
};

}  // namespace fovea
