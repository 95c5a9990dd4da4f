#include "evaluation/tuning/search.hpp"

#include <algorithm>
#include <limits>

namespace moviola {
namespace {

Point random_point(std::size_t size, Random& random) {
  Point point(size);
  for (double& coordinate : point) coordinate = random.uniform();
  return point;
}

Search read_grid_search(Parameters& parameters) {
  const std::size_t points =
      parameters.integer("points", 7, Range::at_least(2), "Values tried in a range that has no `count`.");
  const auto candidates = [points](const std::vector<std::size_t>& levels) {
    double count = 1;
    for (const auto size : levels) count *= size > 0 ? size : points;
    return count;
  };
  const auto run = [points, candidates](const SearchSpace& space, Random /*random*/) {
    const auto count = static_cast<std::size_t>(candidates(space.levels));
    Point point(space.levels.size());
    for (std::size_t index = 0; index < count; ++index) {
      for (std::size_t axis = point.size(), rest = index; axis-- > 0;) {
        const std::size_t size = space.levels[axis] > 0 ? space.levels[axis] : points;
        const double step = rest % size;
        point[axis] = space.levels[axis] > 0 ? (step + 0.5) / size : step / (size - 1);
        rest /= size;
      }
      space.loss(point);
      space.step_done();
    }
  };
  return {run, candidates};
}

Search read_random_search(Parameters& parameters) {
  const int samples = parameters.integer("samples", 30, Range::at_least(1), "Points drawn.");
  const auto run = [samples](const SearchSpace& space, Random random) {
    for (int sample = 0; sample < samples; ++sample) {
      space.loss(random_point(space.levels.size(), random));
      space.step_done();
    }
  };
  return {run, [samples](const std::vector<std::size_t>&) { return samples; }};
}

struct SwarmOptions {
  int particles;
  int iterations;
  double inertia;
  double attraction;
};

struct Particle {
  Point position;
  Point velocity;
  Point best;
  double best_loss = std::numeric_limits<double>::infinity();
};

void fly(Particle& particle, const Point& leader, const SwarmOptions& options, Random& random) {
  for (std::size_t axis = 0; axis < leader.size(); ++axis) {
    double& position = particle.position[axis];
    double& velocity = particle.velocity[axis];
    const double own = random.uniform() * (particle.best[axis] - position);
    const double social = random.uniform() * (leader[axis] - position);
    velocity = options.inertia * velocity + options.attraction * (own + social);
    const double unbounded = position + velocity;
    position = std::clamp(unbounded, 0.0, 1.0);
    if (position != unbounded) velocity = 0;
  }
}

/// Global-best particle swarm (Kennedy and Eberhart 1995) with an inertia weight. A wall stops a particle.
void run_swarm(const SearchSpace& space, const SwarmOptions& options, Random random) {
  std::vector<Particle> swarm(options.particles);
  for (Particle& particle : swarm) {
    particle.best = particle.position = random_point(space.levels.size(), random);
    for (const double coordinate : particle.position)
      particle.velocity.push_back((random.uniform() - coordinate) / 2);
  }
  for (int iteration = 0; iteration < options.iterations; ++iteration) {
    for (Particle& particle : swarm) {
      const double loss = space.loss(particle.position);
      if (loss < particle.best_loss)
        std::tie(particle.best, particle.best_loss) = std::pair(particle.position, loss);
    }
    space.step_done();
    const Point leader = std::ranges::min_element(swarm, {}, &Particle::best_loss)->best;
    for (Particle& particle : swarm) fly(particle, leader, options, random);
  }
}

Search read_swarm_search(Parameters& parameters) {
  // The defaults are the constriction coefficients of Clerc and Kennedy (2002).
  const SwarmOptions options{
      parameters.integer("particles", 10, Range::at_least(2), "The swarm's size."),
      parameters.integer("iterations", 10, Range::at_least(1), "Times that each particle is scored."),
      parameters.real("inertia", 0.7298, Range::between(0, 1),
                      "The share of its velocity that a particle keeps."),
      parameters.real("attraction", 1.49618, Range::above(0),
                      "The pull of its own and the swarm's best places.")};
  return {
      [options](const SearchSpace& space, Random random) { run_swarm(space, options, random); },
      [options](const std::vector<std::size_t>&) { return 1.0 * options.particles * options.iterations; }};
}

}  // namespace

const Registry<Component<Search>>& searches() {
  static const Registry<Component<Search>> registry(
      "search",
      {{"grid", "Tries every combination; the first wins a tie.", read_grid_search},
       {"random", "Tries uniform draws (uniform in the logarithm, for a `log` range).", read_random_search},
       {"swarm", "Particle swarm optimisation within the bounds.", read_swarm_search}});
  return registry;
}

}  // namespace moviola
