#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace moviola::football {

/// fold_name, and without accents.
std::string plain_name(std::string_view name);

/// Other spellings, each with the one that it stands for.
using Aliases = std::map<std::string, std::string>;

/// Numbers the teams, or the divisions. Names match whatever their letter case, spacing and accents.
class Roster {
 public:
  void set_aliases(const Aliases& aliases);
  /// The name that this one stands for, which is mostly itself.
  [[nodiscard]] std::string resolve(const std::string& name) const;

  /// The name's position, which is the next one if it is new.
  std::size_t add(const std::string& name);
  /// Gives it the next position even if another differs from it only in accents, as in a saved list.
  void append(const std::string& name);
  /// Where two countries have one name, each is listed as in_country gives it.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name,
                                                const std::string& country = "") const;
  /// Throws InputError at `place`, with the nearest name. `kind` is "team" or "division".
  [[nodiscard]] std::size_t require(const std::string& name, std::string_view kind,
                                    std::string_view place) const;
  /// Each as it was first spelt.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> positions_;  // By name, folded name and plain name.
  Aliases aliases_;                                         // By plain name.
};

/// "Super League (Greece)".
std::string in_country(const std::string& name, const std::string& country);

}  // namespace moviola::football
