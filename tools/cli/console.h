#pragma once

#include <chrono>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace fovea {

/// Makes SIGINT, SIGTERM and SIGHUP stop the job in good order.
void watch_signals();

/// Throws Interrupted once one of those signals has come. Long loops call it.
void stop_if_signalled();

/// With control characters, which a file name may hold, made harmless.
std::string printable(std::string_view text);

/// One printable line on standard error.
void print_message(std::string_view line);

/// To standard output. These throw if it cannot be written.
void print_result(std::string_view text);
void print_json(const nlohmann::ordered_json& result);

std::string format_bytes(std::int64_t bytes);
/// As 1:02:03 or 2:03.
std::string format_duration(double seconds);

/// One line on standard error that is redrawn as a job advances, if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label = "");
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `fraction` is 0 if the job's length is unknown. Also calls `stop_if_signalled`.
  void update(double fraction, std::string_view detail = "");

  [[nodiscard]] double seconds() const;

 private:
  std::string label_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_ = -1;
  double first_fraction_ = -1;  // A resumed job does not start from 0.
};

}  // namespace fovea
