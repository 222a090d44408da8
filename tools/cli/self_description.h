#pragma once

#include "tools/cli/command.h"

namespace fovea {

/// Adds the hidden flags --print-manual and --print-completion. The build makes the man page and
/// bash's completion with them, so both list the commands and options that the program really has.
void add_self_description_flags(CLI::App& program);

}  // namespace fovea
