#pragma once

#include "tools/cli/command.h"

namespace fovea {

void add_calibrate_command(CLI::App& program);
void add_encode_command(CLI::App& program);
void add_join_command(CLI::App& program);
void add_compare_command(CLI::App& program);
void add_measure_command(CLI::App& program);
void add_piece_command(CLI::App& program);
void add_predict_command(CLI::App& program);
void add_split_command(CLI::App& program);
void add_train_command(CLI::App& program);
void add_trial_command(CLI::App& program);
void add_validate_command(CLI::App& program);

}  // namespace fovea
