#pragma once

#include "data/values/field_text.hpp"
