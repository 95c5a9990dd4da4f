#include "football/ratings/market_rules.hpp"

#include "football/ratings/saved_fields.hpp"

namespace moviola::football {
namespace {

template <class Rules, class Visit>
void visit_market_rules(Rules& rules, const Visit& visit) {
  for (const Aspect aspect : {kLead, kTempo}) {
    const std::string prefix = aspect == kLead ? "" : "tempo_";
    auto& starts = rules.starts[aspect];
    for (const auto& [name, start] : {std::pair("staying", &starts.staying),
                                      {"promoted", &starts.promoted},
                                      {"relegated", &starts.relegated}}) {
      visit(prefix + name + "_kept", start->kept);
      visit(prefix + name + "_shift", start->shift);
    }
    visit(prefix + "newcomer", starts.newcomer);
    visit(prefix + "top_newcomer", starts.top_newcomer);
  }
  visit("summer_return", rules.summer_return);
  visit("levelling", rules.levelling);
  visit("opening_home_loss", rules.opening_home_loss);
  visit("per_stakes", rules.per_stakes);
  visit("per_stakes_against_idle", rules.per_stakes_against_idle);
  visit("per_idleness", rules.per_idleness);
  visit("idleness_per_rating", rules.idleness_per_rating);
  visit("tempo_per_idleness", rules.tempo_per_idleness);
}

}  // namespace

MarketRules MarketRules::of_format_2() {
  MarketRules rules;
  visit_market_rules(rules, [](const std::string& /*key*/, double& value) { value = 0; });
  rules.starts = {
      {{{0.97, 0}, {0.85, -0.33}, {0.85, 0.33}, -0.06, -0.18}, {{0.8, 0}, {0.5, 0}, {0.5, 0}, 0, 0}}};
  rules.per_stakes = 0.17;
  return rules;
}

Json MarketRules::save() const {
  Json saved;
  visit_market_rules(*this, FieldWriter{saved});
  return saved;
}

MarketRules MarketRules::restore(const Json& saved) {
  MarketRules rules;
  visit_market_rules(rules, [&](const std::string& key, double& value) { saved.at(key).get_to(value); });
  return rules;
}

}  // namespace moviola::football
