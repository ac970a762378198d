// 180 small kernels, a third of them reductions, for timing the link of a large program.
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define KERNEL(name, statement, ...)                                                               \
  double name(int n, double *x) {                                                                  \
    double sum = 0;                                                                                \
    PRAGMA(omp target teams distribute parallel for map(x[:n]) __VA_ARGS__)                        \
    for (int i = 0; i < n; i++)                                                                    \
      statement;                                                                                   \
    return sum;                                                                                    \
  }
#define THREE(k)                                                                                   \
  KERNEL(shift##k, x[i] += k)                                                                      \
  KERNEL(scale##k, x[i] *= k)                                                                      \
  KERNEL(total##k, sum += x[i] * k, reduction(+ : sum))
#define FIFTEEN(k) THREE(k##0) THREE(k##1) THREE(k##2) THREE(k##3) THREE(k##4)
#define SIXTY(k) FIFTEEN(k##0) FIFTEEN(k##1) FIFTEEN(k##2) FIFTEEN(k##3)

SIXTY(1) SIXTY(2) SIXTY(3)

int main(void) {}
