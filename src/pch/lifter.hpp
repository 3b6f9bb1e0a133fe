// Precompiled, to shorten the build. Every file still includes what it uses.
#include "pch/common.hpp"
#include "ulpgauge/subjects/source/lift/program/llvm.hpp"
