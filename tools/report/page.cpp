#include "tools/report/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/report/html.h"

namespace fovea {

namespace embedded {
std::string_view report_style();
std::string_view report_script();
}  // namespace embedded

namespace {

// The policy forbids every request, so the page cannot come to depend on a network.
constexpr std::string_view kPageTemplate = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body}</main>
<script>
{script}</script>
</body>
</html>
)";

constexpr std::string_view kWipeTemplate = R"(<figure class="wipe" data-overlay="none">
<figcaption><h3>{title}</h3>{caption}</figcaption>
<div class="frame" style="--aspect: {aspect:.5f}">
<img class="foveated" alt="The foveated frame" src="{foveated}">
<img class="plain" alt="The plain frame" src="{plain}">
<img class="overlay gaze" alt="The gaze map" src="{gaze}">
<svg class="overlay gaze" aria-hidden="true">{dots}</svg>
<img class="overlay qp" alt="The QP offsets" src="{qp}">
<span class="side left">plain</span><span class="side right">foveated</span>
<input type="range" min="0" max="100" step="0.5" value="50" aria-label="Place of the wipe">
<span class="divider"></span>
</div>
<div class="choices" role="radiogroup" aria-label="Overlay">
<label><input type="radio" name="overlay-{number}" value="none" checked> Picture</label>
<label><input type="radio" name="overlay-{number}" value="gaze"> Gaze map</label>
<label><input type="radio" name="overlay-{number}" value="qp"> QP offsets</label>
</div>
<p class="key gaze">Hotter where the encoder expected gaze.{dots_legend}</p>
<p class="key qp">{qp_legend}</p>
</figure>
)";

}  // namespace

ReportPage::ReportPage(std::string_view title, std::string_view verdict)
    : title_(html_escaped(title)),
      body_(fmt::format("<p class=\"verdict\">{}</p>\n", html_escaped(verdict))) {}

void ReportPage::heading(std::string_view text) {
  body_ += fmt::format("<h2>{}</h2>\n", html_escaped(text));
}

void ReportPage::paragraph(std::string_view text) {
  body_ += fmt::format("<p>{}</p>\n", html_escaped(text));
}

void ReportPage::list(std::span<const std::string> items) {
  body_ += R"(<ul class="notes">)";
  for (const std::string& item : items) body_ += fmt::format("<li>{}</li>\n", html_escaped(item));
  body_ += "</ul>\n";
}

void ReportPage::table(const Table& table) {
  const auto alignment = [&](std::size_t x) {
    return !table.rows.empty() && std::holds_alternative<double>(table.rows[0][x]) ? "number"
                                                                                   : "text";
  };
  body_ += R"(<div class="table" tabindex="0"><table><tr>)";
  for (std::size_t x = 0; x < table.columns.size(); ++x) {
    body_ +=
        fmt::format(R"(<th class="{}">{}</th>)", alignment(x), html_escaped(table.columns[x].name));
  }
  for (const auto& row : table.rows) {
    body_ += "</tr>\n<tr>";
    for (std::size_t x = 0; x < row.size(); ++x) {
      body_ += fmt::format(R"(<td class="{}">{}</td>)", alignment(x),
                           html_escaped(shown_cell(row[x], table.columns[x])));
    }
  }
  body_ += "</tr></table></div>\n";
}

void ReportPage::charts(std::span<const Chart> charts) {
  body_ += "<div class=\"charts\">\n";
  for (const Chart& chart : charts) body_ += chart_as_html(chart) + "\n";
  body_ += "</div>\n";
}

void ReportPage::wipe(const Still& still) {
  std::string dots;
  for (const GazePoint& point : still.recorded) {
    dots +=
        fmt::format(R"(<circle cx="{:.2f}%" cy="{:.2f}%" r="4"/>)", 100 * point.x, 100 * point.y);
  }
  body_ += fmt::format(
      kWipeTemplate, fmt::arg("title", html_escaped(still.title)),
      fmt::arg("caption", html_escaped(still.caption)), fmt::arg("aspect", still.aspect),
      fmt::arg("foveated", png_data_url(still.foveated)),
      fmt::arg("plain", png_data_url(still.plain)),
      fmt::arg("gaze", png_data_url(still.gaze_overlay)), fmt::arg("dots", dots),
      fmt::arg("qp", png_data_url(still.qp_overlay)), fmt::arg("number", ++wipes_),
      fmt::arg("dots_legend",
               dots.empty() ? "" : " The dots are where the judging viewers looked."),
      fmt::arg("qp_legend", html_escaped(still.qp_legend)));
}

std::string ReportPage::html() const {
  return fmt::format(kPageTemplate, fmt::arg("title", title_),
                     fmt::arg("style", embedded::report_style()), fmt::arg("body", body_),
                     fmt::arg("script", embedded::report_script()));
}

}  // namespace fovea
