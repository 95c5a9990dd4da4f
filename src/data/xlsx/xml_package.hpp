#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace moviola {

/// An opening tag. Names are without their namespace's prefix.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  /// Empty if it is absent.
  std::string_view operator[](std::string_view attribute) const;
};

struct XmlHandlers {
  std::function<void(const XmlTag&)> open;
  /// `text` is what stood between the previous tag and this closing one.
  std::function<void(std::string_view name, std::string_view text)> close;
};

/// A zip archive of XML parts, such as a workbook. Parts are parsed as they are unpacked, so none is ever in
/// memory whole. Every failure is an InputError.
class XmlPackage {
 public:
  explicit XmlPackage(const std::filesystem::path& path);

  [[nodiscard]] bool has(const std::string& part) const;
  void parse(const std::string& part, const XmlHandlers& handlers) const;
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Throws if `bytes` is past the limit on an unpacked workbook.
  void require_size(std::size_t bytes) const;

 private:
  std::string name_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace moviola
