#include "predictor/gaze/table_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace fovea {
namespace {

/// Pupil Player's own threshold. Gazepoint's flag is 0 or 1.
constexpr double kLeastConfidence = 0.6;
constexpr int kMaxLinesInRow = 100;
/// A typical fixation lasts 0.3 s, so its number is far below this in seconds and far above in ms.
constexpr float kFixationUnitDivide = 10;

class GazeTableReader {
 public:
  GazeTableReader(const TableLayout& layout, TextLines& lines)
      : layout_(layout),
        lines_(lines),
        numbers_(lines),
        file_{.kind = layout.kind, .clock = layout.clock, .in_fractions = layout.in_fractions} {}

  GazeFile read() {
    while (next_row()) read_row();
    numbers_.check_commas();
    file_.pooled =
        layout_.kind == "CSV" && file_.viewers.size() == 1 && file_.viewers[0].name.empty();
    if (layout_.time_units == 0) settle_fixation_unit();
    return std::move(file_);
  }

 private:
  bool next_row() {
    std::optional<std::string_view> line = lines_.next();
    while (line && line->starts_with("##")) line = lines_.next();
    if (!line) return false;
    if (split_cells(*line, layout_.separator, cells_)) return true;
    const std::int64_t first = lines_.number();
    joined_lines_ = *line;
    while (lines_.number() < first + kMaxLinesInRow && (line = lines_.next())) {
      joined_lines_.append(" ").append(*line);
      if (split_cells(joined_lines_, layout_.separator, cells_)) return true;
    }
    fail("line {}: a quote is opened and not closed", first);
  }

  [[nodiscard]] std::string_view cell(Column column) const {
    return column && *column < cells_.size() ? cells_[*column] : std::string_view();
  }

  [[nodiscard]] bool repeats_header() const {
    return layout_.time && plain_name(cell(layout_.time)) == layout_.names[*layout_.time];
  }

  void read_row() {
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (cells_.empty() || repeats_header()) return;
    if (plain_name(cells_[0]) == "total") {
      lines_.reject("a row of totals is not gaze; remove it");
    }
    if (cell(layout_.viewer) != viewer_cell_) change_viewer();
    if (!cell(layout_.event).empty()) {
      note_event();
      if (cell(layout_.eye.x).empty()) return;
    }
    if (layout_.row_type && plain_name(cell(layout_.row_type)) != layout_.sample_type) return;
    if (cells_.size() > layout_.names.size()) {
      lines_.reject("{} cells under a header of {}; are decimal commas mixed with separators?",
                    cells_.size(), layout_.names.size());
    }
    if (file_.screen.empty()) {
      file_.screen = {numbers_.value(cell(layout_.screen.x)).value_or(0),
                      numbers_.value(cell(layout_.screen.y)).value_or(0)};
    }
    const double time = row_time();
    std::optional<cv::Point2d> position = mean_of_eyes(eye(layout_.eye), eye(layout_.other_eye));
    if (layout_.confidence && numbers_.value(cell(layout_.confidence)) < kLeastConfidence) {
      position.reset();
    }
    file_.add(viewer_, time, position, lines_, fixation_length(time));
  }

  /// "P01" and "p01" are one viewer, and so are "7" and "7.0".
  void change_viewer() {
    viewer_cell_ = cell(layout_.viewer);
    viewer_ = viewer_cell_;
    std::ranges::replace(viewer_, ',', '.');
    const std::optional<double> number = whole_text_number(viewer_);
    if (number) viewer_ = fmt::to_string(*number);
    for (char& byte : viewer_) byte = std::tolower(static_cast<unsigned char>(byte));
    while (viewer_.ends_with('.') || viewer_.ends_with('\0')) viewer_.pop_back();
  }

  void note_event() {
    if (plain_name(cell(layout_.event)) != "videostimulusstart") return;
    std::optional<double>& start = file_.viewer(viewer_).marked_start;
    if (!start) start = row_time();
  }

  static double in_seconds(double value, double units) {
    return units == 0 ? value : value / units;
  }

  double row_time() {
    if (!layout_.time) return in_seconds(rows_++, layout_.time_units);
    const std::optional<double> time = numbers_.value(cell(layout_.time));
    if (!time) {
      lines_.reject("the row that begins '{}' has no {}", cell_excerpt(cells_[0]),
                    layout_.clock == GazeClock::kFrames ? "frame" : "time");
    }
    if (layout_.clock == GazeClock::kFrames && *time != std::floor(*time)) {
      lines_.reject("the frame number '{}' is not whole", cell_excerpt(cell(layout_.time)));
    }
    return in_seconds(*time, layout_.time_units);
  }

  double fixation_length(double start) {
    if (!layout_.duration && !layout_.end) return 0;
    const std::optional<double> value =
        numbers_.value(cell(layout_.duration ? layout_.duration : layout_.end));
    if (!value) lines_.reject("the fixation has no duration or end");
    const double length = in_seconds(*value, layout_.length_units) - (layout_.end ? start : 0);
    if (length < 0) lines_.reject("the fixation ends before it starts");
    return length;
  }

  std::optional<cv::Point2d> eye(const EyeColumns& columns) {
    const std::optional<double> x = numbers_.position(cell(columns.x));
    const std::optional<double> y = numbers_.position(cell(columns.y));
    if (!x || !y || (layout_.zero_is_lost && *x == 0 && *y == 0)) return std::nullopt;
    return cv::Point2d(*x, layout_.from_bottom ? 1 - *y : *y);
  }

  void settle_fixation_unit() {
    std::int64_t votes_for_ms = 0;
    for (const ViewerSamples& viewer : file_.viewers) {
      for (const GazeSample& fixation : viewer.samples) {
        votes_for_ms += fixation.duration > kFixationUnitDivide ? 1 : -1;
      }
    }
    file_.kind += votes_for_ms > 0 ? ", read as milliseconds" : ", read as seconds";
    if (votes_for_ms <= 0) return;
    for (ViewerSamples& viewer : file_.viewers) {
      for (GazeSample& fixation : viewer.samples) {
        fixation.time /= 1000;
        fixation.duration /= 1000;
      }
    }
  }

  const TableLayout& layout_;
  TextLines& lines_;
  NumberReader numbers_;
  GazeFile file_;
  Cells cells_;
  std::string joined_lines_;  ///< A row with line breaks inside quotes.
  std::string viewer_cell_;
  std::string viewer_;
  double rows_ = 0;
};

}  // namespace

GazeFile read_gaze_table(const TableLayout& layout, TextLines& lines) {
  return GazeTableReader(layout, lines).read();
}

}  // namespace fovea
