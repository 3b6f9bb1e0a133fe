#include <math.h>

/* The root of a x^2 + b x + c that is nearer to zero, for positive b. */
double small_root(double a, double b, double c) {
  double discriminant = b * b - 4 * a * c;
  double root = sqrt(discriminant);
  double numerator = -b + root;
  return numerator / (2 * a);
}
