#pragma once

#include <vector>

#include "tools/quality/ladder.h"
#include "tools/report/page.h"

namespace fovea {

/// Encodes the clip plainly at the bitrate of one of the foveated encodes, and adds to the page how
/// the two fare over time and how they look: at foveation's worst, a typical and its best frame.
void add_equal_rate_section(ReportPage& page, EncodeBench& bench, const TestClip& clip,
                            const Ladder& plain_ladder, const Ladder& foveated_ladder,
                            Metric judge);

}  // namespace fovea
