#include "football/roster.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"

namespace moviola::football {

std::string plain_name(std::string_view name) {
  std::string plain = fold_name(name);
  utf8proc_uint8_t* mapped = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(plain.data()),
                                   static_cast<utf8proc_ssize_t>(plain.size()), &mapped,
                                   static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STRIPMARK));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  if (length >= 0) plain.assign(reinterpret_cast<const char*>(mapped), length);
  // Unicode takes these for letters of their own.
  using Swap = std::pair<std::string_view, std::string_view>;
  for (const auto& [letter, without] :
       {Swap("ø", "o"), Swap("ł", "l"), Swap("đ", "d"), Swap("ı", "i"), Swap("æ", "ae")}) {
    for (std::size_t at = 0; (at = plain.find(letter, at)) != std::string::npos;)
      plain.replace(at, letter.size(), without);
  }
  return plain;
}

std::string in_country(const std::string& name, const std::string& country) {
  return fmt::format("{} ({})", name, country);
}

void Roster::set_aliases(const Aliases& aliases) {
  for (const auto& [other, name] : aliases) aliases_[plain_name(other)] = name;
}

std::string Roster::resolve(const std::string& name) const {
  const auto alias = aliases_.empty() ? aliases_.end() : aliases_.find(plain_name(name));
  return alias == aliases_.end() ? name : alias->second;
}

std::size_t Roster::add(const std::string& name) {
  if (const auto position = find(name)) return *position;
  append(resolve(name));
  return names_.size() - 1;
}

void Roster::append(const std::string& name) {
  positions_.emplace(plain_name(name), names_.size());
  for (const std::string& key : {name, fold_name(name)}) positions_[key] = names_.size();
  names_.push_back(name);
}

std::optional<std::size_t> Roster::find(const std::string& name, const std::string& country) const {
  const std::string meant = resolve(name);
  if (!country.empty()) {
    if (const auto position = find(in_country(meant, country))) return position;
  }
  auto found = positions_.find(meant);
  if (found == positions_.end()) found = positions_.find(fold_name(meant));
  if (found == positions_.end()) found = positions_.find(plain_name(meant));
  if (found == positions_.end()) return std::nullopt;
  return found->second;
}

std::size_t Roster::require(const std::string& name, std::string_view kind, std::string_view place) const {
  if (const auto position = find(name)) return *position;
  throw InputError(fmt::format("{}: {}", place, unknown_name(kind, name, names_)));
}

}  // namespace moviola::football
