#pragma once

#include <chrono>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "codec/file_handle.h"
#include "codec/hevc/hevc_encoder.h"

namespace fovea {

// A piece file is a log of coded frames, each under a checksum, that changes only at its end.
// Whatever stops the writer, its start is a whole stream. docs/formats.md gives the layout.

/// How far a piece has got, up to the last frame at which its stream may end.
struct PieceState {
  std::int64_t file_size = 0;
  std::int64_t frames = 0;
  std::int64_t video_bytes = 0;
  std::int64_t first_pts = 0;
  std::int64_t end_pts = 0;  ///< That of the frame that comes next.
  bool whole = false;
  std::vector<std::string> notes;
};

/// Reads as far as the file is sound, and gives the stream to `sink` if there is one. A file that
/// is missing or has another identity holds nothing. It stops before the frames pass `most_bytes`.
PieceState read_piece(const std::filesystem::path& path, std::string_view identity,
                      VideoSink* sink = nullptr,
                      std::int64_t most_bytes = std::numeric_limits<std::int64_t>::max());

class PieceWriter : public VideoSink {
 public:
  /// Goes on from what the file holds for this identity. Throws if another process is writing it.
  PieceWriter(const std::filesystem::path& path, std::string identity);

  [[nodiscard]] const PieceState& state() const { return state_; }
  /// Whether the file held frames for another input or other settings.
  [[nodiscard]] bool dropped_other_work() const { return dropped_other_work_; }

  /// How many of its frames are from an earlier run.
  [[nodiscard]] std::int64_t resumed_frames() const { return resumed_frames_; }

  /// The latest state in which the file's frames took no more than this.
  [[nodiscard]] PieceState state_within(std::int64_t video_bytes) const {
    return read_piece(path_, identity_, nullptr, video_bytes);
  }

  /// Forgets all that came after an earlier state of this file.
  void go_on_from(const PieceState& earlier);
  void start(const StreamHeaders& headers) override;
  void write(const CodedFrame& frame) override;
  void finish(const std::vector<std::string>& notes);

 private:
  void append(char kind, std::string_view body);

  std::filesystem::path path_;
  FileHandle file_;
  std::string identity_;
  PieceState state_;
  PieceState written_;  // Runs ahead of state_ by the frames whose stream is still open.
  std::int64_t resumed_frames_ = 0;
  bool dropped_other_work_ = false;
  std::chrono::steady_clock::time_point synced_at_ = std::chrono::steady_clock::now();
};

}  // namespace fovea
