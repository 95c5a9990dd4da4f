#include "core/random.hpp"

#include <boost/random/normal_distribution.hpp>

namespace moviola {

Random Random::child(std::string_view name) const {
  Random stream = child(name.size());
  for (const unsigned char letter : name) stream.state_ = mix(stream.state_ + letter);
  return stream;
}

double Random::normal() { return boost::random::normal_distribution<double>()(*this); }

}  // namespace moviola
