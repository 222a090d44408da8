#include "predictor/gaze/text_lines.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace fovea {
namespace {

constexpr std::size_t kTextChunkBytes = 1 << 16;
constexpr std::size_t kMaxLineBytes = 1 << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

TextLines::TextLines(const std::filesystem::path& path)
    : file_(gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) fail("{}", std::strerror(errno));
  refill();
  if (buffer_.starts_with(kByteOrderMark)) position_ = kByteOrderMark.size();
}

bool TextLines::refill() {
  buffer_.erase(0, position_);
  position_ = 0;
  const std::size_t kept = buffer_.size();
  if (kept > kMaxLineBytes) fail("line {} is longer than 1 MiB; is this a text file?", number_ + 1);
  buffer_.resize(kept + kTextChunkBytes);
  const int bytes = gzread(file_.get(), buffer_.data() + kept, kTextChunkBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail("{}", std::strerror(errno));
  if (status != Z_OK) fail("the compressed data is damaged or cut short");
  buffer_.resize(kept + bytes);
  return bytes > 0;
}

std::optional<std::string_view> TextLines::next() {
  if (position_ == buffer_.size() && !refill()) return std::nullopt;
  if (std::exchange(after_carriage_return_, false) && buffer_[position_] == '\n') {
    ++position_;
    return next();
  }
  std::string_view rest;
  std::size_t length = 0;
  do {
    rest = std::string_view(buffer_).substr(position_);
    length = std::find_if(rest.begin() + length, rest.end(),
                          [](char byte) { return byte == '\n' || byte == '\r'; }) -
             rest.begin();
  } while (length == rest.size() && refill());

  const std::string_view line(buffer_.data() + position_, length);
  position_ += length;
  if (position_ < buffer_.size()) after_carriage_return_ = buffer_[position_++] == '\r';
  ++number_;
  return line;
}

}  // namespace fovea
