#include <cmath>
#include <nlohmann/json.hpp>

#include "spec/reference.hpp"
#include "spec/spec.hpp"
#include "spec/value_range.hpp"

namespace moviola {
namespace {

Json reference_to(const std::string& definition) { return {{"$ref", "#/definitions/" + definition}}; }
Json either(Json::initializer_list_t schemas) { return {{"anyOf", Json::array(schemas)}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }

Json mapping_schema(const std::vector<Declaration>& declarations);

Json number_schema(const char* type, const Range& range) {
  Json schema = {{"type", type}};
  if (std::isfinite(range.low)) schema[range.low_excluded ? "exclusiveMinimum" : "minimum"] = range.low;
  if (std::isfinite(range.high)) schema[range.high_excluded ? "exclusiveMaximum" : "maximum"] = range.high;
  return schema;
}

Json value_schema(const Declaration& declaration) {
  using enum Declaration::Type;
  switch (declaration.type) {
    case real:
      return number_schema("number", declaration.range);
    case integer:
      return number_schema("integer", declaration.range);
    case flag:
      return {{"type", "boolean"}};
    case text:
      return {{"type", Json::array({"string", "number", "boolean"})}};
    case choice:
      return {{"enum", declaration.choices}};
    case component:
      return reference_to(declaration.family);
    case group:
      return mapping_schema(declaration.members);
    case any:
      break;
  }
  return Json::object();
}

/// No key is required, since any may come from the spec that this one extends.
Json mapping_schema(const std::vector<Declaration>& declarations) {
  Json properties = {{"label", Json::object()}};
  for (const Declaration& declaration : declarations) {
    Json schema = either({value_schema(declaration), reference_to("open")});
    if (declaration.list) schema["anyOf"].push_back(list_of(schema));
    schema["description"] = declaration.help;
    if (!declaration.default_text.empty()) {
      const Json literal = Json::parse(declaration.default_text, nullptr, false);
      schema["default"] = literal.is_discarded() ? Json(declaration.default_text) : literal;
    }
    properties[declaration.name] = std::move(schema);
  }
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json family_schema(const FamilyDescription& family) {
  Json forms = Json::array();
  for (const auto& [name, help, parameters] : family.components) {
    const Json type = {{"const", name}, {"description", help}};
    Json mapping = mapping_schema(parameters);
    mapping["properties"]["type"] = type;
    forms.push_back(type);
    forms.push_back(std::move(mapping));
  }
  return {{"anyOf", forms}};
}

/// What may stand in for any value: a sweep, a tune, or the null that removes an inherited key.
Json open_value_schema() {
  const Json values = either({Json{{"type", "array"}}, reference_to("range")});
  return {{"type", Json::array({"object", "null"})},
          {"properties", {{"sweep", values}, {"tune", values}}},
          {"additionalProperties", false},
          {"minProperties", 1}};
}

}  // namespace

std::string spec_schema() {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Moviola spec"}};
  schema.update(mapping_schema(Spec::declarations()));
  schema["properties"]["features"]["anyOf"].push_back({{"type", "array"}});
  Json& definitions = schema["definitions"];
  definitions["open"] = open_value_schema();
  definitions["range"] = mapping_schema(Parameters::describe(read_value_range));
  for (const FamilyDescription& family : component_families())
    definitions[family.name] = family_schema(family);
  return schema.dump() + "\n";
}

}  // namespace moviola
