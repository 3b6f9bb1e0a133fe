#pragma once

#include "ulpgauge/study/cases.hpp"
