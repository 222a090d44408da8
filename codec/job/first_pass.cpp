#include "codec/job/first_pass.h"

#include <algorithm>
#include <utility>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

/// Keeps when each frame is shown, and not its bytes.
class TimeLog : public PieceWriter {
 public:
  using PieceWriter::PieceWriter;

  void write(const CodedFrame& frame) override {
    PieceWriter::write({"-", frame.pts, frame.ticks, frame.key, frame.closes});
  }
};

/// For each number of frames read, the pts at which they end.
class EndTimes : public VideoSink {
 public:
  void start(const StreamHeaders& /*headers*/) override {}
  void write(const CodedFrame& frame) override {
    ends.push_back(std::max(ends.empty() ? frame.pts : ends.back(), frame.pts + frame.ticks));
  }

  std::vector<std::int64_t> ends;
};

void extend(PieceState& state, const PieceState& run) {
  state.whole = run.whole;
  if (run.frames == 0) return;
  if (state.frames == 0) state.first_pts = run.first_pts;
  state.frames += run.frames;
  state.end_pts = run.end_pts;
}

}  // namespace

FirstPass::FirstPass(std::filesystem::path stem, std::string identity, std::size_t record_bytes)
    : stem_(std::move(stem)), identity_(std::move(identity)), statistics_(record_bytes) {
  while (!state_.whole && load_run()) ++run_;
}

void FirstPass::remove(const std::filesystem::path& stem) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(stem.parent_path(), ignored)) {
    if (entry.path().filename().string().starts_with(stem.filename().string())) {
      std::filesystem::remove(entry, ignored);
    }
  }
}

std::filesystem::path FirstPass::file(std::string_view suffix) const {
  return fmt::format("{}-{:04}{}", stem_.string(), run_ + 1, suffix);
}

bool FirstPass::load_run() {
  EndTimes times;
  PieceState run = read_piece(file(".times"), identity_, &times);
  if (run_ > 0 && run.first_pts != state_.end_pts) return false;
  const std::int64_t frames = statistics_.add_run(file(), run.frames);
  if (frames == 0) return false;
  run.whole = run.whole && frames == run.frames;
  run.frames = frames;
  run.end_pts = times.ends[frames - 1];
  extend(state_, run);
  return true;
}

void FirstPass::complete(const Run& run) {
  remove(file());
  TimeLog log(file(".times"), identity_);
  run(file(), log);
  log.finish({});
  extend(state_, log.state());
  // An unbroken pass goes to x265 as it is, unread.
  if (run_ > 0 && statistics_.add_run(file(), log.state().frames) != log.state().frames) {
    fail("x265's statistics in {} are not whole; is the disk full?", file().string());
  }
}

std::filesystem::path FirstPass::statistics_from(std::int64_t first_frame) {
  if (run_ == 0 && first_frame == 0) return file();
  if (run_ == 0 && statistics_.add_run(file(), state_.frames) != state_.frames) {
    fail("cannot read x265's statistics; remove {} to start again", stem_.parent_path().string());
  }
  std::filesystem::path joined = stem_;
  joined += "-joined";
  statistics_.write_from(first_frame, joined);
  return joined;
}

}  // namespace fovea
