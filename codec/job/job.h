#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "codec/pipeline.h"
#include "fovea/settings.h"

namespace fovea {

struct Piece {
  TimeSpan span;
  // Counted from the input's packets; 0 where nothing depends on them.
  std::int64_t frames = 0;
  double seconds = 0;
};

/// An encode, as pieces that can be made apart from each other. A plain encode has one piece.
struct Job {
  std::filesystem::path input;
  EncodeSettings settings;
  std::vector<Piece> pieces{Piece{}};
  /// What --size leaves for the video.
  std::int64_t video_bytes = 0;
  /// Whether a reader may jump to a time. If not, it must decode its way there.
  bool may_jump = false;
  /// Stands for the input, the other files read, and the settings. See `identify`.
  std::string identity;
};

/// Changes whenever the coded frames would: with a setting, or with the size, time or sampled
/// contents of a file that the job reads.
std::string identify(const std::filesystem::path& input, const EncodeSettings& settings);

/// Whether what an earlier run of the job left may be used.
bool can_resume(const Job& job);

/// What a piece file must bear to count as that piece of the job.
std::string piece_identity(const Job& job, std::size_t number);

/// The text that a job's output carries in its headers. It names the input by its contents.
std::string output_label(const Job& job);

enum class Origin { kOther, kThisInput, kSalvagedFromThisInput };

/// What a file's label says that it was made from. Throws unless the file is whole.
Origin origin_of(const std::filesystem::path& output, const std::filesystem::path& input);

/// As the text of a plan file; docs/formats.md gives the keys.
std::string serialize_job(const Job& job);
Job parse_job(const std::string& text);

}  // namespace fovea
