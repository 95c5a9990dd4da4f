#pragma once

#include <string>
#include <string_view>

namespace moviola {

/// Any text, as LaTeX that prints it. Greek letters and mathematical signs become commands. A character that
/// pdflatex has no font for becomes \unicodechar{itself}{its code}, as latex_source defines it.
std::string latex_text(std::string_view raw);

/// `body` after a comment that names its packages, and any definition that its text needs.
std::string latex_source(std::string_view packages, const std::string& body);

}  // namespace moviola
