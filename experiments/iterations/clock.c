// A clock that keeps time by adding its period.
void tick(float* t, float dt) { *t += dt; }
