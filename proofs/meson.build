# Sources that the build generates for the library.
proof_sources = []
