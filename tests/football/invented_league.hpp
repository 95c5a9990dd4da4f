#pragma once

#include <string>

namespace moviola::test {

/// Two divisions of six teams over the seasons 2001 to 2004, in football-data's layout. A round is played on
/// a Saturday and a Sunday, and one team changes places each summer. From the ISO date `altered_from` on, the
/// scores, shots and odds are other ones.
std::string invented_league(const std::string& altered_from = "9999");

}  // namespace moviola::test
