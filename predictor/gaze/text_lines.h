#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fovea/shared/fail.h"

struct gzFile_s;

namespace fovea {

/// The lines of a UTF-8 text file, plain or gzipped, with any kind of line end.
class TextLines {
 public:
  explicit TextLines(const std::filesystem::path& path);

  /// The next line without its end; valid until the next call.
  std::optional<std::string_view> next();

  /// Of the line that was returned last, counted from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

  /// Throws an error about the line that was returned last.
  template <typename... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> message, Args&&... args) const {
    fail("line {}: {}", number_, fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  bool refill();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::int64_t number_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace fovea
