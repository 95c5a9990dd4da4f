#pragma once

#include <cstddef>
#include <cstdint>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>

namespace moviola {

/// In pixels from the top left.
struct Spot {
  double x = 0;
  double y = 0;
};

enum class Shape : std::uint8_t { circle, triangle, square, diamond, left_arrow, right_arrow };

inline constexpr double kLetterWidth = 6.4;  ///< Generous, since the reader's machine picks the font.

double text_width(std::string_view text);
/// Cut to about that width, with an ellipsis.
std::string clipped_text(std::string_view text, double width);

/// Adds elements to a group of an SVG document. Words stay text, which can be searched and edited.
class Pen {
 public:
  explicit Pen(pugi::xml_node node) : node_(node) {}

  Pen& set(const char* attribute, const std::string& value);
  Pen& set(const char* attribute, double value);
  /// What a browser shows under the pointer.
  void hint(std::string_view text);

  Pen group();
  Pen line(std::span<const Spot> spots, const std::string& colour, double width);
  Pen line(Spot from, Spot to, const std::string& colour, double width);
  Pen area(std::span<const Spot> spots);
  Pen box(Spot corner, Spot opposite, const std::string& colour);
  Pen marker(Spot at, Shape shape, double radius);
  /// `at` is halfway up the letters, and `anchor` is "start", "middle" or "end".
  Pen text(Spot at, std::string_view words, const char* anchor);

 private:
  Pen path(const char* element, std::span<const Spot> spots);

  pugi::xml_node node_;
};

}  // namespace moviola
