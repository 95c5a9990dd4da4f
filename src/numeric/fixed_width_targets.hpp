#pragma once

// Included before Highway by kernels that keep vectors in arrays, which scalable vectors do not allow.
// Processors that have those run the NEON or the portable code.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
