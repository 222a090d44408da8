#pragma once

#include <span>
#include <string>
#include <string_view>

#include "predictor/gaze/recording.h"
#include "tools/report/chart.h"
#include "tools/table.h"

namespace fovea {

/// One frame from a plain and a foveated encode, and what steered the foveated one.
struct Still {
  std::string title;
  std::string caption;
  double aspect = 1;
  // PNG files' bytes. The overlays may be smaller, and are stretched to cover the picture.
  std::string plain;
  std::string foveated;
  std::string gaze_overlay;
  std::string qp_overlay;
  std::string qp_legend;
  FrameGaze recorded;  ///< Drawn over the gaze overlay.
};

/// An HTML page in one file, written from top to bottom. All text that it is given stays text.
class ReportPage {
 public:
  ReportPage(std::string_view title, std::string_view verdict);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void list(std::span<const std::string> items);
  void table(const Table& table);
  void charts(std::span<const Chart> charts);
  /// The two pictures under a wipe that the reader moves, with a choice of overlays.
  void wipe(const Still& still);

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string body_;
  int wipes_ = 0;
};

}  // namespace fovea
