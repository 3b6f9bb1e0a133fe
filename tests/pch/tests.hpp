// Precompiled, to shorten the build. Every file still includes what it uses.
#include <random>

#include <boost/test/unit_test.hpp>

#include "pch/common.hpp"
