#pragma once

namespace moviola {

/// Adds the data set `matches` and the football models to their registries, as an outside program would add
/// its own. Further calls do nothing.
void register_football();

}  // namespace moviola
