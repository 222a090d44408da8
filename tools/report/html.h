#pragma once

#include <string>
#include <string_view>

namespace fovea {

/// Text that stays text between tags and inside quoted attributes.
std::string html_escaped(std::string_view text);

/// A PNG file's bytes as a URL, so that the page needs no other file.
std::string png_data_url(std::string_view png);

}  // namespace fovea
