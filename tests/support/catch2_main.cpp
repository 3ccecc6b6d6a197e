// Catch2 3 ships its own main.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
