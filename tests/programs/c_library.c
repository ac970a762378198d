// The string, character, conversion and complex functions, and 128-bit division, match the host's.
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CASE_COUNT = 14, TEXT_SIZE = 32, RESULT_COUNT = 80 };

static int get_sign(int order) { return (order > 0) - (order < 0); }
static long get_offset(const char *found, const char *text) { return found ? found - text : -1; }

static void compute_results(const char *text, int index, double *result) {
  char buffer[3 * TEXT_SIZE], *end, *copy = strdup(text);
  strncpy(buffer, text, 4)[4] = 0;
  *result++ = strlen(strncat(strcat(buffer, text), text, 3));
  *result++ = get_sign(strcmp(strcpy(buffer, copy), "12")) + 3 * get_sign(strncmp(text, "0x", 2));
  *result++ = get_sign(strcasecmp(text, "inFinity")) + 3 * strnlen(text, 5);
  *result++ = get_offset(strchr(text, '1'), text) + 100 * get_offset(strrchr(text, '1'), text);
  *result++ = get_offset(strstr(text, "e-"), text) + 100 * get_offset(strpbrk(text, "x."), text);
  *result++ = get_offset(memchr(text, '9', 4), text) + 100 * strspn(text, " -1") + 10000 * strcspn(text, "e");
  *result++ = get_offset(strtok_r(copy, " .", &end), copy) + 100 * get_offset(strtok_r(NULL, " .", &end), copy);
  free(copy);
  *result++ = !isalpha(*text) + 2 * !isdigit(*text) + 4 * !isspace(*text) + 8 * !ispunct(*text) + 16 * !isxdigit(*text);
  *result++ = toupper(text[1]) + 256 * tolower(text[0]);

#define PARSE(call) (errno = 0, *result++ = call, *result++ = end - text + 100 * errno)
  PARSE(strtol(text, &end, 0));
  PARSE(strtoll(text, &end, 36));
  PARSE(strtoul(text, &end, 16));
  PARSE(strtod(text, &end));
  PARSE(strtof(text, &end));
  *result++ = atol(text) + atof(text) + labs(index - 5L);

  __int128 dividend = -((__int128)(index + 3) << 100) + index, divisor = ((__int128)7 << 5 * index) + 1;
  *result++ = dividend / divisor;
  *result++ = (unsigned __int128)dividend % divisor + (__int128)(-1.5e30 * index) % 1000003;

  double complex z = 0.3 * index - 2 + (0.7 - 0.25 * index) * I;
  float complex w = z;
#define APPLY(name) (*result++ = cabs(name(z) + 1), *result++ = cabsf(name##f(w) + I))
  APPLY(csqrt), APPLY(cexp), APPLY(clog), APPLY(csin), APPLY(ccos), APPLY(ctan), APPLY(csinh), APPLY(ccosh), APPLY(ctanh);
  APPLY(casin), APPLY(cacos), APPLY(catan), APPLY(casinh), APPLY(cacosh), APPLY(catanh), APPLY(cproj), APPLY(conj);
  *result++ = carg(cpow(z, w)) + cargf(cpowf(w, z) * w / (w + 1));
  *result++ = __builtin_pow(2.5, index) + __builtin_sin(index);
}

int main(void) {
  char texts[CASE_COUNT][TEXT_SIZE] = {"12", "  -117.25e-1x", "0x1F", "0x1.8p3", "017", "+.5e", "1e400", "Infinity", "-nan(1)",
                                       "99999999999999999999", "0x", "", "0.1", "-1e-50"};
  double actual[CASE_COUNT][RESULT_COUNT] = {0};
#pragma omp target teams distribute parallel for map(to: texts) map(tofrom: actual)
  for (int index = 0; index < CASE_COUNT; index++)
    compute_results(texts[index], index, actual[index]);

  int failure_count = 0;
  for (int index = 0; index < CASE_COUNT; index++) {
    double expected[RESULT_COUNT] = {0};
    compute_results(texts[index], index, expected);
    for (int position = 0; position < RESULT_COUNT; position++) {
      double left = actual[index][position], right = expected[position], tolerance = position < 22 ? 0 : 1e-5;
      if (left == right || (isnan(left) && isnan(right)) || fabs(left - right) <= tolerance * fabs(right))
        continue;
      printf("result %d of \"%s\": expected %.17g, actual %.17g\n", position, texts[index], right, left);
      failure_count++;
    }
  }
  return failure_count != 0 || puts("ok") < 0;
}
