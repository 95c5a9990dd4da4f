#pragma once

#include <string>
#include <string_view>

namespace moviola {

/// Converted by librsvg's program rsvg-convert: linking to the library would slow the start of every command.
/// Throws OutputError if it is missing or fails.
std::string pdf_of_svg(std::string_view svg);

}  // namespace moviola
