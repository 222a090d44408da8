#pragma once

#include <span>
#include <string>

#include "tools/quality/comparison.h"
#include "tools/quality/trial_summary.h"

// Each returns one HTML file, and makes a few more encodes for its pictures.
namespace fovea {

std::string comparison_report(const SampledVideo& video, const Comparison& comparison,
                              EncodeBench& bench);

std::string trial_report(const std::string& corpus, std::span<const ClipTrial> trials,
                         const TrialSummary& summary, const TrialSettings& settings,
                         EncodeBench& bench);

}  // namespace fovea
