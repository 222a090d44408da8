#pragma once

#include <string>
#include <vector>

#include "tools/quality/bd_rate.h"

namespace fovea {

struct Series {
  std::string name;
  std::vector<CurvePoint> points;  ///< Those that are not finite are left out.
  int colour = 0;                  ///< 0 is grey, for plain x265.
};

struct Chart {
  std::string title;  ///< Names the vertical axis too.
  std::string x_label;
  std::vector<Series> series;
  bool doubling_x = false;  ///< A logarithmic horizontal axis.
};

/// A figure with inline SVG and a legend, styled by report.css. Empty if there is nothing to draw.
std::string chart_as_html(const Chart& chart);

}  // namespace fovea
