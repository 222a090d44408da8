#include "tools/cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>
#include <tuple>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr unsigned kSecondsToStop = 10;
constexpr double kRedrawSeconds = 0.2;
constexpr int kBarCells = 20;

std::atomic<bool> signalled = false;

extern "C" void note_signal(int /*number*/) {
  // A job that waits on a stalled pipe never looks at the flag; the alarm then ends it.
  if (!signalled.exchange(true)) alarm(kSecondsToStop);
}

extern "C" void give_up(int /*number*/) {
  constexpr std::string_view kLastWords = "fovea: interrupted\n";
  std::ignore = write(STDERR_FILENO, kLastWords.data(), kLastWords.size());
  _exit(1);
}

bool shows_progress() {
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  return terminal;
}

void draw_line(std::string_view line) {
  winsize window{};
  const bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  std::fputs(fmt::format("\r{:.{}}\033[K", line, sized ? window.ws_col - 1 : 79).c_str(), stderr);
}

}  // namespace

void watch_signals() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_signal);
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
  std::signal(SIGALRM, give_up);
  // A closed pipe and a limit on file size then arrive as write errors, which name the cause.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void stop_if_signalled() {
  if (signalled) throw Interrupted();
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return safe;
}

void print_message(std::string_view line) {
  if (shows_progress()) draw_line("");
  std::fputs((printable(line) + "\n").c_str(), stderr);
}

void print_result(std::string_view text) {
  if (shows_progress()) draw_line("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("cannot write to standard output: {}", std::strerror(errno));
  }
}

void print_json(const nlohmann::ordered_json& result) {
  print_result(result.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n");
}

std::string format_bytes(std::int64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  if (bytes < 1'000'000) return fmt::format("{:.1f} kB", bytes / 1e3);
  if (bytes < 1'000'000'000) return fmt::format("{:.2f} MB", bytes / 1e6);
  return fmt::format("{:.2f} GB", bytes / 1e9);
}

std::string format_duration(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)) {}

ProgressBar::~ProgressBar() {
  if (drawn_at_ >= 0) draw_line("");
}

double ProgressBar::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressBar::update(double fraction, std::string_view detail) {
  stop_if_signalled();
  const double now = seconds();
  if (!shows_progress() || now - drawn_at_ < kRedrawSeconds) return;
  drawn_at_ = now;
  fraction = std::clamp(fraction, 0.0, 1.0);
  if (first_fraction_ < 0) first_fraction_ = fraction;

  std::string line;
  if (fraction > 0) {
    const std::string filled(std::lround(fraction * kBarCells), '#');
    line = fmt::format("[{:-<{}}] {:3.0f}%  ", filled, kBarCells, 100 * fraction);
  }
  if (fraction > first_fraction_) {
    line += format_duration(now * (1 - fraction) / (fraction - first_fraction_)) + " left  ";
  }
  draw_line(printable(fmt::format("{}{}  {}", line, detail, label_)));
}

}  // namespace fovea
