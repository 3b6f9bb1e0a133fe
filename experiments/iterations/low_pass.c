// A first-order low-pass filter. Gives the new output from the last one, y, and the sample x.
float low_pass(float y, float x, float alpha) { return y + alpha * (x - y); }
