#pragma once

#include <string_view>

namespace moviola {

// The files of assets/, compiled in by cmake/embed.cmake.
extern const std::string_view kPageTemplate;
extern const std::string_view kTableTemplate;
extern const std::string_view kEntryTemplate;
extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;

}  // namespace moviola
