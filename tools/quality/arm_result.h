#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/quality/ladder.h"
#include "tools/table.h"

namespace fovea {

/// What an arm gains and loses against plain x265; kNoValue where the curves do not allow a figure.
/// "Equal quality" is where the judging metric equals plain x265's at the reference CRF.
struct ArmResult {
  double saving = kNoValue;
  double whole_saving = kNoValue;
  double whole_db = kNoValue;
  double glance_db = kNoValue;
  double flicker = kNoValue;
  double pulse_db = kNoValue;
  double crf_db = kNoValue;
  double crf_saving = kNoValue;
};

struct ResultField {
  double ArmResult::*member;
  std::string_view key;
  std::string_view format;
  std::string_view meaning;
};

inline constexpr ResultField kResultFields[] = {
    {&ArmResult::saving, "saving", "{:.1f}%", "bits saved at equal quality where people look"},
    {&ArmResult::whole_saving, "whole_saving", "{:.1f}%", "bits saved at equal whole-picture PSNR"},
    {&ArmResult::whole_db, "whole_db", "{:+.2f}", "change in whole-picture PSNR at equal quality"},
    {&ArmResult::glance_db, "glance_db", "{:+.2f}",
     "change for the unluckiest 5% of glances at equal quality"},
    {&ArmResult::flicker, "flicker", "{:+.1f}%", "change in flicker at equal quality"},
    {&ArmResult::pulse_db, "pulse_db", "{:+.3f}", "change in pulse at equal quality"},
    {&ArmResult::crf_db, "crf_db", "{:+.2f}", "change in PSNR where people look at equal CRF"},
    {&ArmResult::crf_saving, "crf_saving", "{:.1f}%", "bits saved at equal CRF"},
};

inline constexpr std::string_view kNoOverlapMessage =
    "the rate-quality curves do not overlap, or do not rise, so there is no BD-rate; try a wider "
    "range of CRFs";

/// The middle point, or the better of the two in the middle.
const RatePoint& reference_point(const Ladder& ladder);

/// In percent; kNoValue if there is none. SSIM counts as -10 log10(1 - SSIM).
double ladder_bd_rate(const Ladder& plain, const Ladder& tested, Metric metric);

/// The ladders have the same CRFs. `judge` is the metric for quality where people look.
ArmResult compare_ladders(const Ladder& plain, const Ladder& tested, Metric judge);

/// A table with text columns of the given names and then a column for each field of an ArmResult.
Table arm_result_table(std::initializer_list<std::string> labels);
void add_arm_result(Table& table, std::vector<Table::Cell> labels, const ArmResult& result);

/// What those columns mean, a line each.
std::vector<std::string> arm_result_legend();

/// Every point of the ladders, with each metric that has a value.
Table rate_point_table(std::span<const Ladder> ladders);

/// "needs 23.1% fewer bits than plain x265", or more.
std::string saving_in_words(double saving);

/// ", at a change of -2.1 dB in whole-picture PSNR", or else the cost in bits.
std::string whole_picture_cost_in_words(const ArmResult& result);

}  // namespace fovea
