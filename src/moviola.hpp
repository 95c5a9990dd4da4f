#pragma once

// What a program needs to add a model and be a runner of its own. examples/custom-model shows how.

#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "models/registry.hpp"
#include "numeric/matrix_json.hpp"
