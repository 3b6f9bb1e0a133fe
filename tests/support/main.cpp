#define BOOST_TEST_MODULE ulpgauge
#include <boost/test/unit_test.hpp>
