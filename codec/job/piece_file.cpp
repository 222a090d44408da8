#include "codec/job/piece_file.h"

#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <sstream>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr std::string_view kPieceMagic = "FOVEAPCE";
constexpr std::uint32_t kPieceVersion = 1;
constexpr std::chrono::seconds kSyncInterval{1};

constexpr char kIdentityRecord = 'I';
constexpr char kHeadersRecord = 'H';
constexpr char kFrameRecord = 'F';
constexpr char kEndRecord = 'E';
constexpr std::uint8_t kKeyFlag = 1;
constexpr std::uint8_t kClosesFlag = 2;
constexpr std::size_t kFrameFieldBytes = 17;

template <typename Number>
std::string packed(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

template <typename Number>
Number unpacked(std::string_view bytes, std::size_t offset) {
  Number number{};
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number, offset);
  return number;
}

std::uint32_t record_checksum(std::string_view record) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(record.data()), record.size());
}

/// The record's kind, then its body. Nothing if the file ends or is damaged here.
std::optional<std::string> read_record(FileHandle& file, std::int64_t bytes_left) {
  const std::string head = file.read(8);
  if (head.size() < 8) return std::nullopt;
  const auto size = unpacked<std::uint32_t>(head, 0);
  if (size == 0 || size > bytes_left) return std::nullopt;
  std::string record = file.read(size);
  if (record.size() < size || record_checksum(record) != unpacked<std::uint32_t>(head, 4)) {
    return std::nullopt;
  }
  return record;
}

void count_frame(PieceState& state, const CodedFrame& frame) {
  if (state.frames++ == 0) state.first_pts = state.end_pts = frame.pts;
  state.video_bytes += std::ssize(frame.bytes);
  state.end_pts = std::max(state.end_pts, frame.pts + frame.ticks);
}

CodedFrame unpack_frame(std::string_view body) {
  const auto flags = unpacked<std::uint8_t>(body, 16);
  return {std::string(body.substr(kFrameFieldBytes)), unpacked<std::int64_t>(body, 0),
          unpacked<std::int64_t>(body, 8), (flags & kKeyFlag) != 0, (flags & kClosesFlag) != 0};
}

bool starts_as_piece(FileHandle& file, const std::filesystem::path& path) {
  const std::string start = file.read(kPieceMagic.size() + sizeof kPieceVersion);
  if (start.size() < kPieceMagic.size() + sizeof kPieceVersion || !start.starts_with(kPieceMagic)) {
    return false;
  }
  if (const auto version = unpacked<std::uint32_t>(start, kPieceMagic.size());
      version > kPieceVersion) {
    fail("{} has format version {}, from a later fovea; use that, or delete the file",
         path.string(), version);
  }
  return true;
}

}  // namespace

PieceState read_piece(const std::filesystem::path& path, std::string_view identity, VideoSink* sink,
                      std::int64_t most_bytes) {
  std::error_code missing;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, missing));
  if (missing) return {};
  FileHandle file(path, O_RDONLY);
  if (!starts_as_piece(file, path)) return {};

  PieceState sound;
  PieceState read{.file_size = kPieceMagic.size() + sizeof kPieceVersion};
  bool identified = false;
  while (const std::optional<std::string> record = read_record(file, size - read.file_size)) {
    read.file_size += 8 + std::ssize(*record);
    const char kind = record->front();
    const std::string_view body = std::string_view(*record).substr(1);
    if (!identified) {
      if (kind != kIdentityRecord || body != identity) return {};
      identified = true;
      sound = read;
    } else if (kind == kHeadersRecord && !body.empty()) {
      if (sink != nullptr) sink->start({std::string(body.substr(1)), body.front()});
    } else if (kind == kFrameRecord && body.size() > kFrameFieldBytes) {
      const CodedFrame frame = unpack_frame(body);
      if (read.video_bytes + std::ssize(frame.bytes) > most_bytes) break;
      if (sink != nullptr) sink->write(frame);
      count_frame(read, frame);
      if (frame.closes) sound = read;
    } else if (kind == kEndRecord) {
      std::istringstream lines{std::string(body)};
      for (std::string line; std::getline(lines, line);) read.notes.push_back(line);
      read.whole = true;
      return read;
    } else {
      break;
    }
  }
  return sound;
}

PieceWriter::PieceWriter(const std::filesystem::path& path, std::string identity)
    : path_(path), file_(path, O_RDWR | O_CREAT | O_NOFOLLOW), identity_(std::move(identity)) {
  if (!file_.try_lock()) fail("another fovea is writing {}", path.string());
  const PieceState found = read_piece(path, identity_);
  dropped_other_work_ = found.file_size == 0 && !file_.read(1).empty();
  go_on_from(found);
}

void PieceWriter::go_on_from(const PieceState& earlier) {
  file_.truncate(earlier.file_size);
  if (earlier.frames < written_.frames) file_.sync();  // Dropped frames must not come back.
  resumed_frames_ = earlier.frames;
  written_ = earlier;
  if (earlier.file_size == 0) {
    const std::string start = std::string(kPieceMagic) + packed(kPieceVersion);
    file_.write(start);
    written_.file_size = std::ssize(start);
    append(kIdentityRecord, identity_);
  }
  state_ = written_;
}

void PieceWriter::append(char kind, std::string_view body) {
  const std::string record = std::string(1, kind).append(body);
  file_.write(packed<std::uint32_t>(record.size()) + packed(record_checksum(record)) + record);
  written_.file_size += 8 + std::ssize(record);
}

void PieceWriter::start(const StreamHeaders& headers) {
  append(kHeadersRecord, static_cast<char>(headers.reorder_delay) + headers.bytes);
}

void PieceWriter::write(const CodedFrame& frame) {
  const std::uint8_t flags = (frame.key ? kKeyFlag : 0) | (frame.closes ? kClosesFlag : 0);
  append(kFrameRecord, packed(frame.pts) + packed(frame.ticks) + packed(flags) + frame.bytes);
  count_frame(written_, frame);
  if (!frame.closes) return;
  state_ = written_;
  // A kill loses nothing that was written. A power cut loses what came since this.
  if (const auto now = std::chrono::steady_clock::now(); now - synced_at_ > kSyncInterval) {
    file_.sync();
    synced_at_ = std::chrono::steady_clock::now();
  }
}

void PieceWriter::finish(const std::vector<std::string>& notes) {
  std::string lines;
  for (const std::string& note : notes) lines += note + "\n";
  append(kEndRecord, lines);
  file_.sync();
  written_.whole = true;
  written_.notes = notes;
  state_ = written_;
}

}  // namespace fovea
